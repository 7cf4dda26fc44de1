"""Finds the row of a file that stands for each item of the input."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from scoring.formats.records import Records
from scoring.formats.records.cells import Cells
from scoring.formats.records.items import ROW, UNNAMED, Items
from scoring.formats.records.new_ids import is_new_id
from scoring.messages import gettext as _
from scoring.messages import ngettext, paragraph
from scoring.refusal import Refusal, quote
from scoring.tasks.parts import spelling

SAMPLE = 100
SAVED_BY_NUMPY = re.compile(r"\d\.\d{18}e\+(?:0\d|1[0-4])")  # Larger numbers may have lost digits.
FRACTION = re.compile(r"-?\d+\.\d+(?:e[-+]\d+)?|-?\de[-+]\d+")


@dataclass(frozen=True)
class Expected:
    """The items that a run must answer."""

    count: int
    ids: list[str] | None
    by_position: bool = False  # Whether a run without ids will do.
    fields: Sequence[list[str]] = ()  # Without ids, a run that repeats these is joined by them.
    # A scorer knows the truth's ids, and works out the input's only for a run that does not have those.
    new_ids: Callable[[], list[str] | None] | None = None
    takes_index: bool = True  # Whether a count of the rows from 0 would be the input's ids.
    is_shuffled: Callable[[], bool] = bool  # For a scorer: whether teams get the items in another order.

    @classmethod
    def of_input(cls, items: Items) -> "Expected":
        if items.ids is None:
            places = [place for place in items.other_places if items.records.heading(place) != ROW]
            return cls(len(items), None, by_position=True, fields=list(map(items.records.texts, places)))
        refuse_repeats(items.ids, items.records.lines)
        return cls(len(items), items.ids, takes_index=counts_rows(items.ids))

    @cached_property
    def id_cells(self) -> Cells:
        return Cells.of(self.ids or [])

    def as_known_to(self, given_ids: Sequence[str]) -> "Expected":
        """The same items under their new ids, if those are the ones that a run has."""
        given_keys = set(filter(is_new_id, given_ids[:SAMPLE]))
        if self.new_ids and given_keys and given_keys.isdisjoint(self.ids or ()):
            return replace(self, ids=self.new_ids() or self.ids)
        return self


def rows_for(run: Items, expected: Expected, notices: list[str]) -> Sequence[int]:
    """Every item needs exactly one row."""
    if run.records.title_rows:
        notices.append(
            ngettext(
                "The title above the header, {count:,} row, was left out.",
                "The title above the header, {count:,} rows, was left out.",
                run.records.title_rows,
            ).format(count=run.records.title_rows)
        )
    expected = expected.as_known_to(run.ids or [])
    if run.ids is not None and expected.ids is not None:
        if not expected.takes_index:
            _refuse_index(run)
        return _by_id(_as_whole_numbers(run.ids), run.records, expected.ids, notices)
    if not expected.by_position:
        cause = _("The file has no ids. Each row needs a field named id, with its id from the input.")
        raise Refusal(cause, line=run.records.lines[0])
    if expected.is_shuffled():
        notices.append(
            _(
                "The run has no ids, so its rows were taken in the truth's order. "
                "A run that was made from the shuffled input needs that input's ids."
            )
        )
    return _by_position(run, expected)


def counts_rows(ids: Sequence[str]) -> bool:
    return all(map(str.__eq__, ids, map(str, range(len(ids)))))


def _as_whole_numbers(ids: list[str]) -> list[str]:
    """NumPy's savetxt writes the id 7 as 7.000000000000000000e+00."""
    if not all(SAVED_BY_NUMPY.fullmatch(id) and float(id).is_integer() for id in ids):
        return ids
    return [str(int(float(id))) for id in ids]


def _refuse_index(run: Items) -> None:
    """pandas writes its index into a column without a name, and such numbers can pass for ids."""
    is_unnamed = run.records.header is not None and UNNAMED.fullmatch(run.records.heading(run.id_place or 0))
    if is_unnamed and counts_rows(run.ids or []):
        cause = _(
            "The first column has no name and only counts the rows, as pandas' index does. "
            "Give each row its id from the input, in a column named id."
        )
        raise Refusal(cause, line=run.records.lines[0])


