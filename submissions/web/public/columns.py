"""The columns of the standings. Those of the metrics are as the task describes them."""

import math
from collections.abc import Callable
from itertools import product
from operator import attrgetter
from typing import Any

import django_tables2 as tables
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator
from django.utils.translation import gettext, pgettext

from scoring.stats.ranks import format_range
from scoring.tasks.base import Metric
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.models import Question
from submissions.models.teams.entry import track_name
from submissions.templatetags.answers import in_words
from submissions.templatetags.text import (
    chinese,
    escaped_figure,
    figure,
    heading_of,
    interval,
    meaning_of,
    percent,
    when,
)

ANSWER_CHARACTERS = 40  # In a cell. The run's page has the whole answer.


class StandingsColumn(tables.Column):  # type: ignore[misc]
    """A column that is given by two functions of a row: what it shows, and what it sorts by."""

    def __init__(
        self,
        label: str,
        *,
        css: str,
        show: Callable[[TableRow], str],
        sort_key: Callable[[TableRow], Any],
        meaning: str = "",
        highest_first: bool = False,
    ) -> None:
        super().__init__(label, initial_sort_descending=highest_first)
        self.css = css
        self.show = show
        self.sort_key = sort_key
        self.meaning = meaning

    @property
    def cell_pattern(self) -> str:
        """A format string for one cell."""
        if self.css == "team":
            return '<th scope="row" class="team">{}</th>'
        return format_html('<td class="{}">{{}}</td>', self.css)


def of(standings: Standings) -> dict[str, StandingsColumn]:
    """From left to right, under the names that an address sorts by."""
    ranking = standings.edition.ranking
    columns = {"rank": _rank_column(), "team": _team_column(standings.corpus.bakeoff.slug)}
    if standings.filters.all_tracks:
        columns["track"] = _track_column()
    columns["run"] = _run_column()
    columns[ranking.key] = _metric_column(ranking, "figure ranking")
    columns["interval"] = _interval_column(ranking)
    columns["overlaps"] = _overlaps_column()
    if standings.is_live:
        columns |= {"team_runs": _team_runs_column(), "last_upload": _last_upload_column()}
    for question in standings.questions:
        columns[f"answer:{question.key}"] = _answer_column(question)
    for metric in standings.shown_metrics[1:]:
        columns[metric.key] = _metric_column(metric, "figure")
    if any(row.of_topline for row in standings.references):
        meaning = gettext("%(metric)s as a share of the topline's.") % {"metric": gettext(ranking.label)}
        columns["of_topline"] = _share_column(attrgetter("of_topline"), gettext("Of topline"), meaning)
    if any(row.of_gap for row in standings.references):
        meaning = gettext("How far the run is on the way from the baseline to the topline.")
        columns["of_gap"] = _share_column(attrgetter("of_gap"), gettext("Of gap"), meaning)
    return columns


def _rank_column() -> StandingsColumn:
    def show(row: TableRow) -> str:
        if row.would_rank:
            return f"({format_range(row.would_rank)})"
        return format_range(row.rank_range) if row.team else ""

    return StandingsColumn(
        gettext("Rank"),
        meaning=gettext("The places that the run could hold, given which differences are significant."),
        css="rank",
        show=show,
        sort_key=lambda row: row.rank or math.inf,
    )


def _team_column(slug: str) -> StandingsColumn:
    bakeoff_url = reverse("bakeoff", args=[slug])  # Reversing each run's address would be slow.

    def show(row: TableRow) -> str:
        if not row.team:
            return gettext(row.name).capitalize()
        return format_html('<a href="{}">{}</a>', f"{bakeoff_url}runs/{row.number}/", chinese(row.team))

    return StandingsColumn(
        gettext("Team"), css="team", show=show, sort_key=lambda row: (row.team or "").casefold()
    )


def _track_column() -> StandingsColumn:
    return StandingsColumn(
        gettext("Track"),
        css="run",
        show=lambda row: track_name(row.track or ""),
        sort_key=attrgetter("track"),
    )


