"""The tokens that answers share with true ones, in any order. An answer may be as long as a file."""

import numpy as np

from scoring.arrays import Bools, Ints, bounds_of, ranges
from scoring.tasks.texts.inventory import Inventory
from scoring.tasks.texts.ngrams import BLOCK_SYMBOLS, Stream


class Answers:
    """One true answer to each question."""

    def __init__(self, stream: Stream) -> None:
        self.lengths = stream.lengths
        self._stream = stream
        self._words = Inventory.of_words(stream.segments(), stream.symbols)

    def shared(self, run: Stream) -> Ints:
        counts = np.zeros(self._words.bounds[-1], dtype=np.intp)
        for start in range(0, len(run.symbols), BLOCK_SYMBOLS):
            block = slice(start, start + BLOCK_SYMBOLS)
            np.add.at(counts, self._words.find(run.segments(block), run.symbols[block]), 1)
        return self._words.matches(counts[1:], slice(0, len(self.lengths))) - 1  # END always matches.

    def are_given(self, run: Stream) -> Bools:
        is_same: Bools = run.lengths == self.lengths
        sizes = self.lengths[is_same] + 1
        given, true = (text.symbols[ranges(text.bounds[:-1][is_same], sizes)] for text in (run, self._stream))
        is_same[is_same] = np.logical_and.reduceat(given == true, bounds_of(sizes)[:-1])
        return is_same
