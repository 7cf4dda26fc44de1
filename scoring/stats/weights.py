"""Many trials at once: a trial gives each unit a weight, so its sums are a row of one matrix product."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats, Numbers
from scoring.stats.tallies import Sparse, Tally

SEED = 2006
CACHE_CELLS = 2**16  # Weights that are drawn or multiplied at a time: they fit in the processor's cache.

Weights = NDArray[np.uint8]  # By trial and unit.


def blocks(trials: int, units: int) -> list[tuple[int, int]]:
    """The first trial and the height of each block of weights: tall enough to multiply well, and small in memory."""
    step = max(8, min(256, 2**24 // units) // 2 * 2)
    return [(first, min(step, trials - first)) for first in range(0, trials, step)]


def weighted_sums(weights: Iterable[Weights], tallies: Sequence[Tally]) -> list[Floats]:
    """For each tally, its column sums under each row of weights. No row may add up to more than the tally's length."""
    # Single precision is twice as fast, and exact for whole numbers whose sums cannot reach 2²⁴.
    kind: Any = np.float32 if all(map(_has_small_sums, tallies)) else np.float64
    sparse = [tally for tally in tallies if isinstance(tally, Sparse)]
    dense = [tally for tally in tallies if not isinstance(tally, Sparse)]
    joined = np.hstack(dense, dtype=kind) if dense else np.zeros((0, 0))

    def product(block: Weights) -> Any:
        step = max(1024, CACHE_CELLS // len(block))
        tiles = (slice(start, start + step) for start in range(0, len(joined), step))
        return sum(block[:, tile].astype(kind) @ joined[tile] for tile in tiles)

    dense_blocks = []
    sparse_blocks = []
    for block in weights:
        if dense:
            dense_blocks.append(product(block))
        if sparse:
            by_unit = block.T.copy()
            sparse_blocks.append([sparse_sums(by_unit, tally, kind) for tally in sparse])

    ends = np.cumsum([tally.shape[1] for tally in dense])
    of_dense = iter(np.hsplit(np.vstack(dense_blocks, dtype=np.float64), ends[:-1]) if dense else [])
    of_sparse = (np.hstack(of_tally, dtype=np.float64).T for of_tally in zip(*sparse_blocks, strict=True))
    return [next(of_sparse if isinstance(tally, Sparse) else of_dense) for tally in tallies]


def sparse_sums(by_unit: Weights, tally: Sparse, kind: Any = None) -> Numbers:
    """The sums by column and trial, from weights by unit and trial. The work is that of the tally's entries."""
    kind = kind or (np.float32 if _has_small_sums(tally) else np.float64)
    sums = np.zeros((tally.shape[1], by_unit.shape[1]), dtype=kind)
    step = max(1, 16 * CACHE_CELLS // by_unit.shape[1])
    for column, rows, counts in tally.by_column:
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            sums[column] += counts[part].astype(kind) @ by_unit.take(rows[part], axis=0).astype(kind)
    return sums


def _has_small_sums(tally: Tally) -> bool:
    counts = tally.counts if isinstance(tally, Sparse) else tally
    is_whole = counts.dtype.kind in "iu" or np.array_equal(counts, np.rint(counts))
    largest = max(float(counts.max(initial=0)), -float(counts.min(initial=0)))
    return is_whole and largest * len(tally) < 2**24
