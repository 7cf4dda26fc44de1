"""Tells plain text from files with fields. Prose has commas and numbers, so a table needs firm evidence."""

import csv
import io
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice

from scoring.formats import json_values
from scoring.formats import lines as line_format
from scoring.formats import records as record_format
from scoring.formats.markup import wmt
from scoring.formats.records import Records, json_records
from scoring.formats.records.roles import Roles
from scoring.messages import gettext as _
from scoring.refusal import Refusal
from scoring.tasks.segments import headers, names, utterances
from scoring.tasks.segments.headers import SAMPLE_LINES

RARE_IN_PROSE = ("\t", "|||", "||")
USUAL_IN_PROSE = (",", ";", "|")
SAMPLE_CHARACTERS = 50_000
FEWEST_QUOTED = 5  # Fewer lines of plain text may be speech that looks like quoted cells.
ID = re.compile(r"(?!-?\d*\.\d+\Z)(?=\D*\d)[\w.:/#@+=-]{1,100}", re.ASCII)  # It has a digit, and is no score.
DECODER_LOG = re.compile(r"^[HD]-\d+\t.*", re.MULTILINE)  # fairseq's.
PRINTED_VALUE = re.compile(r"""\[['"].*['"]\]|b['"].*['"]""")
FILLED_LINE = re.compile(r"^[^\S\n]*+\S.*+", re.MULTILINE)
QUOTED_LINES = re.compile(rf'(?:".*+\n){{{FEWEST_QUOTED}}}')
CSV_CELL = r'(?:"(?:[^"]++|"")*+"\r?|[^",\n]*+)'
ONE_COLUMN = re.compile(rf"{CSV_CELL}(?:\n{CSV_CELL})*+")
SURELY_JSON = re.compile(r'\s*+(?:\{|\[\s*+[{\["])')


def of_truth(text: str, roles: Roles) -> Records | None:
    """None for plain text. An option that names fields shows that there are some."""
    if roles.is_plain:
        return None
    if roles.separator:
        return _table(text, roles.separator, roles)
    records = recognise(text, roles)
    if records is None and roles.answer not in ((), ("1",)):
        return record_format.read(text, "", roles.names)
    if records is None and roles.knows_utterances:
        utterances.refuse_numbered_lines(_first_lines(text))
    return records


def recognise(
    text: str, roles: Roles, ids: Collection[str] = (), lines: Sequence[str] = ()
) -> Records | None:
    """None for plain text. `ids` are those that a run's lines may open with. `lines` save splitting it again."""
    if roles.is_plain:
        return None
    if wmt.recognises(text):
        return wmt.read(text)
    if json_records.recognises(text):
        return _json(text)
    _refuse_decoder_log(text[:SAMPLE_CHARACTERS])
    top = list(islice(filter(str.strip, lines), SAMPLE_LINES)) or _first_lines(text)
    _refuse_printed_values(top)
    separator = _separator(text, top, roles, ids)
    if not separator:
        spoken = utterances.recognise(text, top) if roles.knows_utterances else None
        return spoken or _quoted_texts(text)
    records = _table(text, separator, roles)
    return records if len(records.columns) > 1 else None  # As when every line ends in a tab.


def _first_lines(text: str) -> list[str]:
    return [line[0] for line in islice(FILLED_LINE.finditer(text), SAMPLE_LINES)]


def _json(text: str) -> Records | None:
    try:
        return json_records.read(text)
    except Refusal:
        if SURELY_JSON.match(text):
            raise
        return None  # As in "[1, 2] are the sources."


def _quoted_texts(text: str) -> Records | None:
    """One column that a program wrote, whose quotation marks and escapes are no part of the texts."""
    may_be_quoted = '"' in text and (QUOTED_LINES.match(text) or ONE_COLUMN.fullmatch(text))
    if not may_be_quoted or text.count('\n"') < FEWEST_QUOTED:
        return None
    lines = line_format.without_blank_end(line_format.split(text))
    if all(line.startswith('"') for line in lines):
        with suppress(Refusal):
            numbers, strings = json_values.read_every_line(text)
            return Records(None, [strings], numbers, None)
    with suppress(csv.Error):
        rows = list(csv.reader(f"{line}\n" for line in lines))
        written = io.StringIO()
        csv.writer(written, lineterminator="\n").writerows(rows)
        # Prose has commas outside quotation marks, and quotation marks where CSV needs none.
        if max(map(len, rows)) == 1 and written.getvalue() == "\n".join([*lines, ""]):
            texts = ["".join(row) for row in rows]
            first = int(names.is_known(texts[0]) or texts[0] == "0")  # Unnamed, pandas calls it 0.
            return Records(texts[:first] or None, [texts[first:]], range(first + 1, len(texts) + 1), ",")
    return None


