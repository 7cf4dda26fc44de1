"""The resampled sums of many tallies that are mostly zeros, such as those of a breakdown's groups.

On a large test set, drawing the resamples costs more than all the rest. So the tallies share one pass over them.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from scoring.arrays import Floats, Ints
from scoring.stats.bootstrap import KEPT_BYTES, RESAMPLES, Bootstrap
from scoring.stats.tallies import Sparse, Tally

# The sums of a column take 16 KB. Where the resamples are kept, another pass costs little.
COLUMNS_A_PASS, COLUMNS_A_CHEAP_PASS = 4096, 1024
MOST_UNITS_OF_CHEAP_PASS = 2 * KEPT_BYTES // RESAMPLES
DENSE_CELLS_A_PASS = 2**24
CELLS_AN_ENTRY = 32  # A plain product multiplies so many cells in the time that one sparse entry takes.


class _Narrowed(NamedTuple):
    """A tally without its empty columns."""

    tally: Tally
    columns: Ints  # Their places in the whole tally.
    width: int


def sums(bootstrap: Bootstrap, tallies: Iterable[Tally]) -> Iterator[Floats]:
    """As `Bootstrap.sums`, from tallies by row. They are taken and given one by one, to save memory."""
    most_columns = COLUMNS_A_CHEAP_PASS if bootstrap.units <= MOST_UNITS_OF_CHEAP_PASS else COLUMNS_A_PASS
    waiting: list[_Narrowed] = []
    for tally in tallies:
        dense_cells = sum(part.tally.size for part in waiting if not isinstance(part.tally, Sparse))
        waiting.append(_narrowed(bootstrap.by_unit(tally), DENSE_CELLS_A_PASS - dense_cells))
        if sum(len(part.columns) for part in waiting) >= most_columns:
            yield from _one_pass(bootstrap, waiting)
            waiting = []
    yield from _one_pass(bootstrap, waiting)


def _one_pass(bootstrap: Bootstrap, parts: list[_Narrowed]) -> Iterator[Floats]:
    bootstrap.keep_by_unit()
    for part, narrow in zip(parts, bootstrap.sums([part.tally for part in parts]), strict=True):
        whole = np.zeros((part.width, narrow.shape[1]))
        whole[part.columns] = narrow
        yield whole


def _narrowed(tally: Tally, room: int) -> _Narrowed:
    """It is dense if that is the quicker, and takes no more cells than there is room for."""
    if isinstance(tally, Sparse):
        rows, columns, counts = tally.rows, tally.columns, tally.counts
    else:
        rows, columns = np.nonzero(tally)
        counts = tally[rows, columns]
    is_filled = np.bincount(columns, minlength=tally.shape[1]) > 0
    filled = np.flatnonzero(is_filled)
    places: Any = (np.cumsum(is_filled).astype(np.int32) - 1)[columns]  # In half the usual bytes.
    shape = (len(tally), len(filled))
    if shape[0] * shape[1] > min(room, CELLS_AN_ENTRY * len(counts)):
        return _Narrowed(Sparse(shape, rows.astype(np.int32), places, counts), filled, tally.shape[1])
    dense = np.zeros(shape, counts.dtype)
    dense[rows, places] = counts
    return _Narrowed(dense, filled, tally.shape[1])
