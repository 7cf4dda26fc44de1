"""Judgements and runs. Each line of either gives a number to a query and a document."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from scoring import limits
from scoring.arrays import Floats, Ints
from scoring.formats import json_values, records
from scoring.formats.lines import line_at
from scoring.formats.records import Records, json_records
from scoring.formats.records.cells import PADDING, Cells, number_in
from scoring.messages import gettext as _
from scoring.messages import gettext_noop, ngettext, paragraph
from scoring.refusal import Refusal, quote

NAMES = (
    re.compile(r"(?:q|query|topic|question|tweet)(?:[ _-]?(?:id|no))?", re.I),
    re.compile(r"(?:d|p|doc|document|corpus|passage|vclaim)(?:[ _-]?(?:id|no))?", re.I),
    re.compile(r"score|sim|similarity|rel|relevance|grade|judge?ment|label", re.I),
)
USUAL_NAMES = ("query-id", "query_id", "query", "score", "relevance")
NESTED = re.compile(r'\s*+\{\s*+"[^"\n]*+"\s*+:\s*+\{')
POINTED = re.compile(r"[0-9]+\.0")
COMMENT = re.compile(r"^#(?:\s[^\n]*|$)", re.MULTILINE)
SAMPLE_CHARACTERS = 1000
SAMPLE_LINES = 5
CHUNK_BYTES = 2**18  # Their arrays fit in the processor's cache.
SPACE, LINE_FEED = 32, 10


class Layout(NamedTuple):
    places: Mapping[int, tuple[int, int, int]]  # Of query, document and number, by the number of columns.
    advice: str


JUDGEMENTS = Layout(
    {3: (0, 1, 2), 4: (0, 2, 3)},
    gettext_noop("Judgements have four: query, 0, document and grade. The 0 may be left out."),
)
RUN = Layout(
    {3: (0, 1, 2), 6: (0, 2, 4)},
    gettext_noop(
        "A run has six: query, Q0, document, rank, score and name. Query, document and score will do."
    ),
)


@dataclass(frozen=True)
class Pairs:
    query_numbers: Ints
    query_ids: list[str]  # By number, in order of appearance.
    documents: Cells
    values: Floats
    lines: Ints  # All 0 in nested JSON, where a message names no line.
    width: int
    heading: str  # Of the numbers, if the file has a header.


class _Columns(NamedTuple):
    cells: Sequence[Cells]  # Queries, documents and numbers.
    lines: Ints
    width: int
    heading: str


def read(text: str, layout: Layout) -> Pairs:
    columns = _spaced(text, layout) if _is_spaced(text) else _of_records(_records(text), layout)
    queries, documents, numbers = columns.cells
    for ids in (queries, documents):
        if ids.lengths.min() == 0 or ids.lengths.max() > limits.ID_BYTES:
            row = np.argmax((ids.lengths == 0) | (ids.lengths > limits.ID_BYTES))
            cause = _("Each line needs the ids of a query and a document, of at most {limit:,} bytes each.")
            raise Refusal(cause.format(limit=limits.ID_BYTES), line=int(columns.lines[row]))
    values = numbers.numbers()
    if np.isnan(values).any():
        row = np.isnan(values).argmax()
        cause = _("This line has {value} where a number belongs, such as 2 or 0.75.")
        raise Refusal(cause.format(value=quote(numbers.text(int(row)))), line=int(columns.lines[row]))
    whole_documents = _as_whole_numbers(documents)
    return Pairs(*queries.interned(), whole_documents, values, columns.lines, columns.width, columns.heading)


def _as_whole_numbers(ids: Cells) -> Cells:
    """pandas writes the id 7 as 7.0 when its row holds a score."""
    if not POINTED.fullmatch(ids.text(0)) or not all(map(POINTED.fullmatch, ids.texts())):
        return ids
    return Cells(ids.data, ids.starts, ids.lengths - len(".0"))


def _records(text: str) -> Records:
    """Tables with another separator, and JSON, also as {query: {document: number}}."""
    if not NESTED.match(text):
        return records.read(text, names=USUAL_NAMES)
    by_query = json_values.read(text)
    if not all(isinstance(numbers, dict) for numbers in by_query.values()) or not any(by_query.values()):
        raise Refusal(_("Each query needs an object from its documents' ids to numbers."))
    queries = [query for query, numbers in by_query.items() for _document in numbers]
    documents = [document for numbers in by_query.values() for document in numbers]
    values = [value for numbers in by_query.values() for value in numbers.values()]
    return Records(None, [queries, documents, values], [0] * len(queries), None)


def _is_spaced(text: str) -> bool:
    """Whether white space parts the fields and nothing else, as in nearly all such files."""
    sample = text[:SAMPLE_CHARACTERS].lstrip()
    if json_records.recognises(sample) or sample.startswith('"'):
        return False
    lines = _top_lines(_without_comments(sample))
    if 2 * sum(len(line.split()) < 3 or ", " in line or "; " in line for line in lines) > len(lines):
        return False
    return not ("\t" in sample and any(map(_has_space_in_cell, lines)))


def _without_comments(text: str) -> str:
    """Their lines stay, so that the line numbers are true."""
    return COMMENT.sub("", text) if "#" in text and (text[0] == "#" or "\n#" in text) else text


def _top_lines(sample: str) -> list[str]:
    return list(islice(filter(str.strip, sample.split("\n")), SAMPLE_LINES))


def _has_space_in_cell(line: str) -> bool:
    cells = line.strip().split("\t")
    return len(cells) in (3, 4, 6) and len(line.split()) > len(cells) and len(line.split()) not in (4, 6)


def _spaced(text: str, layout: Layout) -> _Columns:
    plain = _without_comments(text)
    start = len(plain) - len(plain.lstrip())
    filled = [line.split() for line in _top_lines(plain[start : start + SAMPLE_CHARACTERS])]
    if not filled:
        raise Refusal(_("The file has no rows of data."))
    widths = list(map(len, filled))
    width = max(widths, key=widths.count)
    header = filled[0] if _is_header(filled[0]) else None
    data = b"\n".join((b"", plain.encode(), PADDING))
    try:
        first_line = line_at(plain, start)
        places = _places(header, width, layout, first_line)
        starts, ends, lines = _fields(data, width, places, layout)
    except Refusal:
        if "\t" in text[:SAMPLE_CHARACTERS]:
            with suppress(Refusal):  # A later id may hold a space.
                return _of_records(records.read(text, "\t", USUAL_NAMES), layout)
        raise
    body = slice(int(header is not None), None)
    if not len(lines[body]):
        raise Refusal(_("The file has no rows of data."))
    lengths = np.subtract(ends, starts, out=ends)
    cells = [Cells(data, start[body], length[body]) for start, length in zip(starts, lengths, strict=True)]
    return _Columns(cells, lines[body], width, _heading(header, places[-1]))


def _fields(data: bytes, width: int, places: Sequence[int], layout: Layout) -> tuple[Ints, Ints, Ints]:
    """The starts and the ends of the wanted fields, by place, and each row's line. A line feed opens the data."""
    codes = np.frombuffer(data, np.uint8)
    last = len(data) - len(PADDING) - 1
    wanted = [2 * place for place in places] + [2 * place + 1 for place in places]
    bounds, lines = [], []
    start, first_line = 0, 1
    while start < last:
        end = data.find(b"\n", min(start + CHUNK_BYTES, last))
        chunk = codes[start : end + 1]
        is_solid = chunk > SPACE
        edges = np.flatnonzero(is_solid[1:] != is_solid[:-1])
        line_feeds = np.flatnonzero(chunk == LINE_FEED)
        filled = _filled_lines(edges, line_feeds, width, layout, first_line)
        bounds.append(edges.reshape(-1, 2 * width).T[wanted] + (start + 1))
        lines.append(filled + first_line)
        start, first_line = end, first_line + len(line_feeds) - 1
    joined = np.concatenate(bounds, axis=1)
    return joined[: len(places)], joined[len(places) :], np.concatenate(lines)


