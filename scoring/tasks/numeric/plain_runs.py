"""A long run of ids and plain numbers, read without a string for each cell.

The reader of records judges its first lines. Whatever is not plain below them is left to that reader too.
"""

import numpy as np

from scoring.arrays import Floats
from scoring.formats.records import numbers
from scoring.formats.records.cells import PADDING, Cells
from scoring.formats.records.items import UNNAMED, ItemReader
from scoring.refusal import Refusal
from scoring.tasks.items.joining import Expected

FEWEST_ITEMS = 1000
TOP_CHARACTERS = 500
LINE_FEED = 10


def read(text: str, expected: Expected, reader: ItemReader) -> Floats | None:
    if expected.ids is None or expected.count < FEWEST_ITEMS or '"' in text:
        return None
    layout = _layout(text[: text.find("\n", TOP_CHARACTERS) + 1], reader)
    if layout is None:
        return None
    separator, skipped_lines = layout
    data = text.encode() + (PADDING if text.endswith("\n") else b"\n" + PADDING)
    codes = np.frombuffer(data, np.uint8)
    line_ends = np.flatnonzero(codes == LINE_FEED)
    starts = np.concatenate(([0], line_ends[:-1] + 1))[skipped_lines:]
    ends = line_ends[skipped_lines:]
    signs = np.flatnonzero(codes == ord(separator))[skipped_lines:]
    if not len(signs) == len(ends) == expected.count or not ((starts < signs) & (signs < ends)).all():
        return None
    rows = Cells(data, starts, signs - starts).rows_of(expected.id_cells)
    if rows is None:
        return None
    values = Cells(data, signs + 1, ends - signs - 1).numbers()
    return values[rows] if numbers.are_in_range(values) else None


def _layout(top: str, reader: ItemReader) -> tuple[str, int] | None:
    """The separator and the lines of the header, if the first lines are an id and a number beyond doubt."""
    try:
        items = reader.other(top)
    except Refusal:
        return None
    records = items.records
    has_header = records.header is not None
    is_index = has_header and UNNAMED.fullmatch(records.heading(0))
    is_plain = (items.id_place, items.answer_places, len(records.columns)) == (0, [1], 2) and not is_index
    if not is_plain or records.separator not in (",", "\t") or records.lines[0] != 1 + has_header:
        return None
    may_be_thousands = all(map(numbers.MAYBE_THOUSANDS.fullmatch, items.answers))
    return None if may_be_thousands else (records.separator, int(has_header))
