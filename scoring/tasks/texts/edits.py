"""The fewest edits between a run's lines and their references, in words and in characters.

The words stay strings. To number the references' words takes longer than it saves on several runs.
"""

import numpy as np
from rapidfuzz.distance import Levenshtein

from scoring.arrays import Ints


class Transcripts:
    def __init__(self, lines: list[str]) -> None:
        """They have one space between words."""
        self.lines = lines
        self.words = np.array([line.count(" ") + 1 if line else 0 for line in lines])
        self.characters = np.array(list(map(len, lines)))

    def edits(self, run: list[str]) -> Ints:
        """By segment: those of words, and those of characters."""
        return np.array(list(map(_edits, self.lines, run))).T


def collapsed(text: str) -> str:
    return " ".join(text.split())


def _edits(true: str, given: str) -> tuple[int, int]:
    if given == true:
        return 0, 0
    given_words = given.split()
    word_edits = Levenshtein.distance(true.split(), given_words)
    # With a hint of the distance, only a band around the diagonal is searched. The result is the same.
    return word_edits, Levenshtein.distance(true, " ".join(given_words), score_hint=2 * word_edits)
