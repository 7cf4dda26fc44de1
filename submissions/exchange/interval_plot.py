"""The layout of a table's scores with their intervals. The page, the SVG and the TikZ figure are templates over it."""

from typing import NamedTuple

from django.utils.translation import gettext

from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.exchange.scale import Mark, Scale

# A reference may widen the scale by this share of the runs' spread. One that is further off is marked at the edge.
REACH = 0.5


class LabelledBar(NamedTuple):
    label: str
    y: int
    at: str
    low: str
    high: str


class OffScale(NamedTuple):
    """A baseline or topline beyond one end of the scale."""

    row: TableRow
    label: str
    y: int
    is_left: bool
    figure: str


class IntervalPlot:
    """A bar for each of the rows, then for the baseline and the topline, which are also lines through the plot."""

    def __init__(
        self,
        standings: Standings,
        rows: list[TableRow],
        row_height: int = 1,
        longest_label: int | None = None,
    ) -> None:
        ranking = standings.edition.ranking
        key = ranking.key
        of_runs = _values(rows, key)
        near = [row for row in standings.references if _is_near(row.metrics[key], of_runs)]
        far = [row for row in standings.references if row not in near]
        self.scale = Scale(of_runs + _values(near, key))
        self.bottom = (len(rows) + len(standings.references) + 1) * row_height

        self.bars: list[tuple[TableRow, LabelledBar]] = []
        for number, row in enumerate(rows + near, 1):
            label = _label(standings, row)
            if longest_label and len(label) > longest_label:
                label = f"{label[: longest_label - 1]}…"
            bar = self.scale.bar(row.metrics[key], row.intervals.get(key))
            self.bars.append((row, LabelledBar(label, number * row_height, *bar)))
        self.marks = [Mark(row.name, bar.at) for row, bar in self.bars[len(rows) :] if bar.at]

        self.off_scale = []
        for number, row in enumerate(far, len(self.bars) + 1):
            value = row.metrics[key] or 0
            is_left = value < min(of_runs)
            label = _label(standings, row)
            self.off_scale.append(OffScale(row, label, number * row_height, is_left, ranking.format(value)))


def _values(rows: list[TableRow], key: str) -> list[float]:
    values = [value for row in rows for value in (row.metrics[key], *row.intervals.get(key, ()))]
    return [value for value in values if value is not None]


def _is_near(value: float | None, of_runs: list[float]) -> bool:
    """Runs that have no spread need no scale of their own."""
    lowest, highest = min(of_runs, default=0), max(of_runs, default=0)
    reach = (highest - lowest) * REACH
    return value is None or not reach or lowest - reach <= value <= highest + reach


def _label(standings: Standings, row: TableRow) -> str:
    return standings.name_of(row) if row.team else gettext(row.name).capitalize()
