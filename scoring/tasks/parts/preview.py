"""How a file of tokens is read, for its organizer to see."""

from contextlib import suppress
from itertools import islice

from scoring.formats import columns, conllu, slashed, span_lines
from scoring.formats.document import Document
from scoring.formats.records.table import as_text
from scoring.formats.tagged import Layout, Reader
from scoring.formats.text import Text
from scoring.formats.tokens import lists
from scoring.formats.tokens.choice import Choice, Wanted
from scoring.formats.tokens.table import Table
from scoring.reading import Field, Reading
from scoring.refusal import Refusal, Unsettled, naming

ROWS = 8
TOKEN = Field("1", ["text", "release"])


def reading(truth: Text, reader: Reader) -> Reading:
    with naming(truth.name):
        text = truth.content
        layout = reader.layout(text)
        try:
            return _of_layout(layout, truth, reader)
        except Refusal:
            # The reader's refusal tells whether an option would settle it.
            try:
                reader(text)
            except Unsettled as doubt:
                return Reading.of_lines(text, layout.value, [doubt.option])
            raise


def _of_layout(layout: Layout, truth: Text, reader: Reader) -> Reading:
    text, roles = truth.content, reader.roles
    match layout:
        case Layout.COLUMNS if not roles.is_plain:
            table = columns.table(text, roles)
            return _of_table(Choice(table, reader.wanted, roles), ["id", "text", "answer", "separator"])
        case Layout.LISTS:
            return _of_table(Choice(lists.read(text, roles), reader.wanted, roles), ["text", "answer"])
        case Layout.CONLLU:
            options = ["text"] if reader.wanted is Wanted.WORDS else ["text", "answer"]
            return _of_table(conllu.choice(text, reader.wanted, roles), options)
        case Layout.SPANS:
            return _of_spans(text, reader)
        case Layout.SEGMENTED | Layout.SIGNED:
            return Reading.of_lines(text, layout.value, ["separator"])
        case Layout.XML:
            return _of_xml(reader.truth(truth), reader.wanted)
        case Layout.INLINE:
            document = slashed.read(text, slashed.sign_of(text, roles) or "/", is_plain=roles.is_plain)
        case _:
            document = reader.truth(truth)
    assert document.tags
    tags = [document.tags.names[number] for number in document.tags.ids[:ROWS].tolist()]
    rows = list(zip(document.tokens(), tags, strict=False))
    tag_field = Field("2", [] if reader.wanted is Wanted.WORDS else ["answer"])
    return Reading.of_rows(layout.value, [TOKEN, tag_field], rows, ["separator"])


def _of_table(choice: Choice, options: list[str]) -> Reading:
    table: Table = choice.table
    places: dict[str, list[int | None]] = {}
    if len(table):
        with suppress(Unsettled):
            places["id"] = list(choice.ids)
        with suppress(Unsettled):
            places["text"] = places["release"] = [choice.text]
        with suppress(Unsettled):
            places["answer"] = [choice.scored]
    fields = [
        Field(table.top.name(place), [role for role in places if place in places[role]])
        for place in table.top.places
    ]
    rows = list(islice(zip(*table.top.columns, strict=True), ROWS))
    return Reading.of_rows(table.layout, fields, rows, options)


def _of_spans(text: str, reader: Reader) -> Reading:
    records = [record for _line, record in islice(span_lines.records(text), ROWS) if isinstance(record, dict)]
    names = list(records[0]) if records else []
    roles: dict[str, list[str]] = {}
    with suppress(Unsettled):
        roles[span_lines.text_field(names, reader.roles)] = ["text", "release"]
    with suppress(Unsettled):
        roles[span_lines.spans_field(names, reader.roles)] = ["answer"]
    fields = [Field(name, roles.get(name, [])) for name in names]
    rows = [[as_text(record.get(name)) for name in names] for record in records]
    return Reading.of_rows(Layout.SPANS.value, fields, rows, ["text", "answer"])


def _of_xml(document: Document, wanted: Wanted) -> Reading:
    bounds = document.offsets[: ROWS + 1].tolist()
    spans = [span for span in document.spans or [] if span.start < bounds[-1]]
    rows = [
        [word, " ".join(span.label for span in spans if span.start < end and start < span.end)]
        for word, start, end in zip(document.tokens(), bounds, bounds[1:], strict=False)
    ]
    fields = [Field("w", TOKEN.roles), Field("NAMEX", [] if wanted is Wanted.WORDS else ["answer"])]
    return Reading.of_rows(Layout.XML.value, fields, rows)
