"""Reads a token a line into a table, whatever the number of its columns."""

from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from scoring import limits
from scoring.formats.lines import chunks, too_long
from scoring.formats.tokens.table import DOCUMENT_MARK, Column, Table
from scoring.formats.tokens.tag_shapes import PREFIXED, is_entity_tag
from scoring.messages import gettext as _
from scoring.messages import ngettext, paragraph
from scoring.refusal import Refusal, quote

SAMPLE_CHARACTERS = 20_000
MOST_COLUMNS = 100


@dataclass(frozen=True)
class Shape:
    """How a file's lines part into cells."""

    width: int
    is_tabbed: bool  # A cell may then hold spaces.
    has_empty_cells: bool  # Every tab counts.

    @classmethod
    def of(cls, text: str, header: list[str] | None, separator: str) -> "Shape":
        sample = text.lstrip("\r\n")[: SAMPLE_CHARACTERS + 1].split("\n")
        if len(text) > SAMPLE_CHARACTERS and len(sample) > 1:
            sample.pop()  # It may be cut.
        lines = [line for line in sample if line.strip() and not line.lstrip().startswith(DOCUMENT_MARK)]
        with_tabs = [line for line in lines if "\t" in line.rstrip()]
        is_tabbed = separator != " " and 2 * len(with_tabs) > len(lines)
        if is_tabbed and not (separator or header):
            is_tabbed = not all(map(_ends_in_spaced_columns, with_tabs))
        tabs = [line.count("\t") for line in lines]
        if is_tabbed and tabs.count(usual := _commonest(tabs)) >= 0.9 * len(lines):
            return cls(usual + 1, True, True)
        loose = cls(0, is_tabbed, False)
        return cls(_commonest(len(loose.cells(line)) for line in lines), is_tabbed, False)

    def cells(self, line: str) -> list[str]:
        if self.has_empty_cells and len(cells := line.split("\t")) == self.width:
            return cells
        token, tab, rest = line.strip().partition("\t")
        if not tab:
            cells = line.split()
        elif self.is_tabbed:
            cells = [token, *filter(str.strip, rest.split("\t"))]
        else:
            cells = [token, *rest.split()]
        if len(cells) + 1 == self.width and line[0].isspace():
            return [" ", *cells]  # A space token.
        return cells


def read(text: str, header: list[str] | None, separator: str, *, may_be_ragged: bool) -> Table:
    """A row with more cells than the others gives its last cell to the last column."""
    shape = Shape.of(text, header, separator)
    width = shape.width
    if width > MOST_COLUMNS:
        raise Refusal(_("This row has more cells than the limit of {limit:,}.").format(limit=MOST_COLUMNS))
    columns = [Column() for _place in range(width)]
    lines = array("i")
    marks = []
    long_lines = array("i")
    number = 0
    for chunk in chunks(text):
        cells: list[str] = []
        for line in chunk.split("\n"):
            number += 1
            if not line or line.isspace():
                continue
            if len(line) > limits.LINE_CHARACTERS:
                raise too_long(number)
            if DOCUMENT_MARK in line and DOCUMENT_MARK in line.split()[:2]:
                marks.append(number)
                continue
            row = shape.cells(line)
            if len(row) < width:
                raise missing_column(line, len(row), width, number)
            if len(row) > width:
                long_lines.append(number)
                del row[width - 1 : -1]
            cells += row
            lines.append(number)
        for place, column in enumerate(columns):
            column.extend(cells[place::width])
    if len(long_lines) > 0.1 * len(lines) and not may_be_ragged:
        cause = _("This line has more columns than the {usual} of the first lines. Give every line the same.")
        raise Refusal(cause.format(usual=width), line=long_lines[0])

    filled = [column.trimmed() for column in columns]
    while len(filled) > 2 and filled[-1].names == [""]:
        filled.pop()
    names = header and (header + [""] * width)[: len(filled)]
    openers = np.flatnonzero(np.diff(lines, prepend=-1) > 1)
    layout = f"A token a line, {'with' if header else 'without'} a header"
    return Table(layout, names, filled, np.asarray(lines), openers, marks)


def missing_column(line: str, width: int, usual: int, number: int) -> Refusal:
    token = quote(line.split()[0])
    if usual == 1:
        cause = _("No line has a tag; the first is {token}. Is this the input itself?").format(token=token)
    elif usual == 2:
        cause = _("{token} has no tag.").format(token=token)
    else:
        cause = ngettext(
            "{token} has {count:,} column where most lines have {usual}.",
            "{token} has {count:,} columns where most lines have {usual}.",
            width,
        ).format(token=token, count=width, usual=usual)
    advice = _("Each line needs a token, then a tab or a space, then a tag.")
    return Refusal(paragraph(cause, advice), line=number)


def _ends_in_spaced_columns(line: str) -> bool:
    """As in "EU<tab>NNP B-ORG", and not in "Blue<tab>B-creative work"."""
    fields = line.rstrip().rpartition("\t")[2].split()
    return len(fields) > 1 and (is_entity_tag(fields[-1]) or not PREFIXED.fullmatch(fields[0]))


def _commonest(numbers: Iterable[int]) -> int:
    times = Counter(numbers)
    return max(times, key=lambda number: (times[number], number), default=1)
