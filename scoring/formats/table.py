"""A CSV or TSV table with an id and a label for each item."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from scoring import limits
from scoring.messages import gettext as _
from scoring.messages import listed, ngettext, paragraph
from scoring.refusal import Refusal, quote

DELIMITERS = "\t,;|"
TITLE_ROWS = 10
ID_NAME = re.compile(
    r"(?:[a-z]+[ _.-])?(?:id|uid|guid|idx|index|key)|(?:tweet|doc|item|pair|row)id|编号|編號", re.I
)
LABEL_NAME = re.compile(
    r"(?:(?:gold|true|predicted|pred)[ _.-]?)?(?:label|class|category)|prediction|predicted|pred|target|gold|"
    r"标签|標籤|类别|類別",
    re.I,
)

csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))

Row = tuple[int, tuple[str, ...]]  # With its line. The garbage collector need not walk tuples of strings.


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
    delimiter = max(DELIMITERS, key=lambda candidate: _evidence_for(text[:100_000], candidate))
    rows = _rows(unicodedata.normalize("NFC", text), delimiter)
    start = _header_row(rows)
    header = list(rows[start][1]) if start is not None else None
    body = rows if start is None else rows[start + 1 :]
    if not body:
        raise Refusal(_("The file has no rows of data."))
    width = max(len(header or body[0][1]), 1 if header else max(len(cells) for _, cells in body[:TITLE_ROWS]))
    for line, cells in body:
        if len(cells) > width and any(cells[width:]):
            raise Refusal(
                ngettext(
                    "This row has {cells:,} cells where the table has {count:,} column. "
                    "A cell that holds the separator needs quotation marks.",
                    "This row has {cells:,} cells where the table has {count:,} columns. "
                    "A cell that holds the separator needs quotation marks.",
                    width,
                ).format(cells=len(cells), count=width),
                line=line,
            )
    if width * len(body) > 2 * len(text) + 100:
        raise Refusal(
            _("The table has {width:,} columns, and most rows lack most of them.").format(width=width),
            line=body[0][0],
        )
    columns = [[cells[n] if n < len(cells) else "" for _, cells in body] for n in range(width)]
    kept = [n for n in range(width) if any(columns[n]) or (header and header[n])]
    header, columns = header and [header[n] for n in kept], [columns[n] for n in kept]

    lines, first_line = [line for line, _ in body], rows[start or 0][0]
    id_column = _id_column(header)
    label_column = _label_column(header, len(columns), id_column, first_line) if with_labels else None
    for cause, column in (
        (_("This row has no id. If it is a title or a note, delete it."), id_column),
        (_("This row has no label. If it is a title or a note, delete it."), label_column),
    ):
        if column is not None and "" in columns[column]:
            raise Refusal(cause, line=lines[columns[column].index("")])
    return Table(header, lines, columns, id_column, label_column, title_rows=start or 0)


def write(header: list[str], columns: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerows(chain([header], zip(*columns, strict=True)))
    return text.getvalue()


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


def _rows(text: str, delimiter: str) -> list[Row]:
    reader, rows, line = _reader(text, delimiter, strict=True), [], 1
    try:
        for cells in reader:
            if len(cells) > limits.TABLE_COLUMNS:
                raise Refusal(
                    _("This row has more cells than the limit of {limit:,}.").format(
                        limit=limits.TABLE_COLUMNS
                    ),
                    line=line,
                )
            if any(stripped := tuple(map(str.strip, cells))):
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
    rows = [
        (0, tuple(map(str.strip, cells))) for cells in islice(_reader(sample, delimiter, strict=False), 50)
    ]
    widths = [len(cells) for _, cells in rows if len(cells) > 1]
    header = _named_header_row(rows)
    is_lone_column = header is not None and len(rows[header][1]) == 1
    return header is not None and not is_lone_column, max(map(widths.count, widths), default=0)


def _named_header_row(rows: list[Row]) -> int | None:
    def names(row: Row) -> int:
        return sum(any(map(pattern.fullmatch, row[1])) for pattern in (ID_NAME, LABEL_NAME))

    top = rows[:TITLE_ROWS]
    with_both = (number for number, row in enumerate(top) if names(row) == 2)
    with_one = (number for number, row in enumerate(top) if names(row) and _opens_table(number, top))
    return next(chain(with_both, with_one), None)


def _opens_table(number: int, rows: list[Row]) -> bool:
    """A header has only narrower rows above it, and its names are no numbers and do not recur below it."""
    filled = [len(list(filter(None, cells))) for _, cells in rows]
    recurs = any(
        name and name == cell
        for _, cells in rows[number + 1 :]
        for name, cell in zip(rows[number][1], cells, strict=False)
    )
    is_widest = all(width < filled[number] for width in filled[:number])
    return is_widest and not recurs and not any(map(str.isdigit, rows[number][1]))


def _header_row(rows: list[Row]) -> int | None:
    if (named := _named_header_row(rows)) is not None:
        return named
    # Names that we do not know: the ids have digits, and the row above them has none.
    has_digit = [any(map(str.isdigit, cells[0])) for _, cells in rows[: TITLE_ROWS + 5]]
    last_without = max((n for n, digit in enumerate(has_digit) if not digit), default=None)
    is_header = last_without is not None and last_without < min(TITLE_ROWS, len(has_digit) - 1)
    return last_without if is_header and _opens_table(last_without or 0, rows[: TITLE_ROWS + 5]) else None


def _id_column(header: list[str] | None) -> int:
    named = [n for n, name in enumerate(header or []) if ID_NAME.fullmatch(name)]
    exact = [n for n in named if header and header[n].lower() == "id"]
    other = [n for n, name in enumerate(header or []) if name and not LABEL_NAME.fullmatch(name)]
    return (exact or named or other or [0])[0]


def _label_column(header: list[str] | None, width: int, id_column: int, line: int) -> int:
    others = [n for n in range(width) if n != id_column and (header is None or header[n])]
    named = [n for n in others if header and LABEL_NAME.fullmatch(header[n])]
    if len(named or others) == 1:
        return (named or others)[0]
    if not others:
        cause = _("The table has only one column, so ids or labels are missing.")
    elif header:
        names = listed(quote(header[n]) for n in (named or others)[:5])
        cause = _("It is unclear which column holds the labels: {names}.").format(names=names)
    else:
        cause = _("The table has {width} columns and no header.").format(width=width)
    raise Refusal(paragraph(cause, _("It needs a column named id and one named label.")), line=line)
