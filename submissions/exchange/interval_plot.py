"""The layout of a table's scores with their intervals. The page, the SVG and the TikZ figure are templates over it."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext, pgettext

from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.exchange.scale import Mark, Scale
from submissions.models.teams.entry import track_name


class LabelledBar(NamedTuple):
    label: str
    y: int
    at: str
    low: str
    high: str


class IntervalPlot:
    """A bar for each of the rows, then for the baseline and the topline, which are also lines through the plot."""

    def __init__(
        self,
        standings: Standings,
        rows: list[TableRow],
        row_height: int = 1,
        longest_label: int | None = None,
    ) -> None:
        key = standings.edition.ranking.key
        plotted = rows + standings.references
        self.scale = Scale(_values(plotted, key))
        self.bottom = (len(plotted) + 1) * row_height

        self.bars: list[tuple[TableRow, LabelledBar]] = []
        for number, row in enumerate(plotted, 1):
            label = _label(row, standings.filters.all_tracks)
            if longest_label and len(label) > longest_label:
                label = f"{label[: longest_label - 1]}…"
            bar = self.scale.bar(row.metrics[key], row.intervals.get(key))
            self.bars.append((row, LabelledBar(label, number * row_height, *bar)))

        self.marks = [Mark(row.name, bar.at) for row, bar in self.bars[len(rows) :] if bar.at]


def _values(rows: list[TableRow], key: str) -> Iterator[float | None]:
    for row in rows:
        yield row.metrics[key]
        yield from row.intervals.get(key, ())


def _label(row: TableRow, names_track: bool) -> str:
    if not row.team:
        return gettext(row.name).capitalize()
    if row.would_rank:
        return f"{row.name}, {pgettext('round', 'Post').lower()}"
    if names_track and row.track:
        return f"{row.name}, {track_name(row.track)}"
    return row.name
