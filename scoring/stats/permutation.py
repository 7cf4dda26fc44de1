"""The paired permutation test: if two systems were alike, swapping their outputs on any units would change nothing."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from scoring.arrays import Floats, Numbers
from scoring.stats.bootstrap import SEED, Weights, blocks, weighted_sums

PERMUTATIONS = 10_000
MOST_ENUMERATED = 13  # Runs that differ in this many units or fewer get every swap, and an exact p.
TOLERANCE = 1e-9  # For gaps that are equal but for rounding.

Measure = Callable[[Floats], Floats]  # From column sums, one column a trial, to the ranking metric.


class Permutations:
    """Seeded swaps of a test set's units, which all pairs of some runs share."""

    def __init__(self, tallies: Sequence[Numbers], measure: Measure) -> None:
        self._tallies, self._measure = tallies, measure
        self._swapped: list[Floats] = []

    def p_value(self, first: int, second: int) -> float | None:
        """Two-sided. None if the metric is undefined."""
        own, other = (self._tallies[run].astype(np.float64) for run in (first, second))
        differing = np.flatnonzero((own != other).any(axis=1))
        if len(differing) <= MOST_ENUMERATED:
            swaps = np.arange(2 ** len(differing))[:, None] >> np.arange(len(differing)) & 1
            moved = swaps @ (other[differing] - own[differing])
        else:
            self._swapped = self._swapped or weighted_sums(_swaps(len(own)), self._tallies)
            # The outputs as they are count as one of the trials, so p is never 0.
            moved = np.vstack((np.zeros(own.shape[1]), self._swapped[second] - self._swapped[first]))
        gaps = np.abs(
            self._measure((own.sum(axis=0) + moved).T) - self._measure((other.sum(axis=0) - moved).T)
        )
        return None if np.isnan(gaps[0]) else float(np.mean(~(gaps < gaps[0] - TOLERANCE)))


def _swaps(units: int) -> Iterator[Weights]:
    bits, words = np.random.PCG64(SEED + 1), -(-units // 64)
    for _first, rows in blocks(PERMUTATIONS - 1, units):
        raw = bits.random_raw(rows * words).astype("<u8", copy=False).view(np.uint8)
        yield np.unpackbits(raw.reshape(rows, -1), axis=1, count=units)
