"""Spans whose ends are their last characters' offsets. The input alone shows that, so a receipt can say it."""

import re

import numpy as np

from scoring.arrays import Bools, Ints, piece_at
from scoring.messages import gettext as _

# Two letters of a script that puts spaces between its words. Thai, Lao, Tibetan and Burmese lie in the gap.
LETTERS = re.compile(r"[^\W_\u0e00-\u109f\u1780-\u17ff\u2e80-\U0010ffff]{2}")
MOST = 0.8
SAMPLE = 100


def notices_in(text: str, bounds: Ints, ends: Ints) -> list[str]:
    """Where spaces show the words. `bounds` are those of the sentences or items that make up the text."""
    sampled = ends[:: 1 + len(ends) // SAMPLE]
    last_offsets = bounds.take(piece_at(sampled - 1, bounds) + 1, mode="clip")

    def is_early(end: int, last: int) -> bool:
        return bool(LETTERS.match(text, end - 1, last)) and not LETTERS.match(text, end, last)

    return notices(np.array(list(map(is_early, sampled.tolist(), last_offsets.tolist()))))


def notices(is_early: Bools) -> list[str]:
    if len(is_early) < 2 or is_early.mean() < MOST:
        return []
    return [
        _(
            "The spans end one character before the end of a word, so they probably count as wrong. "
            "A span's end is the offset after its last character."
        )
    ]
