"""Numbers the strings of a column that has few, such as tags, without making a string for each token."""

import numpy as np

from scoring.arrays import Codes, Ints, to_text
from scoring.formats.document import Tags
from scoring.formats.records.cells import PADDING, Cells

SLOT_BITS = 14


def of_cells(cells: Cells) -> Tags:
    numbers, firsts = _numbered(cells)
    return Tags(numbers, cells.taken(firsts).texts())


def of_stretches(codes: Codes, starts: Ints, ends: Ints) -> Tags:
    cells = Cells(codes.tobytes() + PADDING, starts * codes.itemsize, (ends - starts) * codes.itemsize)
    numbers, firsts = _numbered(cells)
    return Tags(numbers, [to_text(codes[starts[row] : ends[row]]) for row in firsts.tolist()])


def _numbered(cells: Cells) -> tuple[Ints, Ints]:
    """Each cell's number, in order of appearance, and the first cell with each. A table by hash saves sorting."""
    hashes = cells.hashes(np.zeros(1, dtype=np.intp))
    slots = (hashes >> np.uint64(64 - SLOT_BITS)).astype(np.intp)
    rows = np.arange(len(cells))
    table = np.full(2**SLOT_BITS, len(cells))
    np.minimum.at(table, slots, rows)
    first_alike = table[slots]
    if len(ousted := np.flatnonzero(hashes[first_alike] != hashes)):
        _hashes, places, inverse = np.unique(hashes[ousted], return_index=True, return_inverse=True)
        first_alike[ousted] = ousted[places][inverse]
    firsts = np.flatnonzero(first_alike == rows)
    numbers = np.empty_like(rows)
    numbers[firsts] = np.arange(len(firsts))
    return numbers[first_alike], firsts
