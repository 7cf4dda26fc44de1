"""ROUGE's tokens: rouge-score's on ASCII text, and the letters of every other script kept."""

import re
import unicodedata
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

import numpy as np

from scoring.arrays import Ints
from scoring.tasks.parts.characters import HAN, Translation
from scoring.tasks.parts.ngrams import BATCH_LINES, END, UNKNOWN, Stream, Vocabulary, tokens_of

SENTENCE_MARK = "<n>"
# Those of PreSumm, the tagged CNN/Daily Mail files, ProphetNet, other models' decoders, and HTML.
OTHER_MARKS = re.compile(r"<(?:[nq]|/?[st]|sep|br ?/?)>|\[(?:X_)?SEP\]", re.IGNORECASE)
SENTENCE_TOKEN = "\0\0"
UNSPACED_SCRIPTS = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")  # Thai, Lao, Burmese and Khmer.
# The Porter stemmer's irregular forms whose stems do not begin as they do.
IRREGULAR = ("dying", "lying", "tying", "skies")


def _spacing(char: str) -> str:
    if char == "\0":
        return char
    if unicodedata.category(char)[0] not in "LNM":
        return " "
    return f" {char} " if HAN.match(char) or UNSPACED_SCRIPTS.match(char) else char


SPACING = Translation(_spacing)


def _with_one_mark(line: str) -> str:
    may_have_others = "[" in line or line.count("<") > line.count(SENTENCE_MARK)
    return OTHER_MARKS.sub(SENTENCE_MARK, line) if may_have_others else line


class Summaries(NamedTuple):
    stream: Stream
    sentences: Ints  # For each symbol, its sentence's number. END has one to itself.


class Tokenizer:
    def __init__(self, stem: bool, other_marks: bool = True) -> None:
        self._has_other_marks = other_marks
        self._stems = Vocabulary()
        self._stems.learn([SENTENCE_TOKEN])
        self._words = Vocabulary()  # Each word of the references, with the number of its stem.
        self._beginnings: dict[int, tuple[str, ...]] = {}  # By segment: how a word must begin to match there.
        self._stem: Callable[[str], str] | None = None
        if stem:
            from nltk.stem.porter import PorterStemmer

            self._stem = PorterStemmer().stem

    def read(self, lines: list[str], *, is_reference: bool = False) -> Summaries:
        if self._has_other_marks:
            lines = list(map(_with_one_mark, lines))
        # Line by line, since `translate` is much faster on the lines that are ASCII.
        marked = (line.replace(SENTENCE_MARK, f" {SENTENCE_TOKEN} ") for line in lines)
        spaced = [unicodedata.normalize("NFC", line).lower().translate(SPACING) for line in marked]
        if is_reference:
            self._learn(spaced)
        firsts = range(0, len(spaced), BATCH_LINES)
        symbols = np.concatenate(
            [self._symbols(spaced[first : first + BATCH_LINES], first) for first in firsts]
        )
        is_mark = symbols == self._stems[SENTENCE_TOKEN]
        is_end = symbols == END
        sentences = np.cumsum(is_mark | is_end | np.roll(is_end, 1))
        return Summaries(Stream(symbols[~is_mark]), sentences[~is_mark])

    def _symbols(self, lines: list[str], first_segment: int) -> Ints:
        tokens = tokens_of(lines)
        symbols = self._words.numbers(tokens)
        if self._stem:
            # Stemming is slow, and most words that the references lack cannot have a stem of their segment.
            unseen = np.flatnonzero(symbols == UNKNOWN)
            segments = first_segment + np.searchsorted(np.flatnonzero(symbols == END), unseen)
            likely = [
                position
                for position, segment in zip(unseen.tolist(), segments.tolist(), strict=True)
                if tokens[position].startswith(self._beginnings[segment])
            ]
            stems = {word: self._stemmed(word) for word in {tokens[position] for position in likely}}
            symbols[likely] = self._stems.numbers([stems[tokens[position]] for position in likely])
        return symbols

    def _learn(self, lines: list[str]) -> None:
        words = dict.fromkeys(chain([SENTENCE_TOKEN], chain.from_iterable(map(str.split, lines))))
        if not self._stem:
            self._stems.learn(words)
            self._words |= self._stems
            return
        stems = {word: self._stemmed(word) for word in words}
        self._stems.learn(stems.values())
        self._words |= {word: self._stems[stem] for word, stem in stems.items()}
        self._learn_beginnings(lines, stems)

    def _learn_beginnings(self, lines: list[str], stems: dict[str, str]) -> None:
        # A word begins with its stem, except that the stemmer may have written a last e, i or l itself.
        beginnings = {
            word: stem[:-1] if len(stem) > 1 and stem[-1] in "eil" else stem for word, stem in stems.items()
        }
        for segment, line in enumerate(lines):
            in_line = {beginnings[word] for word in line.split()}
            self._beginnings[segment] = tuple(in_line.union(self._beginnings.get(segment, IRREGULAR)))

    def _stemmed(self, word: str) -> str:
        return self._stem(word) if self._stem and len(word) > 3 and word.isascii() else word
