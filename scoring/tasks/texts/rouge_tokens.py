"""ROUGE's tokens: rouge-score's on ASCII text, and the letters of every other script kept."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import NamedTuple

import numpy as np

from scoring.arrays import Bools, Ints, Numbers, intern, joined, to_codes, to_narrow_codes
from scoring.tasks.parts.characters import HAN
from scoring.tasks.texts.ngrams import END
from scoring.tasks.texts.stems import LONGEST_UNSTEMMED, Stems, stemmed
from scoring.tasks.texts.tokens import ALONE, END_TOKEN, LETTER, SPACE, Classes, Tokens, batches, with_ends
from scoring.tasks.texts.vocabulary import FIRST_SYMBOL, Vocabulary, words_of

Marks = dict[str, re.Pattern[str]]

SENTENCE_MARK = "<n>"
# By their first character: a pattern that has just one is found many times quicker, even than by `str.replace`.
OUR_MARK = {"<": re.compile(SENTENCE_MARK)}
# With those of PreSumm, the tagged CNN/Daily Mail files, ProphetNet, other models' decoders, and HTML.
ALL_MARKS = {"<": re.compile(r"<(?i:[nq]|/?[st]|sep|br ?/?)>"), "[": re.compile(r"\[(?i:(?:X_)?SEP)\]")}
SENTENCE_END = "\n"  # What each mark becomes. No line holds it.
UNSPACED_SCRIPTS = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")  # Thai, Lao, Burmese and Khmer.
NEEDS_CONTEXT = 2**32 - 1


def _class_of(char: str) -> int:
    if char == END_TOKEN:
        return ALONE
    if unicodedata.category(char)[0] not in "LNM":
        return SPACE
    return ALONE if HAN.match(char) or UNSPACED_SCRIPTS.match(char) else LETTER


def _folded_code(char: str) -> int:
    """One more than its code in lower case, unless it may join the character before it or depends on the next."""
    may_join = unicodedata.category(char) in ("Mn", "Mc", "Me", "Lo") and not HAN.match(char)
    folded = unicodedata.normalize("NFC", char).lower()
    is_simple = len(folded) == 1 and char != "Σ" and unicodedata.is_normalized("NFC", char)
    return ord(folded) + 1 if is_simple and not may_join else NEEDS_CONTEXT


CLASSES = Classes(_class_of)
FOLDED_CODES = Classes(_folded_code, np.uint32)


class Summaries(NamedTuple):
    """The first four are for each word, and for END after each summary."""

    symbols: Numbers
    segments: Ints
    is_end: Bools
    opens_sentence: Bools  # END does.
    lengths: Ints
    is_divided: Bools  # Whether each has more than one sentence.


class Tokenizer(NamedTuple):
    marks: Marks
    vocabulary: Vocabulary
    stems: Stems | None = None

    def read(self, lines: Sequence[str], rows: slice) -> Summaries:
        return self.numbered(_tokens(lines, self.marks), rows)

    def numbered(self, tokens: Tokens, rows: slice) -> Summaries:
        symbols = self.vocabulary.symbols(tokens)
        is_end = symbols == END
        opens_summary = np.concatenate(([True], is_end[:-1]))
        [firsts], [ends] = opens_summary.nonzero(), is_end.nonzero()
        lengths = ends - firsts
        segments = np.arange(rows.start, rows.stop).repeat(lengths + 1)
        if self.stems:
            self.stems.settle_unknown(symbols, tokens, segments)
        opens_sentence = opens_summary | is_end
        [marks] = (tokens.codes == ord(SENTENCE_END)).nonzero()
        after_marks = tokens.starts.searchsorted(marks)
        is_divided = np.zeros(len(lengths), dtype=bool)
        is_divided[segments[after_marks[~opens_sentence[after_marks]]] - rows.start] = True
        opens_sentence[after_marks] = True
        return Summaries(symbols, segments, is_end, opens_sentence, lengths, is_divided)


def read_references(
    references: list[list[str]], stem: bool, other_marks: bool
) -> tuple[Tokenizer, list[Summaries]]:
    """With the tokenizer for their runs."""
    marks = ALL_MARKS if other_marks else OUR_MARK
    texts = [[(_tokens(batch, marks), rows) for rows, batch in batches(lines)] for lines in references]
    words = words_of(tokens for text in texts for tokens, _rows in text)
    vocabulary, stem_symbols = _by_stems(words) if stem else (Vocabulary.of(words), {})
    tokenizer = Tokenizer(marks, vocabulary)
    read = [_joined(starmap(tokenizer.numbered, text)) for text in texts]
    if stem:
        stems = Stems(stem_symbols, [(summaries.segments, summaries.symbols) for summaries in read])
        tokenizer = tokenizer._replace(stems=stems)
    return tokenizer, read


def _by_stems(words: list[str]) -> tuple[Vocabulary, dict[str, int]]:
    """A vocabulary that gives each word the symbol of its stem, and those symbols."""
    numbers, stems = intern(map(stemmed, words))
    symbols = dict(zip(words, (numbers + FIRST_SYMBOL).tolist(), strict=True))
    stem_symbols = {stem: symbol for symbol, stem in enumerate(stems, FIRST_SYMBOL)}
    # A short word is its own stem, so a run's "run" matches a reference's "running".
    symbols |= {stem: stem_symbols[stem] for stem in stems if len(stem) <= LONGEST_UNSTEMMED}
    return Vocabulary(symbols), stem_symbols


def _joined(by_batch: Iterable[Summaries]) -> Summaries:
    return Summaries(*map(joined, zip(*by_batch, strict=True)))


def _tokens(lines: Sequence[str], marks: Marks) -> Tokens:
    text = with_ends(lines)
    for opening, mark in marks.items():
        if opening in text:
            text = mark.sub(SENTENCE_END, text)
    return Tokens.of_codes(folded(text), CLASSES.of)


def folded(text: str) -> Numbers:
    """Its codes, composed and in lower case. Python's own functions are slow on any text that is not ASCII."""
    if text.isascii():
        return to_narrow_codes(text.lower())
    codes = FOLDED_CODES.of(to_codes(text))
    if codes.max() < NEEDS_CONTEXT:
        codes -= 1
        return codes
    lines = [unicodedata.normalize("NFC", line).lower() for line in text.split(END_TOKEN)]
    return to_codes(END_TOKEN.join(lines))
