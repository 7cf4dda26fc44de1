"""Tag columns as a spreadsheet or another tool saved them, made plain."""

import csv
import re
from typing import NamedTuple

from scoring.formats.records.header import TITLE_ROWS
from scoring.formats.records.roles import Roles
from scoring.formats.tokens import comments, headings
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.refusal import Refusal, Unsettled, quote

TOP_CHARACTERS = 2000
DECLARED_COLUMNS = re.compile(r"\s*+# global\.columns = (.*)")  # CoNLL-U Plus.
SPREADSHEET_ROW = re.compile(r'\s*+\S*([,;]|\t(?="\w))[\w"-]+\r?$', re.M)
QUOTED_ROW = re.compile(r'"[^\t]*"(?:\t"[^\t]*")+\r?')
SEPARATORS = ",;|"


class Mended(NamedTuple):
    text: str  # Line for line, so that line numbers stay true.
    header: list[str] | None
    repairs: tuple[str, ...]  # A notice in English for each kind of change.


def mend(text: str, roles: Roles) -> Mended:
    tabbed = _with_tabs(text, roles)
    header, bare = _without_header(tabbed, roles)
    bare = comments.without_pairs(bare)
    if not roles.is_plain:
        bare = comments.without_others(bare)
    repairs = []
    if tabbed != text:
        repairs.append(
            gettext_noop("The file was read as a spreadsheet's, with its separators and quotation marks.")
        )
    if bare != tabbed:
        repairs.append(gettext_noop("Column names or comments were left out."))
    return Mended(bare, header, tuple(repairs))


def spreadsheet_separator(text: str, names: list[str] | None = None) -> str:
    """What parts the cells of the first line, if that is not plain white space."""
    if match := SPREADSHEET_ROW.match(text[:1000]):
        return match[1]
    top = _top_lines(text)
    first_row = next((line for line in top if line.strip() and not line.startswith("#")), "")
    if QUOTED_ROW.fullmatch(first_row):
        return "\t"
    if "\t" in first_row:
        return ""
    if text.startswith("# ") and (match := SPREADSHEET_ROW.match(first_row)):
        return match[1]
    present = filter("".join(top).__contains__, SEPARATORS)
    return next((sign for sign in present if _header_row(top, sign, names or []) is not None), "")


def has_spreadsheet_header(text: str) -> bool:
    separator = spreadsheet_separator(text)
    return bool(separator) and _header_row(_top_lines(text), separator, []) is not None


def _top_lines(text: str) -> list[str]:
    return text[:TOP_CHARACTERS].split("\n", TITLE_ROWS)[:-1]


def _header_row(top: list[str], separator: str | None, names: list[str]) -> int | None:
    """Only comments, and titles with fewer cells, may stand above it."""
    widest = 0
    for row, line in enumerate(top):
        if line.startswith("#") and (line.startswith("# ") or not separator or separator not in line):
            continue
        cells = [cell.strip(' "\r') for cell in line.split(separator)]
        filled = len(cells) - cells.count("")
        if filled > max(1, widest) and headings.is_header(cells, names):
            return row
        widest = max(widest, filled)
    return None


def _with_tabs(text: str, roles: Roles) -> str:
    """Turn a spreadsheet's commas, semicolons or quoted cells into plain tabs."""
    separator = spreadsheet_separator(text, roles.names)
    if roles.is_plain:
        separator = separator if SPREADSHEET_ROW.match(text[:1000]) else ""
    elif roles.separator:
        _refuse_absent_separator(text, roles.separator)
        if not roles.separator.isspace() or separator != roles.separator:
            separator = roles.separator.strip()
    if not separator:
        return text
    if len(separator) > 1:
        return text.replace(separator, "\t")
    rows = []
    width = 0
    for number, line in enumerate(text.split("\n"), 1):
        cells = _cells(line, separator, number)
        if not width and len(cells) > 1 and all(cells[1:]):
            width = len(cells)
        if len(cells) == max(width, 2) + 1 and "" in cells[:-2]:
            _restore_separator(cells, separator)
        rows.append("\t".join(cells))
    return "\n".join(rows)


def _cells(line: str, separator: str, number: int) -> list[str]:
    if '"' not in line:
        return line.removesuffix("\r").split(separator) if line.strip() else []
    try:
        return next(csv.reader([line], delimiter=separator, strict=True), [])
    except csv.Error:
        raise Refusal(
            _("This row has a stray quotation mark. Separate the columns with tabs, and quote nothing."),
            line=number,
        ) from None


def _restore_separator(cells: list[str], separator: str) -> None:
    """A token that is the separator itself, unquoted, leaves two empty cells."""
    for place in reversed(range(len(cells) - 2)):
        if cells[place : place + 2] == ["", ""] and cells[-1]:
            cells[place : place + 2] = [separator]
            return


def _refuse_absent_separator(text: str, separator: str) -> None:
    lines = [line for line in text[:5000].split("\n") if line.strip() and not line.startswith("#")]
    if 2 * sum(separator in line for line in lines) < len(lines):
        cause = _("The option separator names {name}, which most lines of this file lack.")
        raise Unsettled(cause.format(name=quote(separator)), "separator", ["tab", "space", "comma", "none"])


def _without_header(text: str, roles: Roles) -> tuple[list[str] | None, str]:
    if declared := DECLARED_COLUMNS.match(text):
        return declared[1].split(), text
    top = _top_lines(text)
    separator = "\t" if 2 * sum("\t" in line for line in top) >= sum(map(bool, top)) > 0 else None
    row = _header_row(top, separator, roles.names)
    if row is None and separator and top[0].strip() and "\t" not in top[0]:
        separator = None  # A header that was typed above tabbed rows.
        row = _header_row(top[:1], separator, roles.names)
    if row is None:
        return None, text
    cells = [cell.strip() for cell in top[row].split(separator)]
    # The plain reading knows only a first and a last column.
    if roles.is_plain and (row or not headings.is_header([cells[0], cells[-1]])):
        return None, text
    below_titles = "\n" * row + text.split("\n", row)[-1]
    # Files that were joined repeat it.
    bare = re.sub(f"^{re.escape(top[row])}$", "", below_titles, flags=re.M)
    return cells, bare
