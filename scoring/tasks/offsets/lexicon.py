"""The baseline for spans: the words that training data mostly marks."""

import re
from collections import Counter

from scoring.formats.document import Span
from scoring.tasks.offsets.laid_out import Marked, Texts

# A Han character or kana, or a word of another script.
WORD = re.compile(r"[^\W\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]+|\w")


def marked_words(texts: Texts, marked: Marked) -> dict[str, str]:
    """Each word that has one type more than half of the time, with that type."""
    times = Counter(word.casefold() for item in range(len(texts)) for word in WORD.findall(texts[item]))
    with_type = Counter(
        (word.casefold(), label)
        for start, end, label in set(marked.listed())
        for word in WORD.findall(texts.joined, start, end)
    )
    return {word: label for (word, label), count in sorted(with_type.items()) if 2 * count > times[word] > 0}


def spans_in(text: str, types: dict[str, str]) -> list[Span]:
    """Neighbouring words of one type make one span."""
    spans: list[Span] = []
    for word in WORD.finditer(text):
        label = types.get(word[0].casefold())
        if label is None:
            continue
        continues = spans and spans[-1].label == label and not text[spans[-1].end : word.start()].strip()
        spans.append(Span(spans.pop().start if continues else word.start(), word.end(), label))
    return spans
