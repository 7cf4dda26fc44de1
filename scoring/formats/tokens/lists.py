"""JSON records with a list of tokens and lists of tags, as Hugging Face exports them, or with a token each."""

from itertools import chain
from typing import Any

import numpy as np

from scoring.arrays import bounds_of
from scoring.formats.document import Tags
from scoring.formats.records import Records, json_records
from scoring.formats.records import roles as role_options
from scoring.formats.records.roles import Roles
from scoring.formats.records.table import as_text
from scoring.formats.tokens.headings import TAG_NAME, TOKEN_NAME
from scoring.formats.tokens.table import DOCUMENT_MARK, Column, Table
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote


def read(text: str, roles: Roles) -> Table:
    records = json_records.read(text)
    places = [place for place in records.places if _holds_lists(records.columns[place])]
    if not places:
        columns = [_column(records.texts(place)) for place in records.places]
        numeric = [place for place in records.places if type(records.columns[place][0]) is int]
        lines = np.array(records.lines)
        return Table("JSON records, a token each", records.header, columns, lines, np.array([0]), (), numeric)

    named = [place for name in (roles.text, *roles.answer) for place in role_options.find(records, name)]
    needed = [place for place in places if place in named or _has_usual_name(records.heading(place))]
    tokens = next((place for place in needed if TOKEN_NAME.fullmatch(records.heading(place))), None)
    lengths = _lengths(records, (needed or places)[0] if tokens is None else tokens)
    for place in needed or places:
        _refuse_other_lengths(records, place, lengths)
    # Other lists, such as one of the entities, are no columns.
    places = [place for place in places if _lengths(records, place) == lengths]
    values = [list(chain.from_iterable(filter(None, records.columns[place]))) for place in places]
    numeric = [number for number, cells in enumerate(values) if set(map(type, cells)) == {int}]
    columns = [_column(list(map(as_text, cells))) for cells in values]
    lines = np.repeat(records.lines, lengths)
    openers = bounds_of(lengths)[:-1][np.array(lengths) > 0]
    header = [records.name(place) for place in places]
    table = Table("JSON records with lists of tokens", header, columns, lines, openers, (), numeric)
    return _without_marks(table)


def _holds_lists(column: list[Any]) -> bool:
    first = next(filter(None, column), None)
    return isinstance(first, list) and not isinstance(first[0], list | dict)


def _has_usual_name(heading: str) -> bool:
    return len(heading) < 100 and bool(TOKEN_NAME.fullmatch(heading) or TAG_NAME.fullmatch(heading))


def _lengths(records: Records, place: int) -> list[int]:
    return [len(value) if isinstance(value, list) else -bool(value) for value in records.columns[place]]


def _refuse_other_lengths(records: Records, place: int, lengths: list[int]) -> None:
    for line, length, expected in zip(records.lines, _lengths(records, place), lengths, strict=True):
        if length != expected or length < 0:
            cause = _("In this record, {name} is not a list with one entry for each token.")
            raise Refusal(cause.format(name=quote(records.name(place))), line=line)


def _column(cells: list[str]) -> Tags:
    """A tab or a line break in a token would break the input, which has a token a line."""
    column = Column()
    column.extend(cell if cell.isprintable() else " ".join(cell.split()) for cell in cells)
    return column.trimmed()


def _without_marks(table: Table) -> Table:
    is_mark = np.zeros(len(table), dtype=bool)
    for ids, names in table.columns:
        if DOCUMENT_MARK in names:
            is_mark |= ids == names.index(DOCUMENT_MARK)
    if not is_mark.any():
        return table
    columns = [_column([names[number] for number in ids[~is_mark].tolist()]) for ids, names in table.columns]
    lines = table.lines[~is_mark]
    openers = np.flatnonzero(np.diff(lines, prepend=0))
    marks = table.lines[is_mark].tolist()
    return Table(table.layout, table.header, columns, lines, openers, marks, table.numeric_places)
