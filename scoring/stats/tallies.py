"""A tally is a matrix of counts with a row for each sentence or item. A wide one keeps only its entries."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Bools, Floats, Ints, Numbers, bounds_of, compact

WIDEST_DENSE = 48  # Up to this many columns, a plain matrix product is the quicker.
BLOCK_CELLS = 2**19


@dataclass(frozen=True)
class Sparse:
    """The cells that are not 0, row by row. Its size does not grow with the number of classes."""

    shape: tuple[int, int]
    rows: Ints
    columns: Ints
    counts: Numbers

    def __len__(self) -> int:
        return self.shape[0]

    @cached_property
    def by_column(self) -> list[tuple[int, Ints, Numbers]]:
        """Each column that has any counts, with their rows."""
        order = np.argsort(self.columns, kind="stable")
        columns, starts = np.unique(self.columns[order], return_index=True)
        rows = np.split(self.rows[order], starts[1:])
        counts = np.split(self.counts[order], starts[1:])
        return list(zip(columns.tolist(), rows, counts, strict=False))


Tally = Numbers | Sparse


def counted(shape: tuple[int, int], rows: ArrayLike, columns: ArrayLike, counts: ArrayLike = 1) -> Tally:
    """A tally from its entries. Those of one cell are added up."""
    if shape[1] > WIDEST_DENSE:
        return _sparse(shape, rows, columns, counts)
    cells = np.asarray(rows, dtype=np.intp) * shape[1] + np.asarray(columns, dtype=np.intp)
    values = np.broadcast_to(counts, cells.shape)
    sums = np.bincount(cells, values, shape[0] * shape[1]).reshape(shape)
    is_count = values.dtype.kind in "iub" and values.min(initial=0) >= 0
    return compact(sums.astype(np.intp)) if is_count else sums


def of_entries(shape: tuple[int, int], parts: Iterable[tuple[Ints, ArrayLike, ArrayLike]]) -> Tally:
    """The same from several groups of rows, each with its columns and counts."""
    by_kind = zip(*(np.broadcast_arrays(*part) for part in parts), strict=True)
    return counted(shape, *map(np.concatenate, by_kind))


def totals(tally: Tally) -> Floats:
    if isinstance(tally, Sparse):
        return np.bincount(tally.columns, tally.counts, tally.shape[1]).astype(np.float64)
    return np.asarray(tally.sum(axis=0, dtype=np.float64))


def by_group(tally: Tally, group_of_row: Ints, groups: int) -> Tally:
    if isinstance(tally, Sparse):
        return _sparse((groups, tally.shape[1]), group_of_row[tally.rows], tally.columns, tally.counts)
    sums = np.zeros((groups, *tally.shape[1:]), dtype=np.result_type(tally, np.intp))
    np.add.at(sums, group_of_row, tally)
    return sums


def only(tally: Tally, is_kept: Bools) -> Tally:
    """With zeros in the other rows."""
    if isinstance(tally, Sparse):
        return _where(tally, is_kept[tally.rows], tally.shape)
    return tally * is_kept[:, None]


def leading(tally: Tally, columns: int | None) -> Tally:
    if not isinstance(tally, Sparse):
        return tally[:, :columns]
    if columns is None:
        return tally
    kept = _where(tally, tally.columns < columns, (len(tally), columns))
    return counted(kept.shape, kept.rows, kept.columns, kept.counts)


def change(first: Tally, second: Tally) -> Tally:
    """The second less the first."""
    if isinstance(first, Sparse) and isinstance(second, Sparse):
        rows, columns = np.hstack(((first.rows, first.columns), (second.rows, second.columns)))
        counts = np.concatenate((-first.counts.astype(np.result_type(first.counts, np.int8)), second.counts))
        return _sparse(first.shape, rows, columns, counts)
    assert not isinstance(first, Sparse) and not isinstance(second, Sparse)
    return np.asarray(np.subtract(second, first, dtype=np.float64))


def filled_rows(tally: Tally) -> Ints:
    if isinstance(tally, Sparse):
        return np.flatnonzero(np.bincount(tally.rows))
    return np.flatnonzero(tally.any(axis=1))


def taken(tally: Tally, rows: Ints) -> Tally:
    if not isinstance(tally, Sparse):
        return tally[rows]
    starts = np.searchsorted(tally.rows, rows)
    lengths = np.searchsorted(tally.rows, rows, side="right") - starts
    entries = np.repeat(starts - bounds_of(lengths)[:-1], lengths) + np.arange(lengths.sum())
    new_rows = np.repeat(np.arange(len(rows)), lengths)
    return Sparse((len(rows), tally.shape[1]), new_rows, tally.columns[entries], tally.counts[entries])


def in_blocks(tally: Tally, rows: Ints) -> Iterator[Floats]:
    """These rows by column, as a metric takes its sums, and few enough at a time to need little memory."""
    step = max(1, BLOCK_CELLS // tally.shape[1])
    for start in range(0, len(rows), step):
        block = taken(tally, rows[start : start + step])
        if isinstance(block, Sparse):
            by_column = np.zeros(block.shape[::-1])
            by_column[block.columns, block.rows] = block.counts
            yield by_column
        else:
            yield block.T.astype(np.float64)


def pack(tally: Tally) -> bytes:
    """As an .npz archive."""
    arrays: dict[str, Any] = {"tally": tally}
    if isinstance(tally, Sparse):
        row_steps = np.diff(tally.rows, prepend=0)
        arrays = {
            "shape": np.array(tally.shape),
            "steps": row_steps,
            "columns": tally.columns,
            "counts": tally.counts,
        }
    packed = io.BytesIO()
    smallest: dict[str, Any] = {name: _in_few_bytes(array) for name, array in arrays.items()}
    np.savez_compressed(packed, **smallest)
    return packed.getvalue()


def unpack(packed: bytes) -> Tally:
    arrays = np.load(io.BytesIO(packed))
    if "tally" in arrays:
        tally: Numbers = arrays["tally"]
        return tally
    rows, columns = arrays["shape"].tolist()
    counts = arrays["counts"]
    counts = counts.astype(np.result_type(counts, np.int32))
    return Sparse(
        (rows, columns), np.cumsum(arrays["steps"], dtype=np.intp), arrays["columns"].astype(np.intp), counts
    )


def _in_few_bytes(array: Numbers) -> Numbers:
    return compact(array) if array.dtype.kind == "i" and array.min(initial=0) >= 0 else array


def _where(tally: Sparse, is_kept: Bools, shape: tuple[int, int]) -> Sparse:
    return Sparse(shape, tally.rows[is_kept], tally.columns[is_kept], tally.counts[is_kept])


def _sparse(shape: tuple[int, int], rows: ArrayLike, columns: ArrayLike, counts: ArrayLike) -> Sparse:
    cells = np.asarray(rows, dtype=np.intp) * shape[1] + np.asarray(columns, dtype=np.intp)
    values = np.broadcast_to(counts, cells.shape)
    distinct, cell_of_entry = np.unique(cells, return_inverse=True)
    sums: Numbers = np.bincount(cell_of_entry, values, len(distinct))
    if values.dtype.kind in "iub":
        sums = sums.astype(np.int32)
    cell_rows, cell_columns = np.divmod(distinct[sums != 0], shape[1])
    return Sparse(shape, cell_rows, cell_columns, sums[sums != 0])
