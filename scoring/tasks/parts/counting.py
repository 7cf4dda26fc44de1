"""Corpus statistics that several tasks share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from scoring.formats.document import Document
from scoring.messages import gettext_noop
from scoring.tasks.base import Metric, Statistics

UNSPACED_LANGUAGES = ("zh", "yue", "lzh", "ja", "th", "lo", "km", "my", "bo")
LONGEST_WORD = 7  # On average, where a text in such a language is segmented.
LONGEST_WORD_ANYWHERE = 20  # On average.
OOV_RATE = Metric(
    "oov_rate",
    gettext_noop("OOV rate"),
    gettext_noop("The share of the test's words that the training data lacks"),
)


def of_words(document: Document, training: Document | None) -> Statistics:
    words = Counter(document.tokens())
    statistics: Statistics = {
        "sentences": len(document.sentences) - 1,
        "characters": len(document.chars),
        "words": len(document),
        "word_types": len(words),
    }
    if training is not None:
        # Against training data of single characters, nearly every word would count as unknown.
        if len(training) < len(training.chars) or len(document) == len(document.chars):
            known = training.vocabulary
            unknown = sum(times for word, times in words.items() if word not in known)
            statistics["oov_rate"] = unknown / len(document)
        # A list of words has no sentences.
        if len(training) > len(training.sentences) - 1:
            seen = set(training.sentence_texts())
            statistics["sentences_in_training"] = sum(text in seen for text in document.sentence_texts())
    return statistics


def of_lines(lines: Sequence[str], training: Iterable[str] | None) -> Statistics:
    words = Counter(chain.from_iterable(map(str.split, lines)))
    statistics: Statistics = {
        "segments": len(lines),
        "characters": sum(len(word) * times for word, times in words.items()),
        "words": words.total(),
        "word_types": len(words),
    }
    if training is not None:
        # Parallel training data has the source and its translation on one line.
        seen = {side.strip() for line in training for side in line.split("\t")} - {""}
        statistics["segments_in_training"] = sum(line.strip() in seen for line in lines)
    return statistics


def without_false_words(counts: Statistics, language: str) -> Statistics:
    """Where a text is not segmented, what was counted as words is single characters or whole clauses."""
    if not (counts.get("words") and counts.get("characters")):
        return counts
    word_length = counts["characters"] / counts["words"]
    has_few_spaces = counts["words"] < 2 * counts.get("segments", 0)
    may_be_unspaced = language.partition("-")[0] in UNSPACED_LANGUAGES if language else has_few_spaces
    if 1 < word_length <= (LONGEST_WORD if may_be_unspaced else LONGEST_WORD_ANYWHERE):
        return counts
    return {key: number for key, number in counts.items() if key not in ("words", "word_types", "oov_rate")}


def by_kind(things: str, kinds: Iterable[str]) -> Statistics:
    counts = Counter(kinds)
    return {things: counts.total(), **{f"{things}_{kind}": counts[kind] for kind in sorted(counts) if kind}}
