"""Seeded resamples of a test set, shared by all its runs so that any two can be paired."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats, Ints, Numbers
from scoring.stats import student

RESAMPLES = 2000
SEED = 2006
NORMAL_975 = 1.959964
FEWEST_DOCUMENTS = 30
BLOCK_CELLS = 2**17  # Weights that are drawn or multiplied at a time: they fit in the processor's cache.
KEPT_CELLS = 2**25  # The weights of a larger test set are drawn again each time, to bound memory.


class Bootstrap:
    """Resamples documents where there are enough of them, and otherwise the rows of the tally."""

    def __init__(self, rows: int, documents: Ints | None = None) -> None:
        self.units = rows
        self._unit_of_row: Ints | None = None
        if documents is not None:
            distinct, unit_of_row = np.unique(documents, return_inverse=True)
            if len(distinct) >= FEWEST_DOCUMENTS:
                self.units, self._unit_of_row = len(distinct), unit_of_row

    @property
    def by_document(self) -> bool:
        return self._unit_of_row is not None

    def by_unit(self, tally: Numbers) -> Numbers:
        if self._unit_of_row is None:
            return tally
        sums = np.zeros((self.units, *tally.shape[1:]), dtype=np.result_type(tally, np.intp))
        np.add.at(sums, self._unit_of_row, tally)
        return sums

    def resampled_sums(self, tallies: Sequence[Numbers]) -> list[Floats]:
        """For each tally by unit, its column sums in every resample."""
        return weighted_sums(
            self._kept_weights if self.units * RESAMPLES <= KEPT_CELLS else self._weights(), tallies
        )

    @cached_property
    def _kept_weights(self) -> list[NDArray[np.uint8]]:
        return list(self._weights())

    def _weights(self) -> Iterator[NDArray[np.uint8]]:
        """How often each resample draws each unit, some resamples at a time."""
        # NumPy keeps a bit generator's raw stream stable across versions, but not its distributions.
        bits = np.random.PCG64(SEED)
        step = max(8, BLOCK_CELLS // self.units // 2 * 2)
        for done in range(0, RESAMPLES, step):
            rows = min(step, RESAMPLES - done)
            raw = bits.random_raw(rows * self.units // 2).astype("<u8", copy=False).view("<u4")
            draws = np.multiply(raw, self.units, dtype=np.int64).reshape(rows, self.units)
            draws >>= 32
            draws += np.arange(rows)[:, None] * self.units
            yield np.bincount(draws.ravel(), minlength=draws.size).astype(np.uint8).reshape(rows, -1)


def weighted_sums(blocks: Iterable[NDArray[np.uint8]], tallies: Sequence[Numbers]) -> list[Floats]:
    """For each tally, its column sums under each row of weights. No row may add up to more than the tally's length."""
    # Single precision is twice as fast, and exact for whole numbers whose sums cannot reach 2²⁴.
    is_small = all(
        t.dtype.kind in "iu" and max(int(t.max()), -int(t.min())) * len(t) < 2**24 for t in tallies
    )
    kind: Any = np.float32 if is_small else np.float64
    joined = np.hstack(tallies, dtype=kind)
    return np.hsplit(
        np.vstack([block.astype(kind) @ joined for block in blocks], dtype=np.float64), len(tallies)
    )


def interval(replicates: Floats, effective_units: float) -> tuple[float, float] | None:
    """The 95% percentile interval, or None if the metric is undefined in some resample.

    Plain percentiles are too narrow on few units, so they are taken as far out as Student's t lies beyond the normal.
    """
    if np.isnan(replicates).any():
        return None
    tail = math.erfc(student.from_normal(NORMAL_975, effective_units) / math.sqrt(2)) / 2
    # What np.percentile gives, without the modules that it takes longer to import than this takes to run.
    places = np.array([tail, 1 - tail]) * (len(replicates) - 1)
    low, high = np.interp(places, np.arange(len(replicates)), np.sort(replicates))
    return float(low), float(high)
