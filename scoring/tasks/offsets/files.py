"""A test set of spans, and a run that is checked against its input."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from scoring.arrays import Ints
from scoring.formats import records as record_format
from scoring.formats.document import Span
from scoring.formats.records import Records, offsets, roles
from scoring.formats.records.items import Items
from scoring.formats.records.offsets import Marks
from scoring.formats.records.table import NO_SEPARATOR
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.reading import Reading
from scoring.refusal import Refusal, naming
from scoring.tasks.base import TestSet
from scoring.tasks.items import joining
from scoring.tasks.items.handout import SUFFIXES, Handout, Provided
from scoring.tasks.items.joining import Expected
from scoring.tasks.offsets import laid_out
from scoring.tasks.offsets.laid_out import Marked, Texts
from scoring.tasks.offsets.texts import TextItems, TextReader

BARE_LISTS = re.compile(r"\s*+(?:\[(?:\s*+\]|\s*+[\[({]|[\d, ]++\])[^\n]*+\s*+){2,}+\Z")


@dataclass(frozen=True)
class SpanInput:
    expected: Expected
    texts: Texts


def marks_of(items: Items) -> Marks:
    return offsets.read(items.records.columns[items.answer_places[0]], items.records.lines)


def read_corpus(corpus: Text, items: TextItems, texts: list[str] | None = None) -> tuple[Texts, Marked]:
    with naming(corpus.name):
        all_texts = Texts.of(texts or items.texts)
        return all_texts, laid_out.lay_out(marks_of(items.items), all_texts, items.items.records.lines)


def provided_texts(test_set: TestSet, reader: TextReader) -> list[str] | None:
    """Those of the organizers' input, in the truth's order. They are what teams count in."""
    if not test_set.input:
        return None
    truth = test_set.truth.parse_once(reader.truth)
    provided = test_set.input.parse_once(reader.input)
    with naming(test_set.input.name):
        expected = Expected(len(truth.items), truth.items.ids, by_position=True)
        every_text = provided.texts
        rows = joining.rows_for(provided.items, expected, [])
        texts = [every_text[row] for row in rows]
        if truth.text_place is not None and texts != truth.texts and _is_plainly_text(truth, reader):
            row = next(row for row, text, true in zip(rows, texts, truth.texts, strict=True) if text != true)
            cause = _("This text differs from the truth's, so the true offsets would not fit it.")
            raise Refusal(cause, line=provided.items.records.lines[row])
    return texts


def handout(test_set: TestSet, reader: TextReader, has_spans: Ints) -> Handout:
    """Teams always get the text, whatever the option release says."""
    truth = test_set.truth.parse_once(reader.truth)
    is_text_named = bool(reader.roles.text) and not reader.roles.text.isdecimal()
    item_reader = reader.of_texts
    provided = None
    if given := test_set.input:
        items = given.parse_once(reader.input)
        suffix = SUFFIXES.get(items.items.records.separator, ".csv")
        provided = Provided(given.name, items.items, lambda: given.content, suffix)
    elif reader.roles.release:
        with naming(test_set.truth.name):
            places = [*roles.require(truth.items.records, "release", reader.roles.release), truth.text_place]
        numbers = tuple(str(place + 1) for place in places if place is not None)
        item_reader = replace(item_reader, roles=replace(reader.roles, release=numbers))
    for_teams = truth.for_teams(is_text_named)
    return Handout(test_set.truth.name, for_teams, has_spans, item_reader, provided, test_set.earlier)


def reading(test_set: TestSet, reader: TextReader) -> Reading:
    places: dict[str, Sequence[int | None]] = {"id": [], "answer": [], "text": []}
    if not test_set.input:
        places["release"] = []
    try:
        truth = test_set.truth.parse_once(reader.truth)
    except Refusal:
        return Reading.of_records(test_set.truth.parse(reader.of_texts.records), places)
    places |= {"id": [truth.items.id_place], "answer": truth.items.answer_places, "text": [truth.text_place]}
    if not test_set.input:
        with suppress(Refusal):
            places["release"] = [*reader.of_texts.released_places(truth.items), truth.text_place]
    return Reading.of_records(truth.items.records, places)


def read_run(text: str, test_input: SpanInput, reader: TextReader, notices: list[str]) -> Marked:
    if BARE_LISTS.match(text):  # A list a line, whose commas part no fields.
        numbered = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        lines, cells = map(list, zip(*numbered, strict=True))
        run = Items(Records(["spans"], [cells], lines, NO_SEPARATOR), None, [0])
    else:
        run = reader.of_runs.other(text)
    rows = joining.rows_for(run, test_input.expected, notices)
    cells, lines = run.records.columns[run.answer_places[0]], list(run.records.lines)
    if rows != range(len(run)):
        cells, lines = [cells[row] for row in rows], [lines[row] for row in rows]
    return laid_out.lay_out(offsets.read(cells, lines), test_input.texts, lines)


def write_run(expected: Expected, spans: list[list[Span]]) -> str:
    cells = [[list(span if span.label else span[:2]) for span in of_item] for of_item in spans]
    if expected.ids is None:
        return record_format.write(Records(["spans"], [cells], separator=None))
    return record_format.write(Records(["id", "spans"], [expected.ids, cells], separator=None))


def _is_plainly_text(truth: TextItems, reader: TextReader) -> bool:
    """Beside an input, a truth's only other field may be anything, such as its annotator."""
    return bool(reader.roles.text) or truth.items.records.heading(truth.text_place or 0).casefold() == "text"