def _by_id(given: list[str], records: Records, expected: list[str], notices: list[str]) -> Sequence[int]:
    if given == expected:
        return range(len(expected))
    known = set(expected)
    ids = given if known.issuperset(given) else list(map(spelling.respeller(expected), given))
    # Any header will do, so one whose names are unfamiliar shows only here.
    first = int(records.header is None and ids[0] not in known and len(ids) == len(expected) + 1)
    lines = records.lines[first:]
    if ids is not given:
        _refuse_unknown(ids[first:], lines, known, expected[0])
    refuse_repeats(ids[first:], lines)
    row_of = dict(zip(ids, range(len(ids)), strict=True))
    if missing := len(expected) - len(lines):
        example = next(id for id in expected if id not in row_of)
        raise Refusal(
            ngettext(
                "The file lacks {count:,} id of the input's {total:,}, first {first}. "
                "It was probably cut short or filtered.",
                "The file lacks {count:,} ids of the input's {total:,}, first {first}. "
                "It was probably cut short or filtered.",
                missing,
            ).format(count=missing, total=len(expected), first=quote(example)),
            line=lines[-1],
        )
    if ids is not given and (respelled := sum(map(str.__ne__, given, ids))):
        notices.append(
            ngettext(
                "{count:,} id matched only without letter case or leading zeros.",
                "{count:,} ids matched only without letter case or leading zeros.",
                respelled,
            ).format(count=respelled)
        )
    return list(map(row_of.__getitem__, expected))


def _by_position(run: Items, expected: Expected) -> Sequence[int]:
    """A run that numbers its rows, or repeats the input's texts, may be in any order."""
    records = run.records
    first = int(len(run) == expected.count + 1 and _opens_with_header(run))
    if len(run) - first != expected.count:
        cause = ngettext(
            "The file has {count:,} row and the input has {expected:,}. "
            "The input has no ids, so each of its items needs one row, in order.",
            "The file has {count:,} rows and the input has {expected:,}. "
            "The input has no ids, so each of its items needs one row, in order.",
            len(run),
        )
        raise Refusal(cause.format(count=len(run), expected=expected.count), line=records.lines[-1])
    rows = range(first, len(run))
    # The input's own numbers count before an index, which may have been made after sorting.
    numbered = [records.texts(place) for place in run.other_places if records.heading(place) == ROW]
    if not numbered and (by_texts := _by_texts(run, expected, rows)):
        return by_texts
    for ids in map(_as_whole_numbers, [*numbered, run.ids or []]):
        for start in (0, 1):
            numbers = list(map(str, range(start, start + expected.count)))
            if set(ids[first:]) == set(numbers):
                return _by_id(ids, records, numbers, [])
    return rows


def _by_texts(run: Items, expected: Expected, rows: range) -> list[int]:
    """By the input's fields that the run repeats. It is empty if the run repeats none."""
    columns = [run.records.texts(place)[rows.start :] for place in run.other_places]
    by_content = {tuple(sorted(column)): column for column in columns}
    contents = (tuple(sorted(field)) for field in expected.fields) if columns else ()
    pairs = [
        (field if field in columns else by_content[content], field)
        for field, content in zip(expected.fields, contents, strict=False)
        if content in by_content
    ]
    if not pairs:
        return []
    given, wanted = (list(zip(*side, strict=True)) for side in zip(*pairs, strict=True))
    if given == wanted:
        return list(rows)
    tells_apart = len(set(wanted)) == len(set(zip(*expected.fields, strict=True)))
    if not tells_apart or sorted(given) != sorted(wanted):
        cause = _("The rows are in another order than the input's. Keep its order, or all its fields.")
        raise Refusal(cause, line=run.records.lines[0])
    rows_of: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for row, texts in zip(rows, given, strict=True):
        rows_of[texts].append(row)
    return [rows_of[texts].popleft() for texts in wanted]


def _opens_with_header(run: Items) -> bool:
    if run.records.header is not None or run.records.is_json or not run.answer_places:
        return False
    # pandas heads an unnamed column 0, and NumPy opens a header with #.
    is_heading = run.answers[0] == "0" or run.answers[0].startswith("# ")
    if is_heading and all(map(FRACTION.fullmatch, run.answers[1:])):
        return True
    return run.answers.count(run.answers[0]) == 1 and 2 * len(set(run.answers)) <= len(run) + 3


def _refuse_unknown(ids: list[str], lines: Sequence[int], known: set[str], example: str) -> None:
    for id, line in zip(ids, lines, strict=True):
        if id not in known:
            problem = _("The id {id} is not in the input.").format(id=quote(id))
            is_stray = len(set(ids) - known) <= 2 and not known.isdisjoint(ids)
            cause = _("Is this row a title or a total?") if is_stray else other_ids(example)
            raise Refusal(paragraph(problem, cause), line=line)


def other_ids(example: str) -> str:
    """Why a run has other ids than the input."""
    if is_new_id(example):
        return _(
            "The input has ids of its own, such as {id}. Make the run from the input that you download here."
        ).format(id=quote(example))
    return _("The file is probably for another corpus or round.")


def refuse_repeats(ids: list[str], lines: Sequence[int], advice: str = "") -> None:
    if len(set(ids)) == len(ids):
        return
    first_line: dict[str, int] = {}
    for id, line in zip(ids, lines, strict=True):
        if first_line.setdefault(id, line) != line:
            cause = _("The id {id} is repeated from line {line}. Each id needs one row.")
            raise Refusal(paragraph(cause.format(id=quote(id), line=first_line[id]), advice), line=line)
