"""A CSV or TSV table with an id and a label for each item."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

from scoring import limits
from scoring.formats import table_header
from scoring.formats.table_header import TITLE_ROWS, Cells
from scoring.messages import gettext as _
from scoring.messages import ngettext
from scoring.refusal import Refusal

DELIMITERS = "\t,;|"

csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))

NumberedCells = tuple[
    int, Cells
]  # With their line in the file. Plain tuples keep a large table quick to read.


@dataclass(frozen=True)
class Table:
    header: list[str] | None
    lines: list[int]
    columns: list[list[str]]
    id_column: int
    label_column: int | None
    title_rows: int

    @property
    def ids(self) -> list[str]:
        return self.columns[self.id_column]

    @property
    def labels(self) -> list[str]:
        assert self.label_column is not None
        return self.columns[self.label_column]


def read(text: str, *, with_labels: bool = True) -> Table:
    """Titles above the header, empty rows and empty columns are left out."""
    delimiter = max(DELIMITERS, key=partial(_evidence_for, text[:100_000]))
    rows = _rows(unicodedata.normalize("NFC", text), delimiter)
    header_place = table_header.find([cells for _line, cells in rows[: TITLE_ROWS + 5]])
    header = None if header_place is None else list(rows[header_place][1])
    body = rows if header_place is None else rows[header_place + 1 :]
    if not body:
        raise Refusal(_("The file has no rows of data."))
    width = len(header) if header else max(len(cells) for _line, cells in body[:TITLE_ROWS])
    _refuse_uneven_rows(body, width, len(text))
    header, columns = _filled_columns(header, body, width)

    title_rows = header_place or 0
    first_line = rows[title_rows][0]
    lines = [line for line, _cells in body]
    id_column = table_header.id_column(header)
    label_column = (
        table_header.label_column(header, len(columns), id_column, first_line) if with_labels else None
    )
    _refuse_blank(columns[id_column], lines, _("This row has no id. If it is a title or a note, delete it."))
    if label_column is not None:
        cause = _("This row has no label. If it is a title or a note, delete it.")
        _refuse_blank(columns[label_column], lines, cause)
    return Table(header, lines, columns, id_column, label_column, title_rows)


def write(header: list[str], columns: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerows(chain([header], zip(*columns, strict=True)))
    return text.getvalue()


def _refuse_uneven_rows(body: list[NumberedCells], width: int, characters: int) -> None:
    for line, cells in body:
        if len(cells) > width and any(cells[width:]):
            cause = ngettext(
                "This row has {cells:,} cells where the table has {count:,} column. "
                "A cell that holds the separator needs quotation marks.",
                "This row has {cells:,} cells where the table has {count:,} columns. "
                "A cell that holds the separator needs quotation marks.",
                width,
            )
            raise Refusal(cause.format(cells=len(cells), count=width), line=line)
    # Padding such rows would take far more memory than the file does.
    if width * len(body) > 2 * characters + 100:
        cause = _("The table has {width:,} columns, and most rows lack most of them.")
        raise Refusal(cause.format(width=width), line=body[0][0])


def _filled_columns(
    header: list[str] | None, body: list[NumberedCells], width: int
) -> tuple[list[str] | None, list[list[str]]]:
    """The header and the columns, without the columns that have neither a name nor a value."""
    columns = [
        [cells[place] if place < len(cells) else "" for _line, cells in body] for place in range(width)
    ]
    kept = [place for place in range(width) if any(columns[place]) or (header and header[place])]
    if header:
        header = [header[place] for place in kept]
    return header, [columns[place] for place in kept]


def _refuse_blank(column: list[str], lines: list[int], cause: str) -> None:
    if "" in column:
        raise Refusal(cause, line=lines[column.index("")])


def _reader(text: str, delimiter: str, *, strict: bool) -> Any:
    # In a TSV file, a text may open with a quotation mark that quotes nothing.
    is_plain = delimiter == "\t" and _has_stray_quote(text)
    return csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=strict,
    )


def _has_stray_quote(text: str) -> bool:
    if '"' not in text:
        return False
    tabs = {line.count("\t") for line in text.split("\n") if line.strip()}
    return len(tabs) == 1 and re.search(r'(?:^|\t)"(?!(?:[^"\t\n]|"")*+"(?:\t|\r?$))', text, re.M) is not None


def _rows(text: str, delimiter: str) -> list[NumberedCells]:
    reader = _reader(text, delimiter, strict=True)
    rows = []
    line = 1
    try:
        for cells in reader:
            if len(cells) > limits.TABLE_COLUMNS:
                raise Refusal(
                    _("This row has more cells than the limit of {limit:,}.").format(
                        limit=limits.TABLE_COLUMNS
                    ),
                    line=line,
                )
            stripped = tuple(map(str.strip, cells))
            if any(stripped):
                rows.append((line, stripped))
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(
            _("This row cannot be read: {problem}. Look for an unclosed quotation mark.").format(
                problem=error
            ),
            line=line,
        ) from None
    return rows


def _evidence_for(sample: str, delimiter: str) -> tuple[bool, int]:
    """A separator is likeliest if it brings out a header, and next if it gives rows of one width."""
    reader = _reader(sample, delimiter, strict=False)
    rows = [tuple(map(str.strip, cells)) for cells in islice(reader, 50)]
    header_place = table_header.find_by_names(rows)
    has_header = header_place is not None and len(rows[header_place]) != 1
    widths = [len(cells) for cells in rows if len(cells) > 1]
    return has_header, max(map(widths.count, widths), default=0)
