"""A team-by-corpus table as its page shows it: its headings, its order, its cells and its pairs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.core.paginator import Paginator
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from rich.cells import cell_len

from scoring.tasks.base import Metric
from submissions.domain.common.ordering import natural
from submissions.domain.results.boards.overall import Column
from submissions.domain.results.boards.rows import Cell, Row
from submissions.domain.results.boards.tables import BoardTable
from submissions.models import Round
from submissions.templatetags.text import escaped_figure, heading_of
from submissions.web.public import matrix

MARKED = (
    '<span aria-hidden="true">{sign} </span><a href="{{}}">{{}}</a><span class="unseen"> ({meaning})</span>'
)

# In characters of a printed table. A wider one is turned sideways, or else printed as a block for each team.
WIDEST_UPRIGHT = 120
WIDEST_SIDEWAYS = 175
FIGURE_WIDTH = 8
TEAM_WIDTH = 20
OVERALL_WIDTH = 55  # From the place to the flags.


@dataclass(frozen=True)
class Heading:
    key: str  # What an address sorts by.
    header: str
    css: str
    value: Callable[[Row], Any]  # A row whose value is None comes last in either direction.
    meaning: str = ""
    below: str = ""
    highest_first: bool = False


class BoardLayout:
    """It has the names of `StandingsTable`, so that the two share their templates."""

    def __init__(self, table: BoardTable, sort: str) -> None:
        self._table = table
        self._headings = {heading.key: heading for heading in _headings(table)}
        usual_order = _first_order(self._headings.get("score"))
        self._order = sort if sort.removeprefix("-") in self._headings else usual_order
        self.is_by_score = self._order in ("rank", usual_order)
        self.is_sorted = not self.is_by_score
        self.sorted_column = self._headings.get(self._order.removeprefix("-"))
        self.rows = self._sorted()

    def paginate(self, per_page: int, number: str | None) -> None:
        self.paginator = Paginator(self.rows, per_page)
        self.page = self.paginator.get_page(number)

    def headings(self) -> Iterator[dict[str, str]]:
        """Each with the order that a click on it asks for, and with its direction if the table is sorted by it."""
        for key, heading in self._headings.items():
            clicks = {key: (f"-{key}", "ascending"), f"-{key}": (key, "descending")}
            next_order, direction = clicks.get(self._order, (_first_order(heading), ""))
            texts = {"label": heading.header, "meaning": heading.meaning, "below": heading.below}
            yield texts | {"css": heading.css, "next_order": next_order, "direction": direction}

    @cached_property
    def on_paper(self) -> str:
        corpora = [heading for heading in self._headings.values() if heading.css == "figure corpus"]
        width = TEAM_WIDTH + (OVERALL_WIDTH if self._table.board else 0)
        width += sum(
            1 + max(FIGURE_WIDTH, cell_len(column.header), cell_len(column.below)) for column in corpora
        )
        if width > WIDEST_SIDEWAYS:
            return "in-blocks"
        return "sideways" if width > WIDEST_UPRIGHT else ""

    def lines(self, rows: Iterable[Row]) -> list[tuple[Row, SafeString]]:
        """Each row with the HTML of its corpora's cells. A template's loop would be slow over 30 corpora."""
        runs_url = self._table.corpora[0].bakeoff.get_absolute_url() + "runs/"
        metrics = [column.edition.ranking for column in self._table.columns]
        best = format_html(MARKED, sign="★", meaning=gettext("the best"))
        near_best = format_html(MARKED, sign="☆", meaning=gettext("not separated from the best"))
        # A block has no row of headings, so each of its figures carries one.
        has_labels = self.on_paper == "in-blocks"
        labels = [
            format_html(' data-label="{}"', name) if has_labels else "" for name in self._table.short_names
        ]

        def pattern_and_values(cell: Cell | None, metric: Metric, label: str) -> tuple[str, list[str]]:
            figure = escaped_figure(metric.format(cell.score if cell else None))
            if cell is None or cell.number is None:
                return f'<td class="figure"{label}>{{}}</td>', [figure]
            values = [f"{runs_url}{cell.number}/", figure]
            if cell.is_best:
                return f'<td class="figure best"{label}>{best}</td>', values
            if cell.is_near_best:
                return f'<td class="figure"{label}>{near_best}</td>', values
            return f'<td class="figure"{label}><a href="{{}}">{{}}</a></td>', values

        def draw(row: Row) -> SafeString:
            patterns, values = zip(*map(pattern_and_values, row.cells, metrics, labels), strict=True)
            return format_html("".join(patterns), *(value for of_cell in values for value in of_cell))

        return [(row, draw(row)) for row in rows]

    def reference_lines(self) -> list[tuple[Row, SafeString]]:
        return self.lines(self._table.content.references)

    def rows_with_notes(self) -> list[Row]:
        return [row for row in self.rows if row.notes]

    def legend(self) -> list[tuple[str, str, Column, Round]]:
        table = self._table
        return list(zip(table.short_names, table.long_names, table.columns, table.rounds, strict=True))

    def pairs(self) -> list[tuple[Row, list[tuple[float, str] | None]]]:
        """For the best teams, each one's difference from each other one, with the verdict on it."""
        rows = self._table.ranked_rows[: matrix.MOST_RUNS]
        verdicts = self._table.content.verdicts
        if verdicts is None or len(rows) < 2:
            return []
        scores = [row.score or 0 for row in rows]

        def cell(first: int, second: int) -> tuple[float, str] | None:
            if first == second:
                return None
            return scores[first] - scores[second], matrix.verdict_on(verdicts, first, second)

        places = range(len(rows))
        return [(rows[first], [cell(first, second) for second in places]) for first in places]

    def _sorted(self) -> list[Row]:
        rows = self._table.content.rows
        if self.sorted_column is None:
            return rows
        value = self.sorted_column.value
        with_value = [row for row in rows if value(row) is not None]
        with_value.sort(key=value, reverse=self._order.startswith("-"))
        return with_value + [row for row in rows if value(row) is None]


