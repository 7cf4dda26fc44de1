"""A tally of tagged tokens or words: some columns of totals, and then three blocks with a column for each tag."""

from collections.abc import Sequence

import numpy as np

from scoring.arrays import Ints, Numbers, compact
from scoring.stats import tallies
from scoring.stats.tallies import Tally

CELLS_A_TOKEN = 8  # Up to this many, a plain matrix is smaller than its entries, and far quicker to resample.


def of(totals: Numbers, blocks: Sequence[tuple[Ints, Ints]], classes: int, true_items: int) -> Tally:
    """Each block has the row and the class of its items. A class past the last is counted nowhere."""
    rows, leading = totals.shape
    shape = (rows, leading + len(blocks) * classes)
    # The truth alone decides, since tallies that are compared must be of one kind.
    if shape[1] <= tallies.WIDEST_DENSE or rows * shape[1] <= CELLS_A_TOKEN * true_items:
        by_class = [_by_row_and_class(*block, rows, classes) for block in blocks]
        return np.hstack((compact(totals) if totals.dtype.kind == "i" else totals, *by_class))
    total_rows, total_columns = np.nonzero(totals)
    entries = [(total_rows, total_columns, totals[total_rows, total_columns])]
    for number, (item_rows, item_classes) in enumerate(blocks):
        is_known = item_classes < classes
        columns = leading + number * classes + item_classes[is_known]
        entries.append((item_rows[is_known], columns, np.ones_like(columns)))
    return tallies.counted(shape, *map(np.concatenate, zip(*entries, strict=True)))


def _by_row_and_class(item_rows: Ints, item_classes: Ints, rows: int, classes: int) -> Numbers:
    counts = np.bincount(item_rows * (classes + 1) + item_classes, minlength=rows * (classes + 1))
    return compact(counts).reshape(rows, classes + 1)[:, :-1]
