"""CSV that spreadsheet programs open safely and in the right encoding."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


def text(value: str) -> str:
    """The apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{value}" if value.startswith(FORMULA_STARTS) else value


def cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return text(value) if isinstance(value, str) else value


def stream(blocks: Iterable[Iterable[Iterable[object]]]) -> Iterator[bytes]:
    """A table that is too large to hold at once, from some rows at a time. Its cells are made safe here."""
    for number, rows in enumerate(blocks):
        written = write(map(cell, row) for row in rows)
        yield written.removeprefix(codecs.BOM_UTF8) if number else written


def write(rows: Iterable[Iterable[object]]) -> bytes:
    sheet = io.StringIO()
    csv.writer(sheet).writerows(rows)
    return sheet.getvalue().encode("utf-8-sig")  # Excel needs the byte order mark to read Chinese names.
