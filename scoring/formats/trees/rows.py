"""The rows and cells of a CoNLL-U file, found in its bytes without a loop over them."""

import re
from dataclasses import dataclass

import numpy as np

from scoring import limits
from scoring.arrays import Ints, bounds_of
from scoring.formats import conllu
from scoring.formats.fields import LINE_FEED
from scoring.formats.lines import line_at, too_long
from scoring.formats.records.cells import PADDING, Cells

TAB = 9
COLUMNS = len(conllu.NAMES)
MOST_TABS = 100  # Spreadsheets pad rows with a few. Far more would only fill the memory.
CROWDED_LINE = re.compile(rf"^(?:[^\t\n]*+\t){{{MOST_TABS}}}.*", re.M)


@dataclass(frozen=True)
class Rows:
    """The lines that are neither comments nor blank."""

    data: bytes
    edges: Ints  # Where each tab and line end lies, after a first entry for the start of the file.
    firsts: Ints  # For each row, the edge before it.
    lines: Ints
    blocks: Ints  # How many blank lines come before each row.
    comments: Cells
    comment_lines: Ints

    def column(self, name: str, rows: Ints | slice = slice(None)) -> Cells:
        before = self.firsts[rows] + conllu.NAMES.index(name)
        starts = self.edges[before] + 1
        return Cells(self.data, starts, self.edges[before + 1] - starts)


def read(text: str) -> Rows:
    data = b"\n" + (text.replace("\r\n", "\n") if "\r" in text else text).encode() + b"\n" + PADDING
    codes = np.frombuffer(data, dtype=np.uint8)
    is_edge = codes - np.uint8(TAB) <= LINE_FEED - TAB
    if np.count_nonzero(is_edge) > MOST_TABS * np.count_nonzero(codes == LINE_FEED):
        _refuse_crowded_line(text)
    edges = np.flatnonzero(is_edge)
    line_edges = np.flatnonzero(codes[edges] == LINE_FEED)
    line_ends = edges[line_edges]
    lines = Cells(data, line_ends[:-1] + 1, np.diff(line_ends) - 1)
    widths = np.diff(line_edges)
    openings = codes[lines.starts]
    is_comment = openings == ord("#")
    is_blank = lines.lengths == 0

    is_odd = ~(is_comment | is_blank) & ((widths != COLUMNS) | (openings <= ord(" ")))
    for line in np.flatnonzero(is_odd).tolist():
        filled = lines.text(line).rstrip()
        width = filled.count("\t") + 1
        if not filled:
            is_blank[line] = True
        elif width > COLUMNS or widths[line] < COLUMNS:
            raise conllu.wrong_width(width, line + 1)

    rows = np.flatnonzero(~(is_comment | is_blank))
    if len(long_rows := rows[lines.lengths[rows] > limits.LINE_CHARACTERS]):
        raise too_long(int(long_rows[0]) + 1)
    comments = np.flatnonzero(is_comment)
    return Rows(
        data,
        edges,
        line_edges[rows],
        rows + 1,
        bounds_of(is_blank)[rows],
        lines.taken(comments),
        comments + 1,
    )


def _refuse_crowded_line(text: str) -> None:
    if crowded := CROWDED_LINE.search(text):
        raise conllu.wrong_width(crowded[0].count("\t") + 1, line_at(text, crowded.start()))
