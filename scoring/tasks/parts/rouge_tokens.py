"""ROUGE's tokens: rouge-score's on ASCII text, and the letters of every other script kept."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from scoring.arrays import Ints
from scoring.tasks.parts.characters import HAN, Translation
from scoring.tasks.parts.ngrams import END, END_TOKEN, Stream, Vocabulary

SENTENCE_MARK = "<n>"
SENTENCE_TOKEN = "\0\0"
UNSPACED_SCRIPTS = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")  # Thai, Lao, Burmese and Khmer.
# The Porter stemmer's irregular forms whose stems do not begin as they do.
IRREGULAR = {"dying", "lying", "tying", "skies"}


def _spacing(char: str) -> str:
    if char == "\0":
        return char
    if unicodedata.category(char)[0] not in "LNM":
        return " "
    return f" {char} " if HAN.match(char) or UNSPACED_SCRIPTS.match(char) else char


SPACING = Translation(_spacing)


class Summaries(NamedTuple):
    stream: Stream
    sentences: (
        Ints  # For each symbol, a number that it shares with the rest of its sentence. END stands alone.
    )


class Tokenizer:
    def __init__(self, stem: bool) -> None:
        self._stems = Vocabulary()
        self._stems.learn([SENTENCE_TOKEN])
        self._words = Vocabulary()  # Each word of the references, with the number of its stem.
        self._beginnings: set[str] = set()
        self._stem: Callable[[str], str] | None = None
        if stem:
            from nltk.stem.porter import PorterStemmer

            self._stem = PorterStemmer().stem

    def read(self, lines: list[str], *, is_reference: bool = False) -> Summaries:
        # Line by line, since `translate` is much faster on the lines that are ASCII.
        marked = (line.replace(SENTENCE_MARK, f" {SENTENCE_TOKEN} ") for line in lines)
        spaced = [unicodedata.normalize("NFC", line).lower().translate(SPACING) for line in marked]
        tokens = f" {END_TOKEN} ".join([*spaced, ""]).split()
        if is_reference:
            self._learn(tokens)
        symbols = self._words.numbers(tokens)
        if self._stem:
            unseen = np.flatnonzero(symbols == self._stems[""])
            words = [tokens[position] for position in unseen.tolist()]
            stems = {word: self._stemmed(word) if self._may_match(word) else word for word in set(words)}
            symbols[unseen] = self._stems.numbers([stems[word] for word in words])
        is_mark = symbols == self._stems[SENTENCE_TOKEN]
        is_end = symbols == END
        sentences = np.cumsum(is_mark | is_end | np.roll(is_end, 1))
        return Summaries(Stream(symbols[~is_mark]), sentences[~is_mark])

    def _learn(self, tokens: Iterable[str]) -> None:
        stems = {word: self._stemmed(word) for word in dict.fromkeys([SENTENCE_TOKEN, *tokens])}
        self._stems.learn(stems.values())
        self._words |= {word: self._stems[stem] for word, stem in stems.items()}
        # A word begins with its stem, except that the stemmer may have written a last e, i or l itself.
        self._beginnings |= {stem[:-1] if stem[-1] in "eil" else stem for stem in stems.values()}

    def _stemmed(self, word: str) -> str:
        return self._stem(word) if self._stem and len(word) > 3 and word.isascii() else word

    def _may_match(self, word: str) -> bool:
        """Stemming is slow, and most words that the references lack cannot have one of their stems."""
        # No chain of suffixes that the stemmer removes is longer than this.
        shortest = max(1, len(word) - 30)
        return word in IRREGULAR or any(
            word[:end] in self._beginnings for end in range(shortest, len(word) + 1)
        )
