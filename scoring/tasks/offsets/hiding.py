"""What a truth of spans hides: its offsets in any usual spelling, and the same spans as tags or markup."""

from collections import Counter

import numpy as np

from scoring import hidden
from scoring.arrays import to_codes
from scoring.formats.document import Document, Span
from scoring.tasks.base import TestSet
from scoring.tasks.offsets import files
from scoring.tasks.offsets.laid_out import Texts
from scoring.tasks.offsets.texts import TextReader

MOST_QUOTED = 0.5  # Spans that are more of their text than this look like the text itself when quoted.


def parts(test_set: TestSet, reader: TextReader) -> list[hidden.Hidden]:
    truth = test_set.truth.parse_once(reader.truth)
    texts, marked = files.read_corpus(test_set.truth, truth, files.provided_texts(test_set, reader))
    marks = files.marks_of(truth.items)
    by_item: list[list[Span]] = [[] for _item in range(len(texts))]
    for item, start, end, number in zip(*(column.tolist() for column in marks[:4]), strict=True):
        by_item[item].append(Span(start, end, marks.type_names[number]))
    cells = truth.items.answers
    may_quote = not _has_one_pattern(texts, by_item)
    accepted = [
        [cells[item], *_spellings(spans, texts[item], may_quote)] if spans else []
        for item, spans in enumerate(by_item)
    ]
    provided = test_set.input.parse_once(reader.input).items if test_set.input else None

    size = len(texts.joined)
    characters = Document(
        to_codes(texts.joined), np.arange(size + 1), np.unique(texts.bounds), np.ones(size, np.int8)
    )
    return [hidden.Items(truth.items, provided, accepted), hidden.Names(characters, marked.listed())]


def _has_one_pattern(texts: Texts, by_item: list[list[Span]]) -> bool:
    """If the same word of equally long texts is marked, the texts alone look like a table with the answers."""
    patterns = Counter(
        (len(texts[item][: spans[0].start].split()), len(texts[item].split()))
        for item, spans in enumerate(by_item)
        if spans
    )
    return 2 * max(patterns.values(), default=0) > patterns.total()


def _spellings(spans: list[Span], text: str, may_quote: bool) -> set[str]:
    """Only their letters and digits are compared."""
    spellings = set()
    for form in ("{0} {1}", "{0} {1} {2}", "start {0} end {1}", "start {0} end {1} label {2}"):
        for in_order in (spans, sorted(spans)):
            spellings.add(" ".join(form.format(*span) for span in in_order))
    offsets = sorted({offset for start, end, _label in spans for offset in range(start, end)})
    spellings.add(" ".join(map(str, offsets)))
    if may_quote and len(offsets) <= MOST_QUOTED * len(text):
        spellings.add(" ".join(text[start:end] for start, end, _label in sorted(spans)))
    return spellings
