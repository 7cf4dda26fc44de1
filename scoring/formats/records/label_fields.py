"""Which fields hold an item's labels: one with a list of them, or a column of 0 and 1 for each."""

import re
from dataclasses import replace

from scoring.formats import lines as line_format
from scoring.formats.records import json_records, roles
from scoring.formats.records.header import LABEL_NAME
from scoring.formats.records.items import ItemReader, Items
from scoring.formats.records.table import NO_SEPARATOR, Records
from scoring.messages import gettext as _
from scoring.messages import paragraph
from scoring.refusal import Refusal, Unsettled, quote

USUAL_NAMES = ("tags", "topics", "classes", "categories", "emotions", "genres")
LIST_NAME = re.compile("|".join([LABEL_NAME.pattern, *USUAL_NAMES]), re.I)
FLAG_WORDS = {"true": True, "yes": True, "false": False, "no": False}
FIGURE = re.compile(r"[-+]?(?:\d++(?:[.,]\d*+)?|[.,]\d++)(?:e[-+]?\d++)?", re.I)
SAMPLE = 200


class LabelReader(ItemReader):
    def with_roles(self, records: Records, is_truth: bool = True) -> Items:
        if self.roles.answer:
            return super().with_roles(records, is_truth)
        columns = self._label_columns(records)
        lists = [place for place in records.places if self.answer_name.fullmatch(records.heading(place))]
        if len(columns) < 2 or (lists and not is_truth):
            return super().with_roles(records, is_truth)
        if lists:
            names = roles.names_of(records, sorted({*lists, *columns}))
            cause = _("It is unclear which column holds the answers: {names}.").format(
                names=roles.spell(names)
            )
            advice = _("Name the list of labels, or every label's column, with the option answer.")
            raise Unsettled(paragraph(cause, advice), "answer", names)
        names = [records.name(place) for place in columns]
        return replace(self, roles=replace(self.roles, answer=tuple(names))).with_roles(records, is_truth)

    def run(self, text: str, count: int | None) -> Items:
        """`count` is the number of items, if a run may give them without ids."""
        if count is not None and (lists := _list_a_line(text, count)):
            return lists
        records = self.records(text, is_truth=False)
        named = [name for name in self.roles.answer if not name.isdecimal()]
        lacking = [name for name in named if not roles.find(records, name)]
        if 0 < len(lacking) < len(named):
            cause = _("The file has no column for the label {name}.").format(name=quote(lacking[0]))
            raise Refusal(cause, line=max(1, records.lines[0] - (not records.is_json)))
        fitting = self._fitting(records)
        # An option's number stands for a column of the truth, and not for one label of a matrix.
        is_matrix = _is_matrix(records)
        if is_matrix and len(fitting.answer) == 1 and fitting.answer[0].isdecimal():
            fitting = roles.NO_ROLES
        release = tuple(
            name
            for name in self.roles.release
            if not (name.isdecimal() and (is_matrix or name in (records.header or ())))
        )
        return replace(self, roles=replace(fitting, release=release)).with_roles(records, False)

    def _label_columns(self, records: Records) -> list[int]:
        """A column with a few other values is one too, so that they are refused and it is not released."""
        taken = {
            place
            for name in (self.roles.id, *self.roles.release)
            if name
            for place in roles.find(records, name)
        }
        top = records.taken(range(min(SAMPLE, len(records))))
        samples = {
            place: list(filter(None, top.texts(place))) for place in records.places if place not in taken
        }
        columns = [
            place for place, cells in samples.items() if _are_flags(cells) and _is_named(records, place)
        ]
        # A column whose first rows are blank may mark a rare label further down.
        late = [place for place, cells in samples.items() if not cells and is_flag_column(records, place)]
        if len(columns) > 1:
            return sorted(columns + [place for place in late if any(records.texts(place))])
        # Probabilities are refused by their line, which says more than that the answers are unclear.
        figures = [place for place, cells in samples.items() if cells and all(map(FIGURE.fullmatch, cells))]
        fractions = [place for place in figures if not all(map(str.isdecimal, samples[place]))]
        return fractions if len(fractions) > 1 and len(records.columns) - len(fractions) <= 2 else []


def is_flag_column(records: Records, place: int) -> bool:
    return all(not cell or _is_flag(cell) for cell in set(records.texts(place)))


def holds_figures(records: Records, place: int) -> bool:
    """Whether a column is one label's, rightly filled or not, and no list of labels."""
    cells = records.taken(range(min(SAMPLE, len(records)))).texts(place)
    return 2 * sum(not cell or _is_flag(cell) or bool(FIGURE.fullmatch(cell)) for cell in cells) > len(cells)


def flag_of(cell: str) -> bool | None:
    """None unless it is 0 or 1 in some spelling."""
    if FIGURE.fullmatch(cell):
        return {0.0: False, 1.0: True}.get(float(cell.replace(",", ".")))
    return FLAG_WORDS.get(cell.lower())


def _is_flag(cell: str) -> bool:
    return flag_of(cell) is not None


def _are_flags(cells: list[str]) -> bool:
    is_counting = len(cells) > 2 and len(set(cells)) == len(cells)
    return 2 * sum(map(_is_flag, cells)) > len(cells) and not is_counting


def _is_matrix(records: Records) -> bool:
    """Rows of 0 and 1, perhaps after their ids."""
    top = records.taken(range(min(SAMPLE, len(records))))
    return all(is_flag_column(top, place) for place in top.places[1:])


def _is_named(records: Records, place: int) -> bool:
    """Ids or pandas' index are 0 and 1 in a table of two rows."""
    return not records.header or records.heading(place).lower() not in ("", "id")


def _list_a_line(text: str, count: int) -> Items | None:
    """Here a comma parts labels and no fields, and a blank line is an item without any."""
    if "\t" in text or (json_records.recognises(text) and not text.lstrip().startswith("[")):
        return None
    lines = line_format.split(text)
    first = int(bool(lines) and LIST_NAME.fullmatch(lines[0].strip('" ')) is not None)
    cells = [line.strip().strip('"') for line in line_format.without_blank_end(lines[first:], count)]
    if len(cells) != count or (not first and _have_fields(cells[:SAMPLE])):
        return None
    return Items(Records(["labels"], [cells], range(first + 1, first + count + 1), NO_SEPARATOR), None, [0])


def _have_fields(lines: list[str]) -> bool:
    """Whether the lines open with their numbers, or are rows of 0 and 1."""
    rows = [re.split("[,;]", line) for line in lines]
    if min(map(len, rows)) < 2:
        return False
    openings = [row[0].strip() for row in rows]
    are_numbered = all(map(str.isdecimal, openings)) and len(set(openings)) == len(rows)
    return are_numbered or all(_is_flag(cell.strip()) for row in rows for cell in row)