def _first_order(heading: Heading | None) -> str:
    if heading is None:
        return ""
    return f"-{heading.key}" if heading.highest_first else heading.key


def _headings(table: BoardTable) -> list[Heading]:
    team = Heading("team", gettext("Team"), "team", lambda row: natural(row.name))
    corpora = [_corpus_heading(table, index, name) for index, name in enumerate(table.short_names)]
    metric = table.metric
    if metric is None:
        return [team, *corpora]
    rank = Heading("rank", gettext("Place"), "place", lambda row: row.rank)
    rank_range = Heading("rank_range", gettext("Could rank"), "rank", lambda row: row.rank_range)
    score = Heading(
        "score",
        heading_of(metric),
        "figure ranking",
        lambda row: row.score,
        meaning=gettext(metric.meaning),
        highest_first=not metric.lower_is_better,
    )
    interval = Heading(
        "interval",
        gettext("95%% interval") % (),  # The templates share this message, and double its per cent sign.
        "figure",
        lambda row: row.interval,
        highest_first=not metric.lower_is_better,
    )
    flags = Heading(
        "not_separated",
        gettext("Cannot be separated from"),
        "flags",
        lambda row: (row.not_separated_from_best, row.not_separated_from_above) if row.rank else None,
        highest_first=True,
    )
    return [rank, rank_range, team, score, interval, flags, *corpora]


def _corpus_heading(table: BoardTable, index: int, short_name: str) -> Heading:
    edition, weight = table.columns[index]
    metric = edition.ranking
    below = [] if table.shared_metric else [heading_of(metric)]
    if table.is_weighted:
        below.append(f"×{weight:.10g}")

    def score(row: Row) -> float | None:
        cell = row.cells[index]
        return cell.score if cell else None

    return Heading(
        str(edition.corpus),
        short_name,
        "figure corpus",
        score,
        meaning=edition.corpus.full_title,
        below=" ".join(below),
        highest_first=not metric.lower_is_better,
    )
