"""A run's errors as they are stored, and as a page reads them.

The first list has every row with a mistake, worst first. Each kind of mistake has a list of places in that one.
"""

from collections import defaultdict
from typing import Any, NamedTuple

from scoring.analysis import frequent_mistakes
from scoring.tasks.reviews.base import Line, Piece, Review
from submissions.domain.results.analyses import blocks
from submissions.models import Analysis

MOST_FREQUENT = 12
ALL_KINDS = 0  # The number of the first list.
NO_ERRORS: list[dict[str, Any]] = [{"kind": "", "count": 0, "frequent": []}]


class QuotedRow(NamedTuple):
    number: int  # From 1.
    lines: list[Line]


def write(analysis: Analysis, review: Review, worst_first: list[int]) -> list[dict[str, Any]]:
    """Store the lists, and return a summary of each."""

    def summary(kind: str, count: int) -> dict[str, Any]:
        return {"kind": kind, "count": count, "frequent": frequent_mistakes(review, MOST_FREQUENT, kind)}

    quoted = (QuotedRow(row + 1, review.show(row) if review.show else []) for row in worst_first)
    blocks.write(analysis, ALL_KINDS, quoted)
    summaries = [summary("", len(worst_first))]

    rows_by_kind = defaultdict(set)
    for mistake in review.mistakes:
        rows_by_kind[mistake.kind].add(mistake.row)
    for kind in review.kinds:
        if rows := rows_by_kind[kind]:
            places = (place for place, row in enumerate(worst_first) if row in rows)
            blocks.write(analysis, len(summaries), places)
            summaries.append(summary(kind, len(rows)))
    return summaries


class ErrorBrowser:
    """The rows with mistakes, perhaps of one kind. A slice of it loads only the blocks that it needs."""

    def __init__(self, analysis: Analysis | None, kind: str) -> None:
        summaries = blocks.unpack(analysis.content) if analysis else NO_ERRORS
        listed_kinds = [summary["kind"] for summary in summaries]
        self.kinds = listed_kinds[1:]
        self.kind = kind if kind in self.kinds else ""
        self._analysis = analysis
        self._listing = listed_kinds.index(self.kind)
        self._count: int = summaries[self._listing]["count"]
        self.frequent = [tuple(mistake) for mistake in summaries[self._listing]["frequent"]]

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, part: slice) -> list[QuotedRow]:
        places = list(range(self._count)[part])
        if self._analysis is None:
            return []
        if self._listing != ALL_KINDS:
            places = blocks.read(self._analysis, self._listing, places)
        return [
            QuotedRow(number, [_line(*line) for line in lines])
            for number, lines in blocks.read(self._analysis, ALL_KINDS, places)
        ]


def _line(label: str, pieces: list[list[Any]]) -> Line:
    return Line(label, [Piece(*piece) for piece in pieces])
