"""Finds the header of a table of texts. A line of prose is told from one by the cheapest signs first."""

import csv
import re
from contextlib import suppress

from scoring.formats.records.header import TITLE_ROWS
from scoring.formats.records.roles import Roles
from scoring.tasks.segments import names

SAMPLE_LINES = 50
LONGEST_HEADER = 2000
IDENTIFIER = re.compile(r"[A-Za-z_][\w.-]{0,40}", re.ASCII)


def find(lines: list[str], separator: str, roles: Roles) -> list[str]:
    """The names of a row near the top that is surely a header. `lines` are the first that are not blank."""
    expected = {name.casefold() for name in roles.names if not name.isdecimal()}
    spaced = f"{separator} "
    for place, line in enumerate(lines[:TITLE_ROWS]):
        if separator not in line or len(line) > LONGEST_HEADER:
            continue
        is_tight = spaced not in line
        if not is_tight:  # Then every cell must be known, which the first disproves for nearly all prose.
            first = line.partition(separator)[0].strip().strip('"')
            if first and not _is_known(first, expected):
                continue
        is_top = place == 0 and is_tight
        if not (is_top or all(separator in below for below in lines[place : place + TITLE_ROWS])):
            continue
        cells = [cell.strip().strip('"') for cell in line.split(separator)]
        filled = list(filter(None, cells))
        known = [cell for cell in filled if _is_known(cell, expected)]
        if len(known) > 1 and (is_tight or len(known) == len(filled)):
            return filled
        if is_top and filled and all(map(IDENTIFIER.fullmatch, filled)):
            others = [cell for cell in filled if cell not in known]
            if (known and not others) or names.are_languages(others):
                return filled
            # A tab also parts the two sides of a first segment of one word.
            if (known or separator != "\t") and _has_rows_of_prose(lines[1:], separator, len(cells)):
                return filled
    return []


def find_known(lines: list[str], separator: str) -> list[str]:
    """For a separator of several characters, which no prose has."""
    return [
        name for line in lines[:1] for name in map(str.strip, line.split(separator)) if names.is_known(name)
    ]


def _is_known(cell: str, expected: set[str]) -> bool:
    return names.is_known(cell) or (bool(expected) and cell.casefold() in expected)


def _has_rows_of_prose(lines: list[str], separator: str, width: int) -> bool:
    with suppress(csv.Error):
        rows = list(csv.reader(lines, delimiter=separator, quotechar=None if separator == "\t" else '"'))
        whole_rows = rows[:-1] if len(lines) >= SAMPLE_LINES - 1 else rows
        is_even = {len(row) for row in whole_rows} == {width}
        is_spaced = 2 * sum(row[-1].startswith(" ") for row in rows) > len(rows)
        return is_even and not is_spaced and any(" " in line or not line.isascii() for line in lines)
    return False