def _refuse_decoder_log(sample: str) -> None:
    if "\t" in sample and (found := DECODER_LOG.search(sample)):
        cause = _(
            "The file is a decoder's log: this line has {count} fields, such as an id and a score. "
            "Send the texts alone, one a line, in the order of the input."
        )
        fields = found[0].count("\t") + 1
        raise Refusal(cause.format(count=fields), line=line_format.line_at(sample, found.start()))


def _refuse_printed_values(lines: list[str]) -> None:
    if len(lines) > 1 and all(PRINTED_VALUE.fullmatch(line.strip()) for line in lines):
        cause = _(
            "Each line is a list or bytes as Python prints them. Write the texts themselves, one a line."
        )
        raise Refusal(cause, line=1)


def _separator(text: str, lines: list[str], roles: Roles, ids: Collection[str]) -> str | None:
    named = [roles.separator] if roles.separator else []
    for separator in ("\t", *USUAL_IN_PROSE):
        if separator in text and headers.find(lines, separator, roles):
            return separator
    for separator in (*named, *RARE_IN_PROSE):
        is_rare = separator not in (*USUAL_IN_PROSE, " ")
        if is_rare and separator[0] in text and _parts_nearly_all(lines, separator):
            return separator
    for separator in (*named, *USUAL_IN_PROSE):
        if _opens_with_ids(lines, separator, 1 if separator in named else 3):
            return separator
    for separator in (" ", *USUAL_IN_PROSE) if ids else ():
        openings = {line.partition(separator)[0].strip() for line in lines}
        has_texts = any(separator in line for line in lines)
        if has_texts and len(openings) == len(lines) > 1 and openings <= set(ids):
            return separator
    if roles.separator != " ":
        return None
    # A named space shows that there are ids, even if some have no text or are not the input's.
    openings = {line.split()[0] for line in lines}
    is_spaced = any(" " in line.strip() for line in lines)
    return " " if is_spaced and len(openings) == len(lines) and all(map(ID.fullmatch, openings)) else None


def _parts_nearly_all(lines: list[str], separator: str) -> bool:
    """A row with no text may be its id alone. Rows with ids may have titles above them."""
    rows = [line for line in lines if separator in line]
    if not rows:
        return False
    if 2 * len(rows) > len(lines) and _opens_with_ids(rows, separator, min(2, len(lines))):
        return True
    bare_ids = sum(bool(ID.fullmatch(line.strip())) for line in lines if separator not in line)
    return len(rows) > max(1, bare_ids) and len(rows) + bare_ids >= 0.9 * len(lines)


def _opens_with_ids(lines: list[str], separator: str, fewest: int) -> bool:
    """Unlike "1,000 came" and "1999, he said", a table has text right after the separator."""
    if (
        not lines
        or separator not in lines[0]
        or not ID.fullmatch(lines[0].partition(separator)[0].strip('"'))
    ):
        return False
    parts = [line.partition(separator) for line in lines]
    ids = {id for id, found, _rest in parts if found and ID.fullmatch(id.strip('"'))}
    if not len(ids) == len(lines) >= fewest:
        return False
    return separator != "," or 2 * sum(bool(re.match(r"[\d ]", rest)) for *_id, rest in parts) < len(lines)


def _table(text: str, separator: str, roles: Roles) -> Records:
    if separator == " ":
        return _ids_and_texts(text)
    top = _first_lines(text)
    headings = (
        headers.find(top, separator, roles) if len(separator) == 1 else headers.find_known(top, separator)
    )
    return record_format.read(text, separator, [*roles.names, *headings])


def _ids_and_texts(text: str) -> Records:
    """Only the first space parts fields, as in Kaldi's transcripts."""
    numbered = [(number, line) for number, line in enumerate(line_format.split(text), 1) if line.strip()]
    if not numbered:
        raise Refusal(_("The file has no text."))
    rows = [line.strip().partition(" ") for _number, line in numbered]
    columns = [[row[0] for row in rows], utterances.unquoted([row[2].strip() for row in rows])]
    return Records(None, columns, [number for number, _line in numbered], " ")
