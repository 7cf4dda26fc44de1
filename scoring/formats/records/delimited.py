"""A table with a separator between its cells, such as CSV or TSV."""

import csv
import io
from collections.abc import Collection
from dataclasses import replace
from itertools import chain, compress

import numpy as np

from scoring.arrays import Ints, bounds_of
from scoring.formats.records import header, separators
from scoring.formats.records.header import TITLE_ROWS, Cells
from scoring.formats.records.separators import Rows
from scoring.formats.records.table import NO_SEPARATOR, Records
from scoring.messages import gettext as _
from scoring.messages import ngettext
from scoring.refusal import Refusal


def read(text: str, separator: str = "", names: Collection[str] = (), keeps_spaces: bool = False) -> Records:
    """Titles above the header, empty rows and empty columns are left out."""
    separator = separator or separators.recognise(text, names)
    keeps_spaces = keeps_spaces and not _is_padded(text, separator)
    written = separators.split(text, separator, keeps_spaces)
    rows = written
    if _may_have_spaces(text, separator):
        rows = written._replace(cells=list(map(str.strip, written.cells)))
    cells = written.cells if keeps_spaces else rows.cells
    del written
    bounds = bounds_of(rows.widths)
    is_full = all(rows.cells) and rows.widths.min(initial=1) == rows.widths.max(initial=0)
    filled_before = None if is_full else bounds_of(np.fromiter(map(bool, rows.cells), bool, len(rows.cells)))
    filled_rows = (
        np.arange(len(rows.widths))
        if filled_before is None
        else np.flatnonzero(np.diff(filled_before[bounds]))
    )

    top = [tuple(rows.cells[bounds[row] : bounds[row + 1]]) for row in filled_rows[: TITLE_ROWS + 5]]
    header_place = header.find(top, names)
    headings = None if header_place is None else top[header_place]
    body = filled_rows if header_place is None else filled_rows[header_place + 1 :]
    if not len(body):
        raise Refusal(_("The file has no rows of data."))
    width = len(headings) if headings else max(map(len, top[:TITLE_ROWS]))

    if filled_before is not None:
        last_wanted = np.minimum(bounds[body] + width, bounds[body + 1])
        _refuse_uneven_rows(rows, body[filled_before[bounds[body + 1]] > filled_before[last_wanted]], width)
    if width * len(body) > 2 * len(text) + 100:  # Padding such rows would take far more memory than the file.
        cause = _("The table has {width:,} columns, and most rows lack most of them.")
        raise Refusal(cause.format(width=width), line=int(rows.lines[body[0]]))
    columns = _columns(cells, bounds[body], rows.widths[body], width)
    records = _without_empty_columns(
        headings, columns, _numbers(rows.lines[body]), separator, header_place or 0
    )
    return replace(records, may_have_blanks=not is_full)


def write(records: Records) -> str:
    assert records.separator
    columns = [records.texts(place) for place in records.places]
    rows = chain([records.header] if records.header else [], zip(*columns, strict=True))
    if len(records.separator) > 1:
        return "".join(records.separator.join(row) + "\n" for row in rows)
    text = io.StringIO()
    delimiter = "\t" if records.separator == NO_SEPARATOR else records.separator
    csv.writer(text, delimiter=delimiter, lineterminator="\r\n").writerows(rows)
    return text.getvalue()


def _is_padded(text: str, separator: str) -> bool:
    """As in "id, text, spans", where the spaces belong to no cell."""
    first_line = text[:1000].lstrip().partition("\n")[0]
    return first_line.count(separator) == first_line.count(f"{separator} ") > 0


def _may_have_spaces(text: str, separator: str) -> bool:
    """Most runs have none to strip. A quoted cell can hold a line feed or the separator."""
    return not text.isascii() or any(
        sign in text for sign in '" \t\r\v\f\x1c\x1d\x1e\x1f' if sign != separator
    )


def _refuse_uneven_rows(rows: Rows, too_long: Ints, width: int) -> None:
    if len(too_long):
        cause = ngettext(
            "This row has {cells:,} cells where the table has {count:,} column. "
            "A cell that holds the separator needs quotation marks.",
            "This row has {cells:,} cells where the table has {count:,} columns. "
            "A cell that holds the separator needs quotation marks.",
            width,
        )
        first = too_long[0]
        raise Refusal(cause.format(cells=rows.widths[first], count=width), line=int(rows.lines[first]))


def _columns(cells: list[str], starts: Ints, widths: Ints, width: int) -> list[list[str]]:
    end = starts[-1] + width
    if (widths == width).all() and end - starts[0] == width * len(starts):
        return [cells[starts[0] + place : end : width] for place in range(width)]
    padded = np.array([*cells, ""], dtype=object)
    return [padded[np.where(place < widths, starts + place, -1)].tolist() for place in range(width)]


def _numbers(lines: Ints) -> range | list[int]:
    is_unbroken = lines[-1] - lines[0] == len(lines) - 1
    return range(lines[0], lines[-1] + 1) if is_unbroken else lines.tolist()


def _without_empty_columns(
    headings: Cells | None, columns: list[list[str]], lines: range | list[int], separator: str, titles: int
) -> Records:
    is_kept = [any(column) or bool(headings and headings[place]) for place, column in enumerate(columns)]
    kept_headings = list(compress(headings, is_kept)) if headings else None
    return Records(kept_headings, list(compress(columns, is_kept)), lines, separator, titles)
