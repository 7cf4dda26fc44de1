"""The paired permutation test: if two systems were alike, swapping their outputs on any units would change nothing."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from scoring.arrays import Floats, Numbers
from scoring.stats.weights import SEED, Weights, blocks, weighted_sums

PERMUTATIONS = 10_000
MOST_ENUMERATED = 13  # Runs that differ in this many units or fewer get every swap, and an exact p.
TOLERANCE = 1e-9  # For gaps that are equal but for rounding.

Measure = Callable[[Floats], Floats]  # From column sums, one column a trial, to the ranking metric.


class Permutations:
    """Seeded swaps of a test set's units, which all pairs of some runs share."""

    def __init__(self, tallies: Sequence[Numbers], measure: Measure, columns: int | None = None) -> None:
        """The measure reads only so many leading columns, so only those are swapped."""
        self._tallies = tallies
        self._measure = measure
        self._read = slice(columns)

    @cached_property
    def _swapped(self) -> list[Floats]:
        """For each run, the sums over the swapped units, by column and trial."""
        read = [tally[:, self._read] for tally in self._tallies]
        swapped_sums = weighted_sums(_swaps(len(read[0])), read)
        # The first trial swaps nothing, so p is never 0.
        return [np.pad(sums.T, ((0, 0), (1, 0))).copy() for sums in swapped_sums]

    def p_value(self, first: int, second: int) -> float | None:
        """Two-sided. None if the metric is undefined."""
        first_tally, second_tally = self._tallies[first], self._tallies[second]
        differing = np.flatnonzero((first_tally != second_tally).any(axis=1))
        if len(differing) <= MOST_ENUMERATED:
            swaps = np.arange(2 ** len(differing))[:, None] >> np.arange(len(differing)) & 1
            change = np.subtract(
                second_tally[differing, self._read], first_tally[differing, self._read], dtype=np.float64
            )
            moved = (swaps @ change).T
        else:
            moved = self._swapped[second] - self._swapped[first]
        gaps = np.abs(self._after(first_tally, moved) - self._after(second_tally, -moved))
        return None if np.isnan(gaps[0]) else float(np.mean(~(gaps < gaps[0] - TOLERANCE)))

    def _after(self, tally: Numbers, moved: Floats) -> Floats:
        sums = np.repeat(tally.sum(axis=0, dtype=np.float64)[:, None], moved.shape[1], axis=1)
        sums[self._read] += moved
        return self._measure(sums)


def _swaps(units: int) -> Iterator[Weights]:
    bits = np.random.PCG64(SEED + 1)
    words = (units + 63) // 64
    for _first, rows in blocks(PERMUTATIONS - 1, units):
        raw = bits.random_raw(rows * words).astype("<u8", copy=False).view(np.uint8)
        yield np.unpackbits(raw.reshape(rows, -1), axis=1, count=units)
