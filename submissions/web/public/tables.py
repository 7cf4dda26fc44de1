"""The standings as a django-tables2 table, with the columns that the task describes."""

from collections.abc import Callable
from typing import Any

import django_tables2 as tables
from django.utils.html import format_html, format_html_join

from scoring.stats.ranks import format_range
from scoring.tasks.base import Metric
from submissions.domain.standings import Row, Standings
from submissions.templatetags.text import chinese

LAST = float("inf")


class RowColumn(tables.Column):  # type: ignore[misc]
    """A column that is given by two functions of a row: what it shows, and what it sorts by."""

    def __init__(
        self,
        label: str,
        meaning: str,
        css: str,
        show: Callable[[Row], str],
        key: Callable[[Row], Any],
        **options: Any,
    ) -> None:
        super().__init__(label, empty_values=(), **options)
        self.meaning, self.css, self.show, self.key = meaning, css, show, key

    def render(self, record: dict[str, Any]) -> str:
        return self.show(record["row"])


class StandingsTable(tables.Table):  # type: ignore[misc]
    class Meta:
        template_name = "public/standings_table.html"

    def __init__(self, standings: Standings, sort: str) -> None:
        columns = _columns(standings)
        # Sort keys go by position, because an accessor would split a metric's name at "." or "__".
        for position, column in enumerate(columns.values()):
            column.accessor = tables.A(f"key{position}")
        records = [
            {"row": row, **{column.accessor: column.key(row) for column in columns.values()}}
            for row in standings.rows
        ]
        is_known = sort.removeprefix("-") in columns
        order_by = [sort if is_known else f"-{standings.edition.ranking.key}"]
        super().__init__(records, extra_columns=list(columns.items()), order_by=order_by)
        self.data.data.sort(key=lambda record: record["row"].disqualified)  # Last, in any order.
        self.references = [
            [(column.css, column.show(row)) for column in columns.values()] for row in standings.references
        ]

    def sorted_rows(self) -> list[Row]:
        return [record["row"] for record in self.data]

    def rows_on_page(self) -> list[Row]:
        return [row.record["row"] for row in self.paginated_rows]


def _columns(standings: Standings) -> dict[str, RowColumn]:
    ranking = standings.edition.ranking
    others = [metric for metric in standings.defined(of_corpus=False) if metric != ranking]
    return {
        "rank": RowColumn(
            "Rank",
            "The places that the run could hold, given which differences are significant.",
            "rank",
            lambda row: format_range(row.rank_range) if row.team else "",
            lambda row: row.rank or LAST,
        ),
        "team": RowColumn(
            "Team",
            "",
            "team",
            lambda row: chinese(row.team or row.name.capitalize()),
            lambda row: (row.team or "").casefold(),
        ),
        "run": RowColumn("Run", "The id that the team gave the run.", "run", _run, lambda row: row.run),
        ranking.key: _metric_column(ranking, "figure ranking"),
        "interval": RowColumn(
            "95% interval",
            f"The bootstrap interval of {ranking.label}.",
            "figure interval",
            lambda row: ranking.format_interval(row.intervals.get(ranking.key)),
            lambda row: row.intervals.get(ranking.key, [-LAST])[0],
            initial_sort_descending=True,
        ),
        "overlaps": RowColumn(
            "Overlaps",
            "The runs whose intervals overlap this one's.",
            "flags",
            _flags,
            lambda row: (row.overlaps_leader, row.overlaps_previous),
            initial_sort_descending=True,
        ),
        **{metric.key: _metric_column(metric, "figure") for metric in others},
    }


def _metric_column(metric: Metric, css: str) -> RowColumn:
    return RowColumn(
        metric.label,
        metric.meaning,
        css,
        lambda row: metric.format(row.metrics[metric.key]),
        lambda row: -LAST if row.metrics[metric.key] is None else row.metrics[metric.key],
        initial_sort_descending=True,
    )


def _run(row: Row) -> str:
    if not row.notes:
        return row.run or ""
    word = "mapped" if row.mapping else "disqualified" if row.disqualified else "note"
    return format_html(
        '{} <a class="flag" href="#notes" title="{}">{}</a>', row.run, " ".join(row.notes), word
    )


def _flags(row: Row) -> str:
    flags = [
        (row.overlaps_previous, "Overlaps the run with the next higher score", "above"),
        (row.overlaps_leader, "Overlaps the run with the highest score", "leader"),
    ]
    raised = [(title, word) for is_raised, title, word in flags if is_raised]
    return format_html_join(" ", '<abbr class="flag" title="{}">{}</abbr>', raised)
