"""Seeded resamples of a test set, shared by all its runs so that any two can be paired."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, TypeVar, cast

import numpy as np

from scoring.arrays import Floats, Ints, Numbers
from scoring.stats import student
from scoring.stats.tallies import Sparse, Tally, by_group, totals
from scoring.stats.weights import CACHE_CELLS, SEED, Weights, blocks, weighted_sums

RESAMPLES = 2000
NORMAL_975 = 1.959964
FEWEST_DOCUMENTS = 30
KEPT_BYTES = 2**27  # At two weights a byte. Beyond 134,217 units, the rest are drawn again for each run.

SomeTally = TypeVar("SomeTally", bound=Tally)


class Bootstrap:
    """Resamples documents where there are enough of them, and otherwise the rows of the tally."""

    def __init__(self, rows: int, documents: Ints | None = None, fewest: int = FEWEST_DOCUMENTS) -> None:
        self.units = rows
        self._room = KEPT_BYTES
        self._kept: dict[int, Weights] = {}
        self._layout: Literal["C", "F"] = "C"  # Of the kept weights.
        self._unit_of_row: Ints | None = None
        if documents is not None:
            distinct, unit_of_row = np.unique(documents, return_inverse=True)
            if len(distinct) >= fewest:
                self.units = len(distinct)
                self._unit_of_row = unit_of_row

    @property
    def by_document(self) -> bool:
        return self._unit_of_row is not None

    def by_unit(self, tally: SomeTally) -> SomeTally:
        if self._unit_of_row is None:
            return tally
        return cast(SomeTally, by_group(tally, self._unit_of_row, self.units))

    def effective_units(self, weights: Numbers) -> float:
        return student.effective_units(self.by_unit(weights))

    def swapped_together(self, tally: Tally) -> Tally:
        """With a row for each thing that a permutation test may swap."""
        return self.by_unit(tally)

    def resampled_sums(self, tallies: Sequence[Tally]) -> list[Floats]:
        """For each tally by unit, its column sums in every resample."""
        if any(isinstance(tally, Sparse) for tally in tallies):
            self.keep_by_unit()
        return weighted_sums(self._weights(), tallies) if tallies else []

    def sums(self, tallies: Sequence[Tally]) -> list[Floats]:
        """The same by column, with the sum over the whole test set before the resamples'."""
        wholes = map(totals, tallies)
        return [np.vstack(pair).T for pair in zip(wholes, self.resampled_sums(tallies), strict=True)]

    def keep_by_unit(self) -> None:
        """A tally of some units then takes their weights quickly. A whole product on several threads gets slower."""
        self._layout = "F"

    def keep_nothing(self) -> None:
        """Save the memory of the resamples, in a process that uses them only once."""
        self._room = 0

    @property
    def bytes_to_keep(self) -> int:
        """The bytes of the resamples that it will keep, and has not yet drawn."""
        kept_blocks = list(self._kept.values())  # A copy, since another thread may be adding to them.
        return min(self._room, RESAMPLES * self.units // 2) - sum(block.nbytes for block in kept_blocks)

    def _weights(self) -> Iterator[Weights]:
        """How often each resample draws each unit, some resamples at a time.

        A weight is nearly always below 16, so a block is kept with its two halves packed into the same bytes.
        """
        for first, rows in blocks(RESAMPLES, self.units):
            if first in self._kept:
                self._kept[first] = np.asarray(self._kept[first], order=self._layout)
                yield self._kept[first] & np.uint8(15)
                yield self._kept[first] >> np.uint8(4)
                continue
            upper, lower = np.split(_draw(first, rows, self.units), 2)
            has_room = (first + rows) * self.units // 2 <= self._room
            if has_room and max(upper.max(), lower.max()) < 16:
                self._kept[first] = np.asarray(upper | lower * np.uint8(16), order=self._layout)
            yield upper
            yield lower


def _draw(first: int, rows: int, units: int) -> Weights:
    """The weights of `rows` resamples from `first`, which is even. Each draw takes the next 32 bits of one stream."""
    # NumPy keeps a bit generator's raw stream stable across versions, but not its distributions.
    bits = np.random.PCG64(SEED).advance(first * units // 2)
    weights = np.zeros((rows, units), dtype=np.uint8)
    step = max(2, CACHE_CELLS // units // 2 * 2)
    for part in np.split(weights, range(step, rows, step)):
        raw = bits.random_raw(part.size // 2).astype("<u8", copy=False).view("<u4")
        draws = np.multiply(raw, units, dtype=np.int64).reshape(part.shape)
        draws >>= 32
        draws += np.arange(len(part))[:, None] * units
        np.add.at(part.ravel(), draws.ravel(), np.uint8(1))
    return weights


def interval(replicates: Floats, effective_units: float) -> tuple[float, float] | None:
    """The 95% percentile interval, or None if the metric is undefined in some resample.

    Plain percentiles are too narrow on few units, so they are taken as far out as Student's t lies beyond the normal.
    """
    if np.isnan(replicates).any():
        return None
    tail = math.erfc(student.from_normal(NORMAL_975, effective_units) / math.sqrt(2)) / 2
    # Like np.percentile, which imports numpy.ma and so slows the command's start.
    places = np.array([tail, 1 - tail]) * (len(replicates) - 1)
    low, high = np.interp(places, np.arange(len(replicates)), np.sort(replicates))
    return float(low), float(high)
