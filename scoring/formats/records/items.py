"""Records whose fields have their roles: the id, the answers, and what teams get."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from scoring.formats import records as record_format
from scoring.formats.records import json_records, labelled_lines, roles
from scoring.formats.records.header import ID_NAME, TEXT_NAME
from scoring.formats.records.new_ids import is_new_id
from scoring.formats.records.roles import NONE, Roles
from scoring.formats.records.table import NO_SEPARATOR, Records, as_text
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.messages import paragraph
from scoring.refusal import Refusal, Unsettled, quote

UNNAMED = re.compile(r"(?:Unnamed: 0|__index_level_0__)?")  # As pandas calls its index.
SAMPLE = 1000
ROW = "row"  # Numbers the rows of a derived table that has no ids, which also shows where its header ends.


def row_numbers(count: int) -> list[str]:
    return list(map(str, range(1, count + 1)))


@dataclass(frozen=True)
class Items:
    records: Records
    id_place: int | None
    answer_places: list[int]

    def __len__(self) -> int:
        return len(self.records)

    @cached_property
    def ids(self) -> list[str] | None:
        return None if self.id_place is None else self.records.texts(self.id_place)

    @cached_property
    def answers(self) -> list[str]:
        """Those of the first answer field, as text."""
        answers = self.records.texts(self.answer_places[0])
        return list(map(str.strip, answers)) if self.records.is_json else answers

    @property
    def other_places(self) -> list[int]:
        return _others(self.records, [self.id_place, *self.answer_places])


@dataclass(frozen=True)
class ItemReader:
    """Its methods are equal for equal readers, so `Text.parse_once` parses a file once between them."""

    roles: Roles
    answer_name: re.Pattern[str]  # The task's usual names for its answers.
    header_names: tuple[str, ...] = ()  # Names that show a row to be the header, beside the general ones.
    released_name: re.Pattern[str] | None = None  # Two or more of these are a known layout's input.
    several_answers: bool = False
    keeps_spaces: bool = False  # Whether a table's cells keep the white space at their ends, as offsets need.
    composes: bool = False  # Whether a letter and its accent become one character.
    splits_lines: bool = False  # Whether a line of text may open with its label.

    def truth(self, text: str) -> Items:
        """Every option must fit the file."""
        return self.with_roles(self.records(text))

    def other(self, text: str) -> Items:
        """Training data or a run, which need not have the truth's layout. The options count where they fit."""
        return self.with_fitting_roles(self.records(text, is_truth=False))

    def with_fitting_roles(self, records: Records) -> Items:
        return replace(self, roles=self._fitting(records)).with_roles(records, is_truth=False)

    def any_corpus(self, text: Text) -> Items:
        """A truth, or training data in its layout or another."""
        try:
            return text.parse_once(self.truth)
        except Refusal:
            return text.parse_once(self.other)

    def input(self, text: str) -> Items:
        records = self.records(text, is_truth=False)
        if records.heading(0) == ROW and records.texts(0) == row_numbers(len(records)):
            return Items(records, None, [])
        named = self.roles.id if self.roles.id != NONE and roles.find(records, self.roles.id) else ""
        # An input that was derived from the truth calls its ids "id", whichever column they had there.
        if records.header and records.header[0] == "id" and named.isdecimal():
            named = ""
        id_place = _id_place(records, named, [], may_guess=not self.roles.id or bool(named))
        return _checked(Items(records, id_place, []))

    def records(self, text: str, is_truth: bool = True) -> Records:
        if self.composes:
            text = unicodedata.normalize("NFC", text)
        separator = self.roles.separator
        if not is_truth and (json_records.recognises(text) or not _has_separator(text, separator)):
            separator = ""
        may_split = self.splits_lines and not separator
        if may_split and labelled_lines.has_fasttext_labels(text):
            separator = NO_SEPARATOR
        records = record_format.read(
            text, separator, [*self.roles.names, *self.header_names], self.keeps_spaces
        )
        return labelled_lines.split(records) if may_split else records

    def with_roles(self, records: Records, is_truth: bool = True) -> Items:
        named = roles.require(records, "answer", self.roles.answer)
        usual = [place for place in records.places if self.answer_name.fullmatch(records.heading(place))]
        reserved = named + (roles.require(records, "text", [self.roles.text]) if self.roles.text else [])
        id_place = _id_place(records, self.roles.id, reserved if named else reserved + usual)
        usual = [place for place in usual if place != id_place]
        if is_truth:
            released = roles.require(records, "release", self.roles.release)
            candidates = named or [place for place in usual if place not in released] or usual
        else:
            released = []
            is_named_apart = named and usual and not self.several_answers and records.header
            candidates = sorted({*named, *usual}) if is_named_apart else named or usual
        if not candidates:
            candidates = _likely_answers(records, _others(records, [id_place, *reserved, *released]))
        is_settled = len(candidates) == 1 or (self.several_answers and bool(named))
        if not is_settled:
            raise unclear_answers(records, candidates, is_truth)
        return _checked(Items(records, id_place, candidates))

    def released_places(self, truth: Items) -> list[int]:
        """The fields that teams get beside the id, in the file's order."""
        if self.roles.release:
            places = roles.require(truth.records, "release", self.roles.release)
            if answers := [place for place in places if place in truth.answer_places]:
                cause = _("The option release names the answers, {field}, which teams must not get.")
                names = roles.names_of(truth.records, truth.other_places)
                field = roles.spell(roles.names_of(truth.records, answers))
                raise Unsettled(cause.format(field=field), "release", names)
            return sorted(place for place in places if place != truth.id_place)
        if self.released_name:
            usual = [
                place
                for place in truth.other_places
                if self.released_name.fullmatch(truth.records.heading(place))
            ]
            if len(usual) > 1:
                return usual
        if len(truth.other_places) > 1:
            names = roles.names_of(truth.records, truth.other_places)
            cause = _("Name the fields that teams get with the option release. The choices are: {fields}.")
            raise Unsettled(cause.format(fields=roles.spell(names)), "release", names)
        return truth.other_places

    def _fitting(self, records: Records) -> Roles:
        """A number describes the truth's columns, and a file of an id and an answer has other ones."""

        def fits(name: str) -> bool:
            if name.isdecimal() and (records.header or len(records.columns) <= 2):
                return False
            return bool(roles.find(records, name))

        answer = self.roles.answer if all(map(fits, self.roles.answer)) else ()
        return Roles(self.roles.id if fits(self.roles.id) else "", answer)