def _filled_lines(edges: Ints, line_feeds: Ints, width: int, layout: Layout, first_line: int) -> Ints:
    """An edge is the byte before a field, or the field's last."""
    firsts, lasts = edges[:: 2 * width], edges[2 * width - 1 :: 2 * width]
    rows = len(lasts)
    may_fit = len(firsts) == rows < len(line_feeds)
    if may_fit and (firsts >= line_feeds[:rows]).all() and (lasts < line_feeds[1 : rows + 1]).all():
        return np.arange(rows)  # Without blank lines between the rows, no search is needed.
    widths = np.diff(np.searchsorted(edges, line_feeds)) // 2
    filled = np.flatnonzero(widths)
    if len(uneven := filled[widths[filled] != width]):
        raise _wrong_width(int(widths[uneven[0]]), layout, first_line + int(uneven[0]))
    return filled


def _of_records(table: Records, layout: Layout) -> _Columns:
    if table.header and not table.is_json and not math.isnan(number_in(table.header[-1])):
        # The first row only looked like a header, because its ids are words.
        columns = [[first, *column] for first, column in zip(table.header, table.columns, strict=True)]
        table = Records(None, columns, [table.lines[0] - 1, *table.lines], table.separator)
    header = table.header
    if header is None and not table.is_json and _is_header([column[0] for column in table.columns]):
        header = [column[0] for column in table.columns]
    first = int(header is not table.header)
    if first == len(table):
        raise Refusal(_("The file has no rows of data."))
    places = _places(header, len(table.columns), layout, table.lines[0])
    cells = [Cells.of(table.texts(place)[first:]) for place in places]
    return _Columns(cells, np.array(table.lines[first:]), len(table.columns), _heading(header, places[-1]))


def _heading(header: Sequence[str] | None, place: int) -> str:
    return header[place] if header and place < len(header) else ""


def _is_header(cells: Sequence[str]) -> bool:
    has_no_number = all(math.isnan(number_in(cell)) for cell in cells)
    return has_no_number and any(pattern.fullmatch(cell) for pattern in NAMES for cell in cells)


def _places(header: Sequence[str] | None, width: int, layout: Layout, line: int) -> Sequence[int]:
    names = header if header and len(header) == width else []
    named = [[place for place, name in enumerate(names) if pattern.fullmatch(name)] for pattern in NAMES]
    if all(len(places) == 1 for places in named):
        return [places[0] for places in named]
    if width not in layout.places:
        raise _wrong_width(width, layout, line)
    return layout.places[width]


def _wrong_width(width: int, layout: Layout, line: int) -> Refusal:
    problem = ngettext("This line has {count:,} field.", "This line has {count:,} fields.", width)
    advice = _(layout.advice)
    if width in layout.places:
        advice = _("The other lines have another number, and all need the same.")
    return Refusal(paragraph(problem.format(count=width), advice), line=line)
