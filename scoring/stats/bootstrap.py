"""Seeded resamples of a test set, shared by all its runs so that any two can be paired."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats, Ints, Numbers

RESAMPLES = 2000
SEED = 2006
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
        # Single precision is twice as fast, and exact for whole numbers whose sums cannot reach 2²⁴.
        is_small = all(
            t.dtype.kind in "iu" and max(int(t.max()), -int(t.min())) * self.units < 2**24 for t in tallies
        )
        kind: Any = np.float32 if is_small else np.float64
        joined = np.hstack(tallies, dtype=kind)
        blocks = self._kept_weights if self.units * RESAMPLES <= KEPT_CELLS else self._weights()
        sums = np.vstack([block.astype(kind) @ joined for block in blocks], dtype=np.float64)
        return np.hsplit(sums, len(tallies))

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


def interval(replicates: Floats) -> tuple[float, float] | None:
    """The 95% percentile interval, or None if the metric is undefined in some resample."""
    if np.isnan(replicates).any():
        return None
    # What np.percentile gives, without the modules that it takes longer to import than this takes to run.
    places = np.array([0.025, 0.975]) * (len(replicates) - 1)
    low, high = np.interp(places, np.arange(len(replicates)), np.sort(replicates))
    return float(low), float(high)
