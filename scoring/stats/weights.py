"""Many trials at once: a trial gives each unit a weight, so its sums are a row of one matrix product."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats, Ints, Numbers
from scoring.stats.tallies import Sparse, Tally

SEED = 2006
CACHE_CELLS = 2**16  # Weights that are drawn or multiplied at a time: they fit in the processor's cache.
COLUMNS_WORTH_STRIPS = 32  # Picking out a unit's weights takes as long as multiplying so many columns.
MOST_STRIPS = 12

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
    strips = _strips(dense, kind)

    dense_blocks = []
    sparse_blocks = []
    for block in weights:
        by_unit = np.ascontiguousarray(block.T) if sparse or len(strips) > 1 else block.T
        dense_blocks.append([strip.product(by_unit) for strip in strips])
        sparse_blocks.append([sparse_sums(by_unit, tally, kind) for tally in sparse])

    ends = np.cumsum([tally.shape[1] for tally in dense])
    of_dense = iter(np.hsplit(_added(strips, dense_blocks, ends[-1]), ends[:-1]) if dense else [])
    of_sparse = (np.hstack(of_tally, dtype=np.float64).T for of_tally in zip(*sparse_blocks, strict=True))
    return [next(of_sparse if isinstance(tally, Sparse) else of_dense) for tally in tallies]


class _Strip(NamedTuple):
    """Some rows of the dense tallies side by side, without the tallies that are empty there."""

    counts: Numbers
    rows: Ints | None = None  # None is all of them.
    columns: Ints | None = None

    def product(self, by_unit: Weights) -> Any:
        """By trial and column."""
        own = by_unit if self.rows is None else by_unit.take(self.rows, axis=0)
        step = max(1024, CACHE_CELLS // by_unit.shape[1])
        sums = own[:step].T.astype(self.counts.dtype) @ self.counts[:step]
        for start in range(step, len(own), step):
            tile = slice(start, start + step)
            sums += own[tile].T.astype(self.counts.dtype) @ self.counts[tile]
        return sums


def _strips(dense: Sequence[Numbers], kind: Any) -> list[_Strip]:
    """A breakdown's groups have their counts in different rows, so most of one product would be of zeros."""
    if not dense:
        return []
    joined = np.hstack(dense, dtype=kind)
    # Fractions are not regrouped, since their sums depend on the order.
    if kind != np.float32 or joined.shape[1] <= COLUMNS_WORTH_STRIPS or len(dense) > MOST_STRIPS:
        return [_Strip(joined)]
    widths = [tally.shape[1] for tally in dense]
    is_filled = np.array([tally.any(axis=1) for tally in dense])  # By tally and row.
    patterns = 2 ** np.arange(len(dense)) @ is_filled
    distinct = np.flatnonzero(np.bincount(patterns))
    saved_columns = (1 - is_filled.mean(axis=1)) @ widths
    if saved_columns < COLUMNS_WORTH_STRIPS or len(distinct) > MOST_STRIPS:
        return [_Strip(joined)]
    strips = []
    for pattern in distinct:
        rows = np.flatnonzero(patterns == pattern)
        columns = np.flatnonzero(np.repeat(is_filled[:, rows[0]], widths))
        strips.append(_Strip(joined[rows].take(columns, axis=1), rows, columns))
    return strips


def _added(strips: Sequence[_Strip], products_by_block: Sequence[Sequence[Numbers]], width: int) -> Floats:
    """By trial and column."""
    by_strip = list(zip(*products_by_block, strict=True))
    if strips[0].columns is None:
        return np.vstack(by_strip[0], dtype=np.float64)
    by_column = np.zeros((width, sum(map(len, by_strip[0]))), dtype=np.float32)
    for strip, products in zip(strips, by_strip, strict=True):
        by_column[strip.columns] += np.vstack(products).T
    return by_column.T.astype(np.float64)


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