def _run_column() -> StandingsColumn:
    def show(row: TableRow) -> str:
        cell = row.run or ""
        if row.would_rank:
            cell = format_html('{} <span class="flag">{}</span>', cell, pgettext("round", "Post").lower())
        if row.notes:
            link = '{} <a class="flag" href="#notes" title="{}">{}</a>'
            cell = format_html(link, cell, " ".join(row.notes), _word_for_notes(row))
        return cell

    return StandingsColumn(
        pgettext("column of run ids", "Run"),
        meaning=gettext("The id that the team gave the run."),
        css="run",
        show=show,
        sort_key=attrgetter("run"),
    )


def _team_runs_column() -> StandingsColumn:
    return StandingsColumn(
        pgettext("column of counts", "Runs"),
        meaning=gettext("How many runs the team has sent to this track and round."),
        css="figure team-runs",
        show=lambda row: str(row.team_runs or ""),
        sort_key=lambda row: row.team_runs or 0,
        highest_first=True,
    )


def _last_upload_column() -> StandingsColumn:
    return StandingsColumn(
        gettext("Last upload"),
        css="run last-upload",
        show=lambda row: when(row.last_upload.replace(second=0, microsecond=0)) if row.last_upload else "",
        sort_key=lambda row: row.last_upload.timestamp() if row.last_upload else 0,
        highest_first=True,
    )


def _answer_column(question: Question) -> StandingsColumn:
    def show(row: TableRow) -> str:
        answer = row.answers.get(question.key, "")
        cell = chinese(Truncator(in_words(answer, question)).chars(ANSWER_CHARACTERS))
        if answer and question.kind == Question.Kind.LINK:
            return format_html('<a href="{}" rel="nofollow noopener noreferrer">{}</a>', answer, cell)
        return cell

    return StandingsColumn(
        question.label,
        meaning=question.text,
        css="run answer",
        show=show,
        sort_key=lambda row: (question.key not in row.answers, row.answers.get(question.key, "").casefold()),
    )


def _word_for_notes(row: TableRow) -> str:
    if row.mapping:
        return gettext("mapped")
    if row.disqualified:
        return gettext("disqualified")
    return gettext("not ranked") if row.excluded else gettext("note")


def _metric_column(metric: Metric, css: str) -> StandingsColumn:
    return StandingsColumn(
        heading_of(metric),
        meaning=meaning_of(metric),
        css=css,
        show=lambda row: figure(row, metric),
        sort_key=lambda row: _worst_if_undefined(row.metrics[metric.key], metric.sign),
        highest_first=not metric.lower_is_better,
    )


def _interval_column(ranking: Metric) -> StandingsColumn:
    def worse_end(row: TableRow) -> float:
        ends = row.intervals.get(ranking.key)
        return _worst_if_undefined(ends[ranking.lower_is_better] if ends else None, ranking.sign)

    return StandingsColumn(
        gettext("95%% interval") % (),  # The templates share this message, and double its per cent sign.
        meaning=gettext("The interval of %(metric)s.") % {"metric": gettext(ranking.label)},
        css="figure interval",
        show=lambda row: interval(row, ranking),
        sort_key=worse_end,
        highest_first=not ranking.lower_is_better,
    )


def _overlaps_column() -> StandingsColumn:
    cells = {overlaps: _overlap_flags(*overlaps) for overlaps in product((False, True), repeat=2)}
    return StandingsColumn(
        gettext("Overlaps"),
        meaning=gettext("The runs whose intervals overlap this one's."),
        css="flags",
        show=lambda row: cells[row.overlaps_previous, row.overlaps_leader],
        sort_key=attrgetter("overlaps_leader", "overlaps_previous"),
        highest_first=True,
    )


def _overlap_flags(overlaps_previous: bool, overlaps_leader: bool) -> str:
    flags = []
    if overlaps_previous:
        flags.append((gettext("Overlaps the run with the next better score"), gettext("above")))
    if overlaps_leader:
        flags.append((gettext("Overlaps the run with the best score"), gettext("leader")))
    return format_html_join(" ", '<abbr class="flag" title="{}">{}</abbr>', flags)


def _share_column(share_of: Callable[[TableRow], float | None], label: str, meaning: str) -> StandingsColumn:
    return StandingsColumn(
        label,
        meaning=meaning,
        css="figure",
        show=lambda row: escaped_figure(percent(share_of(row))),
        sort_key=lambda row: _worst_if_undefined(share_of(row)),
        highest_first=True,
    )


def _worst_if_undefined(value: float | None, sign: int = 1) -> float:
    return -sign * math.inf if value is None else value
