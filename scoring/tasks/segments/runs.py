"""A run in any layout, as one text for each segment of the input."""

from contextlib import suppress

from scoring.formats import lines as line_format
from scoring.formats import records as record_format
from scoring.formats.markup.wmt import Markup
from scoring.formats.records import Records
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote
from scoring.tasks.items import joining
from scoring.tasks.items.joining import Expected
from scoring.tasks.parts import line_alignment
from scoring.tasks.segments import fields, layouts, names
from scoring.tasks.segments.corpus import Reader
from scoring.tasks.segments.inputs import Source


def read(text: str, source: Source, reader: Reader, notices: list[str]) -> list[str]:
    run = _segments(text, source, reader, notices)
    if not reader.takes_input_as_run:
        line_alignment.refuse_copy(run, source)
    return run


def _segments(text: str, source: Source, reader: Reader, notices: list[str]) -> list[str]:
    lines = line_format.split(text)
    records = layouts.recognise(text, reader.roles, source.ids or (), lines)
    if records is None:
        if reader.roles.is_plain or not _has_one_heading(lines, source):
            return line_alignment.aligned(lines, _with_blank_end(source, lines, notices), notices)
        records = _one_column(text, lines, len(source))
    run = fields.of_run(records, reader.roles, reader.language, source, source.ids)
    _refuse_missing_segments(records, run.answer_places[0])
    expected = Expected(len(source), source.ids, by_position=True, fields=[source])
    is_texts_alone = len(records.columns) == 1 and not records.is_json
    rows = range(len(run)) if is_texts_alone else joining.rows_for(run, expected, notices)
    [texts] = fields.segments(records, run.answer_places[0], reader.line_break)
    return line_alignment.aligned([texts[row] for row in rows], source, notices)


def _with_blank_end(source: Source, lines: list[str], notices: list[str]) -> list[str]:
    """The source, and as many of the truth's blank last lines as the run has text for."""
    if not source.blank_end:
        return source
    length = len(line_format.without_blank_end(lines))
    if not len(source) < length <= len(source) + source.blank_end or sum(
        map(bool, map(str.strip, lines))
    ) == len(source):
        return source
    notices.append(
        _("The truth ends in blank lines. They were scored as segments, since the run has text there.")
    )
    return Source.numbered(length)


def _has_one_heading(lines: list[str], source: Source) -> bool:
    heading = lines[0].strip().strip('"') if lines else ""
    is_named = names.OUTPUT.fullmatch(heading) or names.REFERENCE.fullmatch(heading)
    return bool(is_named) and len(line_format.without_blank_end(lines)) > len(source)


def _one_column(text: str, lines: list[str], count: int) -> Records:
    """CSV quotes each text that has a comma. Otherwise only the heading is no plain text."""
    heading = lines[0].strip().strip('"')
    with suppress(Refusal):
        records = record_format.read(text, ",", [heading])
        if records.header == [heading] and len(records) == count:
            return records
    texts = line_format.without_blank_end(lines[1:], count)
    return Records([heading], [texts], range(2, len(texts) + 2))


def _refuse_missing_segments(records: Records, place: int) -> None:
    if isinstance(records, Markup) and None in records.columns[place]:
        row = records.columns[place].index(None)
        cause = _("The segment {id} has no output. Give it an empty seg element if there is none.")
        raise Refusal(cause.format(id=quote(records.columns[0][row], 100)), line=records.lines[row])
