"""The columns that number tokens or sentences, and the sentences that they show."""

import re

import numpy as np

from scoring.arrays import Ints
from scoring.formats.document import Tags
from scoring.formats.records.header import ID_NAME
from scoring.formats.tokens.headings import SENTENCE_NAME
from scoring.formats.tokens.table import Table
from scoring.messages import gettext as _
from scoring.refusal import Unsettled

NUMBER = re.compile(r"[0-9]{1,12}(?:[-.][0-9]{1,12})?")


def find(table: Table, spare: int) -> list[int]:
    """Those that the header names so, and those that come first and leave `spare` columns."""
    places = table.top.places
    named = [place for place in places if _is_id_name(table.top.heading(place))]
    leading = []
    for place in places[: len(places) - spare]:
        column = table.columns[place]
        if _holds_ids(column):
            leading.append(place)
        elif place not in named and column.names != [""]:
            break
    return sorted({*named, *leading})


def refuse_half_numbered(table: Table, place: int) -> None:
    column = table.columns[place]
    numbers = _numbers(column)
    steps = np.count_nonzero((np.diff(numbers) == 1) & (numbers[:-1] >= 0))
    if steps > max(2, 0.3 * len(table)):
        cause = _(
            "Column {name} numbers some tokens and not others. "
            "Number all or none, or name the column of tokens with the option text."
        )
        choices = [table.top.name(place) for place in table.top.places]
        line = int(table.lines[np.argmin(numbers)])
        raise Unsettled(cause.format(name=table.top.name(place)), "text", choices, line=line)


def sentence_openers(table: Table, places: list[int]) -> Ints:
    """A sentence opens after a blank line, at a new sentence id, and where the tokens' numbers start again."""
    opens = np.zeros(len(table), dtype=bool)
    opens[table.openers] = True
    for place in places:
        column = table.columns[place]
        changes = _changes(column)
        is_named = SENTENCE_NAME.fullmatch(table.top.heading(place))
        if is_named or len(changes) == len(set(column.names) - {""}) < len(table):
            opens[changes] = True
        elif len(table.openers) == 1:
            opens[1:] |= np.diff(_numbers(column)) < 0
    return np.flatnonzero(opens)


def _is_id_name(heading: str) -> bool:
    return len(heading) < 100 and bool(SENTENCE_NAME.fullmatch(heading) or ID_NAME.fullmatch(heading))


def _holds_ids(column: Tags) -> bool:
    names = [name for name in column.names if name]
    rows = len(column.ids)
    if not names:
        return False
    if all(map(NUMBER.fullmatch, names)):
        return rows >= 10 or names[0] in ("0", "1")
    # A sentence's id is repeated on its rows and never returns.
    has_digits = all(any(map(str.isdigit, name)) for name in names)
    return has_digits and len(_changes(column)) == len(names) <= rows / 2


def _changes(column: Tags) -> Ints:
    """The rows that have another value than the last filled one."""
    filled = np.flatnonzero(np.array(list(map(bool, column.names)), dtype=bool)[column.ids])
    return filled.compress(np.diff(column.ids[filled].astype(np.intp), prepend=-1) != 0)


def _numbers(column: Tags) -> Ints:
    """-1 stands for anything but a whole number."""
    values = [int(name) if name.isdecimal() and len(name) < 13 else -1 for name in column.names]
    return np.array(values, dtype=np.intp)[column.ids]
