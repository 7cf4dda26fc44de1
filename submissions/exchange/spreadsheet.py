"""CSV that spreadsheet programs open safely and in the right encoding."""

import csv
import io
from collections.abc import Iterable

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


def text(value: str) -> str:
    """The apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{value}" if value.startswith(FORMULA_STARTS) else value


def cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return text(value) if isinstance(value, str) else value


def write(rows: Iterable[Iterable[object]]) -> bytes:
    sheet = io.StringIO()
    csv.writer(sheet).writerows(rows)
    return sheet.getvalue().encode("utf-8-sig")  # Excel needs the byte order mark to read Chinese names.