def _has_separator(text: str, separator: str) -> bool:
    lines = [line for line in text[:10_000].split("\n") if line.strip()]
    return separator == NO_SEPARATOR or 2 * sum(separator in line for line in lines) > len(lines)


def _others(records: Records, taken: Sequence[int | None]) -> list[int]:
    """The remaining fields. Beside an id, an unnamed first column is only a count of the rows."""
    has_index = records.header is not None and UNNAMED.fullmatch(records.header[0]) is not None
    return [place for place in records.places if place not in taken and not (has_index and place == 0)]


def _id_place(records: Records, named: str, taken: list[int], may_guess: bool = True) -> int | None:
    last = records.places[-1]
    # A truth without ids gains them when it is handed out, and the same options must read it then.
    if records.heading(last) == "id" and is_new_id(records.columns[last][0]):
        return last
    if named:
        return next(iter(roles.require(records, "id", [named])), None)
    free = [place for place in records.places if place not in taken]
    by_name = [place for place in free if ID_NAME.fullmatch(records.heading(place))]
    exact = [place for place in by_name if records.heading(place).lower() == "id"]
    if exact:
        return exact[0]
    if not may_guess:
        return None
    if len(by_name) > 1:
        return max(by_name, key=lambda place: len(set(records.texts(place))))
    if by_name:
        return by_name[0]
    if 0 not in free or len(records.columns) == 1 or TEXT_NAME.fullmatch(records.heading(0)):
        return None
    is_index = records.header is not None and UNNAMED.fullmatch(records.header[0])
    return 0 if is_index or _looks_like_ids(records) else None


def _looks_like_ids(records: Records) -> bool:
    """Short and nearly all different. A repeated one is then refused, not taken for a sign of no ids."""
    values = [as_text(value) for value in records.columns[0][:SAMPLE]]
    is_short = all(len(value) <= 100 and " " not in value for value in values)
    is_code = all(value.isascii() or any(map(str.isdigit, value)) for value in values)
    return is_short and is_code and len(set(values)) > 0.7 * len(values)


def _likely_answers(records: Records, places: list[int]) -> list[int]:
    """Of a text and one other field, the other is the answer."""
    if len(places) != 2:
        return places
    return [place for place in places if not _is_text(records, place)] or places


def _is_text(records: Records, place: int) -> bool:
    if TEXT_NAME.fullmatch(records.heading(place)):
        return True
    values = [as_text(value) for value in records.columns[place][:SAMPLE]]
    is_prose = 2 * sum(" " in value or not value.isascii() for value in values) > len(values)
    return is_prose and len(set(values)) > 0.8 * len(values)


def unclear_answers(records: Records, candidates: list[int], is_truth: bool) -> Refusal:
    line = records.lines[0] - bool(records.header and not records.is_json)
    if not candidates:
        return Refusal(_("The file has no field for the answers beside its ids."), line=line)
    if cause := nested_records(records, candidates):
        advice = _("If those are the answers, name the field with the option answer.") if is_truth else ""
        return Refusal(paragraph(cause, advice), line=line)
    names = roles.names_of(records, candidates)
    cause = _("It is unclear which column holds the answers: {names}.").format(names=roles.spell(names))
    if is_truth:
        return Unsettled(paragraph(cause, _("Name one with the option answer.")), "answer", names, line=line)
    return Refusal(paragraph(cause, _("Keep only the ids and the answers.")), line=line)


def nested_records(records: Records, places: list[int]) -> str:
    """A sentence that names the field in which the items seem to lie, if there is one."""
    for place in places:
        first = records.columns[place][0]
        if isinstance(first, list) and first and isinstance(first[0], dict) and len(first[0]) > 1:
            cause = _("The field {field} holds records of its own. Give one record for each item.")
            return cause.format(field=quote(records.name(place)))
    return ""


def _checked(items: Items) -> Items:
    if items.ids is not None and items.records.may_have_blanks and "" in items.ids:
        line = items.records.lines[items.ids.index("")]
        raise Refusal(_("This row has no id. If it is a title or a note, delete it."), line=line)
    return items
