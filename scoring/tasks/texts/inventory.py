"""The distinct words, or pairs of words, of each segment of a reference."""

import numpy as np

from scoring.arrays import Ints, Numbers, compact, to_text
from scoring.tasks.texts.lookup import Lookup

SYMBOL_BITS = 32
SCRAMBLER = np.uint32(0x9E3779B9)  # It spreads symbols evenly. It is odd, so they stay distinct.


class Inventory:
    """An entry is a symbol in a context: a word in its segment, or a word after another of that segment.

    Entries are numbered from 1, a segment after another, and each segment has some. What the reference lacks is 0.
    """

    def __init__(self, contexts: Ints, symbols: Numbers, context_bounds: Ints) -> None:
        """`context_bounds` are each segment's first context, and the end of the last one's."""
        keys, counts = np.unique(_keys(contexts, symbols), return_counts=True)
        self.bounds: Ints = np.searchsorted(keys, context_bounds << SYMBOL_BITS) + 1
        self._counts = compact(np.append(0, counts))
        self._lookup = Lookup(keys)

    @classmethod
    def of_words(cls, segments: Ints, symbols: Numbers) -> "Inventory":
        """END is an entry too, the first of each segment."""
        return cls(segments, symbols, np.arange(segments.max() + 2))

    def find(self, contexts: Ints, symbols: Numbers) -> Ints:
        return self._lookup.find(_keys(contexts, symbols))

    def counted(self, numbers: Ints, rows: slice) -> Ints:
        """How often each entry of some segments is among the numbers, none of which is 0."""
        first, last = self.bounds[rows.start], self.bounds[rows.stop]
        return np.bincount(numbers - first, minlength=last - first)

    def matches(self, counts: Ints, rows: slice) -> Ints:
        """By segment, the sum of the entries' counts, each clipped to the reference's."""
        firsts = self.bounds[rows]
        clipped = np.minimum(counts, self._counts[firsts[0] : firsts[0] + len(counts)])
        return np.add.reduceat(clipped, firsts - firsts[0])

    def spelled(self, numbers: Ints, segments: Ints) -> list[str]:
        """Each segment as a string with a character for each word, which rapidfuzz compares quickest.

        Words that the reference lacks have the character 0, and END has 1.
        """
        characters = numbers - self.bounds.take(segments) + 1
        return to_text(characters * (numbers > 0)).split("\1")[:-1]


def _keys(contexts: Ints, symbols: Numbers) -> Ints:
    keys = contexts << SYMBOL_BITS
    keys |= symbols * SCRAMBLER
    return keys
