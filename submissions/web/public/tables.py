"""The standings as a django-tables2 table, with the columns that the task describes."""

from collections.abc import Callable
from itertools import product
from operator import attrgetter
from typing import Any

import django_tables2 as tables
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext, pgettext
from django_tables2.data import TableListData
from django_tables2.utils import OrderByTuple

from scoring.stats.ranks import format_range
from scoring.tasks.base import Metric
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.models import Round
from submissions.models.runs.run import round_name
from submissions.models.teams.entry import track_name
from submissions.templatetags.text import chinese, escaped, percent

LAST = float("inf")


class RowColumn(tables.Column):  # type: ignore[misc]
    """A column that is given by two functions of a row: what it shows, and what it sorts by."""

    def __init__(
        self,
        label: str,
        meaning: str,
        css: str,
        show: Callable[[TableRow], str],
        key: Callable[[TableRow], Any],
        **options: Any,
    ) -> None:
        super().__init__(label, empty_values=(), **options)
        self.meaning, self.css, self.show, self.key = meaning, css, show, key
        self.tags = (
            ('<th scope="row" class="team">', "</th>") if css == "team" else (f'<td class="{css}">', "</td>")
        )

    def render(self, record: TableRow) -> str:
        return self.show(record)


class SortedRows(TableListData):  # type: ignore[misc]
    """The standings' rows are shared, so each order is a list of its own, which is made once."""

    def __init__(self, standings: Standings) -> None:
        super().__init__(standings.rows)
        self.standings = standings

    def order_by(self, aliases: OrderByTuple) -> None:
        [alias], rows = aliases, self.standings.rows

        def sort() -> list[TableRow]:
            ordered = sorted(rows, key=self.table.columns[alias.bare].column.key, reverse=alias.is_descending)
            return sorted(ordered, key=attrgetter("disqualified"))  # Last, in any order.

        self.data = self.standings.derived(sort, f"order {alias}")


class StandingsTable(tables.Table):  # type: ignore[misc]
    class Meta:
        template_name = "public/standings_table.html"

    def __init__(self, standings: Standings, sort: str) -> None:
        columns, by_score = _columns(standings), f"-{standings.edition.ranking.key}"
        order_by = sort if sort.removeprefix("-") in columns else by_score
        self.is_by_score, self.references = order_by in ("rank", by_score), standings.references
        super().__init__(SortedRows(standings), extra_columns=list(columns.items()), order_by=[order_by])

    def rows_on_page(self) -> list[TableRow]:
        return [row.record for row in self.paginated_rows]

    def body(self) -> list[tuple[TableRow, SafeString]]:
        return self._with_cells(self.rows_on_page())

    def foot(self) -> list[tuple[TableRow, SafeString]]:
        return self._with_cells(self.references)

    def _with_cells(self, rows: list[TableRow]) -> list[tuple[TableRow, SafeString]]:
        """The columns render their cells. `BoundRow.items` would inspect each one's signature again for every cell."""
        columns = [(own.render, *own.column.tags) for own in self.columns]
        cells = ([f"{start}{escaped(render(row))}{end}" for render, start, end in columns] for row in rows)
        return [(row, mark_safe("".join(own))) for row, own in zip(rows, cells, strict=True)]


def _columns(standings: Standings) -> dict[str, RowColumn]:
    ranking = standings.edition.ranking
    others = [metric for metric in standings.defined(of_corpus=False) if metric != ranking]
    run_pages = escaped(reverse("bakeoff", args=[standings.corpus.bakeoff.slug]) + "runs/")
    track = RowColumn(
        gettext("Track"), "", "run", lambda row: track_name(row.track or ""), lambda row: row.track
    )
    flags = {raised: _flags(*raised) for raised in product((False, True), repeat=2)}
    shares = {
        key: column
        for key, column in _shares(ranking).items()
        if any(getattr(row, key) for row in standings.references)
    }
    return {
        "rank": RowColumn(
            gettext("Rank"),
            gettext("The places that the run could hold, given which differences are significant."),
            "rank",
            _rank,
            lambda row: row.rank or LAST,
        ),
        "team": RowColumn(
            gettext("Team"),
            "",
            "team",
            lambda row: (
                SafeString(f'<a href="{run_pages}{row.number}/">{chinese(row.team)}</a>')
                if row.team
                else gettext(row.name).capitalize()
            ),
            lambda row: (row.team or "").casefold(),
        ),
        **({"track": track} if standings.filters.all_tracks else {}),
        "run": RowColumn(
            pgettext("column of run ids", "Run"),
            gettext("The id that the team gave the run."),
            "run",
            _run,
            lambda row: row.run,
        ),
        ranking.key: _metric_column(ranking, "figure ranking"),
        "interval": RowColumn(
            gettext("95%% interval") % (),
            gettext("The bootstrap interval of %(metric)s.") % {"metric": gettext(ranking.label)},
            "figure interval",
            lambda row: ranking.format_interval(row.intervals.get(ranking.key)),
            lambda row: row.intervals.get(ranking.key, [-LAST])[0],
            initial_sort_descending=True,
        ),
        "overlaps": RowColumn(
            gettext("Overlaps"),
            gettext("The runs whose intervals overlap this one's."),
            "flags",
            lambda row: flags[row.overlaps_previous, row.overlaps_leader],
            lambda row: (row.overlaps_leader, row.overlaps_previous),
            initial_sort_descending=True,
        ),
        **{metric.key: _metric_column(metric, "figure") for metric in others},
        **shares,
    }


def _metric_column(metric: Metric, css: str) -> RowColumn:
    return RowColumn(
        gettext(metric.label),
        gettext(metric.meaning),
        css,
        lambda row: metric.format(row.metrics[metric.key]),
        lambda row: -LAST if row.metrics[metric.key] is None else row.metrics[metric.key],
        initial_sort_descending=True,
    )


def _shares(ranking: Metric) -> dict[str, RowColumn]:
    def column(key: str, label: str, meaning: str) -> RowColumn:
        share = attrgetter(key)
        return RowColumn(
            label,
            meaning,
            "figure",
            lambda row: percent(share(row)),
            lambda row: -LAST if share(row) is None else share(row),
            initial_sort_descending=True,
        )

    return {
        "of_topline": column(
            "of_topline",
            gettext("Of topline"),
            gettext("%(metric)s as a share of the topline's.") % {"metric": gettext(ranking.label)},
        ),
        "of_gap": column(
            "of_gap",
            gettext("Of gap"),
            gettext("How far the run is on the way from the baseline to the topline."),
        ),
    }


def _rank(row: TableRow) -> str:
    if row.would_rank:
        return f"({format_range(row.would_rank)})"
    return format_range(row.rank_range) if row.team else ""


def _run(row: TableRow) -> str:
    text = (
        format_html('{} <span class="flag">{}</span>', row.run, round_name(Round.POST))
        if row.would_rank
        else row.run or ""
    )
    if not row.notes:
        return text
    word = (
        gettext("mapped") if row.mapping else gettext("disqualified") if row.disqualified else gettext("note")
    )
    return format_html('{} <a class="flag" href="#notes" title="{}">{}</a>', text, " ".join(row.notes), word)


def _flags(overlaps_previous: bool, overlaps_leader: bool) -> str:
    flags = [
        (overlaps_previous, gettext("Overlaps the run with the next higher score"), gettext("above")),
        (overlaps_leader, gettext("Overlaps the run with the highest score"), gettext("leader")),
    ]
    raised = [(title, word) for is_raised, title, word in flags if is_raised]
    return format_html_join(" ", '<abbr class="flag" title="{}">{}</abbr>', raised)
