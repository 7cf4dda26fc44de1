"""The fewest edits between a run's lines and their references, in words and in characters."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from rapidfuzz.distance import Levenshtein

from scoring.arrays import Ints
from scoring.tasks.texts import tokens
from scoring.tasks.texts.inventory import Inventory
from scoring.tasks.texts.ngrams import Stream
from scoring.tasks.texts.vocabulary import Vocabulary


class Transcripts:
    def __init__(self, lines: list[str]) -> None:
        """They have one space between words."""
        self.lines = lines
        self._vocabulary = Vocabulary.of(chain.from_iterable(map(str.split, lines)))
        stream = self._vocabulary.stream(lines, tokens.split)
        self.words = stream.lengths
        self.characters = np.array(list(map(len, lines)))
        segments = stream.segments()
        self._words = Inventory.of_words(segments, stream.symbols)
        self._spelled = self._words.spelled(self._words.find(segments, stream.symbols), segments)

    def edits(self, run: list[str]) -> Ints:
        """By segment: those of words, and those of characters."""
        return np.hstack([self._edits(lines, rows) for rows, lines in tokens.batches(run)])

    def _edits(self, lines: Sequence[str], rows: slice) -> Ints:
        words = tokens.split(lines)
        stream = Stream(self._vocabulary.symbols(words))
        segments = stream.segments() + rows.start
        spelled = self._words.spelled(self._words.find(segments, stream.symbols), segments)
        in_words = list(map(Levenshtein.distance, self._spelled[rows], spelled))
        given = lines if _are_collapsed(words, stream) else map(collapsed, lines)
        # With a hint of the distance, only a band around the diagonal is searched. The result is the same.
        in_characters = [
            Levenshtein.distance(true, line, score_hint=2 * edits) if edits else 0
            for true, line, edits in zip(self.lines[rows], given, in_words, strict=True)
        ]
        return np.array([in_words, in_characters])


def collapsed(text: str) -> str:
    return " ".join(text.split())


def _are_collapsed(words: tokens.Tokens, stream: Stream) -> bool:
    """Whether there is one space between words, and no other white space."""
    white_space = len(words.codes) - (words.ends - words.starts).sum()
    return bool(white_space == np.count_nonzero(words.codes == ord(" ")) == stream.totals(2)[1].sum())
