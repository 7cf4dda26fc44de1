"""Which separator a table has, and its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import dropwhile, islice, repeat
from typing import Any, NamedTuple

import numpy as np

from scoring import limits
from scoring.arrays import Ints
from scoring.formats.records import header
from scoring.formats.records.table import NO_SEPARATOR
from scoring.messages import gettext as _
from scoring.refusal import Refusal

SEPARATORS = ("\t", "|||", "||", ",", ";", "|")  # Of two that fit equally well, the earlier is taken.
SAMPLE_CHARACTERS = 100_000
SAMPLE_ROWS = 50
LINE_FEED = 10
ID_AND_WORD = re.compile(r"(\S*\d\S*) \S+\r?")
QUOTED_CELL = re.compile(r'"(?<![^\t\n]")(?:[^"\t\n]|"")*+"(?![^\t\r\n])')

csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))


class Rows(NamedTuple):
    """One list for all the cells is many times quicker to build than one for each row."""

    cells: list[str]
    widths: Ints
    lines: Ints


def recognise(text: str, names: Collection[str] = ()) -> str:
    """A separator brings out a header, or gives most rows one width. Otherwise each line is one field."""
    sample = text[:SAMPLE_CHARACTERS]
    evidence = {separator: _evidence_for(sample, separator, names) for separator in SEPARATORS}
    best = max(SEPARATORS, key=evidence.__getitem__)
    has_header, share = evidence[best]
    if has_header or share > 0.75 or (share >= 0.5 and sample.count("\n") < 2 * header.TITLE_ROWS):
        return best
    return " " if _has_ids_and_words(sample) else NO_SEPARATOR


def split(text: str, separator: str, keeps_spaces: bool = False) -> Rows:
    if _is_quoted(text, separator):
        rows = _quoted_rows(text, separator, keeps_spaces)
        _refuse_too_wide(rows.widths, rows.lines)
        return rows
    if keeps_spaces:
        text = text.replace("\r\n", "\n")
    if len(separator) > 1 or not separator.isascii():
        text = text.replace(separator, "\0")  # No text holds NUL.
        separator = "\0"
    widths = _widths(text, separator)
    lines = np.arange(1, len(widths) + 1)
    _refuse_too_wide(widths, lines)  # Before each cell becomes a string.
    cells = text.replace("\n", separator).split(separator)
    if text.endswith("\n"):
        cells.pop()
    return Rows(cells, widths, lines)


def _refuse_too_wide(widths: Ints, lines: Ints) -> None:
    is_too_wide = widths > limits.TABLE_COLUMNS
    if is_too_wide.any():
        cause = _("This row has more cells than the limit of {limit:,}.").format(limit=limits.TABLE_COLUMNS)
        raise Refusal(cause, line=int(lines[is_too_wide.argmax()]))


def _widths(text: str, separator: str) -> Ints:
    """Found from the separators and line ends alone, without a string for each line."""
    others = bytes(set(range(256)) - {ord(separator), LINE_FEED})
    signs = text.encode().translate(None, others) + (b"" if text.endswith("\n") else b"\n")
    line_ends = np.flatnonzero(np.frombuffer(signs, np.uint8) == LINE_FEED)
    return np.diff(line_ends, prepend=-1)


def _is_quoted(text: str, separator: str) -> bool:
    if '"' not in text or len(separator) > 1:
        return False
    if separator in ("\t", NO_SEPARATOR):
        return not _has_stray_quote(text, separator)
    return True


def _has_stray_quote(text: str, separator: str) -> bool:
    """Many programs write TSV without quoting, so a quotation mark in it may be text."""
    if '"' not in QUOTED_CELL.sub("", text):
        return False
    if separator == NO_SEPARATOR:
        return True
    # Rows of several widths show that quoted cells hold tabs or line breaks.
    tabs = (line.count("\t") for line in text.split("\n") if line and not line.isspace())
    return len(set(dropwhile(lambda count: count == 0, tabs))) == 1


def _reader(text: str, separator: str, *, strict: bool, keeps_spaces: bool = False) -> Any:
    delimiter = "\0" if separator == NO_SEPARATOR else separator
    return csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=not keeps_spaces, strict=strict)


def _lines(text: str) -> Iterator[str]:
    """A piece at a time, since a StringIO takes four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + SAMPLE_CHARACTERS) + 1 or len(text)
        yield from io.StringIO(text[start:end], newline="")
        start = end


def _quoted_rows(text: str, separator: str, keeps_spaces: bool) -> Rows:
    reader = _reader(text, separator, strict=True, keeps_spaces=keeps_spaces)
    cells: list[str] = []
    widths = []
    last_lines = [0]
    try:
        for row in reader:
            cells += row
            widths.append(len(row))
            last_lines.append(reader.line_num)
    except csv.Error as error:
        cause = _("This row cannot be read: {problem}. Look for an unclosed quotation mark.")
        raise Refusal(cause.format(problem=error), line=last_lines[-1] + 1) from None
    return Rows(cells, np.array(widths, dtype=np.intp), np.array(last_lines[:-1], dtype=np.intp) + 1)


def _evidence_for(sample: str, separator: str, names: Collection[str]) -> tuple[bool, float]:
    """Whether it brings out a header, and the share of the rows that have its commonest width."""
    if separator not in sample:
        return False, 0
    rows = _first_rows(sample, separator)
    header_place = header.find_by_names(rows, names)
    has_header = header_place is not None and len(rows[header_place]) > 1
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    share = max(widths.values(), default=0) / max(1, len(rows))
    # Text seldom holds tabs, so rows of uneven widths are a faulty table and no text.
    if separator == "\t" and widths.total() > 0.75 * len(rows):
        share = 1
    return has_header, share


def _first_rows(sample: str, separator: str) -> list[header.Cells]:
    is_quoted = _is_quoted(sample, separator)
    lines = sample.split("\n")
    rows = _reader(sample, separator, strict=False) if is_quoted else map(str.split, lines, repeat(separator))
    stripped = (tuple(map(str.strip, cells)) for cells in rows)
    with suppress(csv.Error):
        return list(islice(filter(any, stripped), SAMPLE_ROWS))
    return []


def _has_ids_and_words(sample: str) -> bool:
    """A space parts two fields only if the first is plainly an id."""
    lines = [line for line in sample.split("\n")[:SAMPLE_ROWS] if line.strip()]
    ids = {match[1] for line in lines[1:] if len(line) < 200 and (match := ID_AND_WORD.fullmatch(line))}
    return len(ids) == len(lines) - 1 > 1 and len(lines[0].split()) == 2
