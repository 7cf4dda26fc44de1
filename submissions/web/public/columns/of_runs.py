"""The columns that say whose run a row is, and where it stands."""

import math
from functools import cache
from operator import attrgetter

from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext, pgettext

from scoring.stats.ranks import format_range
from submissions.domain.common.ordering import natural
from submissions.domain.results import run_names
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import UNRANKED_IN_WORDS, TableRow
from submissions.models import Question
from submissions.models.teams.entry import track_name
from submissions.templatetags import places
from submissions.templatetags.answers import in_words
from submissions.templatetags.text import chinese, when
from submissions.web.public.columns.column import StandingsColumn

ANSWER_CHARACTERS = 40  # In a cell. The run's page has the whole answer.
FLAG_PAIRS = [(False, False), (False, True), (True, False), (True, True)]


def place() -> StandingsColumn:
    return StandingsColumn(
        gettext("Place"),
        meaning=gettext("The position by score. Equal scores share a place."),
        css="place",
        show=lambda row: str(row.rank or "–") if row.team else "",
        sort_key=lambda row: row.rank or math.inf,
    )


def rank_range() -> StandingsColumn:
    def show(row: TableRow) -> str:
        if row.would_rank:
            return f"({format_range(row.would_rank)})"
        return format_range(row.rank_range) if row.rank_range else ""

    return StandingsColumn(
        gettext("Could rank"),
        meaning=gettext("The places that the run could hold, given which differences are significant."),
        css="rank",
        show=show,
        sort_key=lambda row: row.rank_range or row.would_rank or (math.inf, math.inf),
    )


def team(standings: Standings, *, names_run: bool) -> StandingsColumn:
    """With `names_run`, it has the run's label and track where they are needed to tell rows apart."""
    reasons = {reason: gettext(words) for reason, words in UNRANKED_IN_WORDS.items()}
    note = gettext("note")

    def show(row: TableRow) -> str:
        if not row.team:
            return gettext(row.name).capitalize()
        pattern = '<a href="{}">{}</a>'
        values = [row.url, chinese(row.team)]
        if names_run and (details := _details(standings, row)):
            pattern += ' <small class="muted run">{}</small>'
            values.append(details)
        if row.notes:
            pattern += ' <a class="flag" href="#notes" title="{}">{}</a>'
            values += [" ".join(row.notes), note]
        if row.unranked_because:
            pattern += ' <small class="why">{}</small>'
            values.append(reasons[row.unranked_because])
        return format_html(pattern, *values)

    return StandingsColumn(
        gettext("Team"), css="team", show=show, sort_key=lambda row: natural(row.team or "")
    )


def _details(standings: Standings, row: TableRow) -> str:
    label = standings.label_of(row)
    details = [run_names.label_in_words(label)] if label else []
    if standings.filters.all_tracks:
        details.append(gettext("%(track)s track") % {"track": track_name(row.track or "")})
    return " · ".join(details)


def track() -> StandingsColumn:
    return StandingsColumn(
        gettext("Track"),
        css="run",
        show=lambda row: track_name(row.track or ""),
        sort_key=lambda row: natural(row.track or ""),
    )


def run() -> StandingsColumn:
    return StandingsColumn(
        pgettext("column of run ids", "Run"),
        meaning=gettext("The id that the team gave the run."),
        css="run",
        show=lambda row: row.run or "",
        sort_key=lambda row: natural(row.run or ""),
    )


def not_separated(is_by_score: bool) -> StandingsColumn:
    cells = {pair: places.separation_flags(*pair, is_by_score) for pair in FLAG_PAIRS}

    def is_tested(row: TableRow) -> bool:
        return bool(row.would_rank) or (row.rank or 0) > 1

    def show(row: TableRow) -> str:
        """A run that is separated from both has a dash, since a blank means that it was not tested."""
        flags = cells[row.not_separated_from_above, row.not_separated_from_best]
        return flags or ("–" if is_tested(row) else "")

    return StandingsColumn(
        gettext("Cannot be separated from"),
        meaning=gettext("The paired test finds no significant difference between these runs."),
        css="flags",
        show=show,
        sort_key=lambda row: (row.not_separated_from_best, row.not_separated_from_above, is_tested(row)),
        highest_first=True,
    )


def overlaps(is_by_score: bool) -> StandingsColumn:
    """The top run need not be ranked, so it is not called the best."""
    cells = {pair: places.flags(*pair, gettext("the top run"), is_by_score) for pair in FLAG_PAIRS}
    return StandingsColumn(
        gettext("Overlaps, by the 2006 rule"),
        meaning=gettext("The runs whose intervals overlap this one's."),
        css="flags",
        show=lambda row: cells[row.overlaps_previous, row.overlaps_leader],
        sort_key=attrgetter("overlaps_leader", "overlaps_previous"),
        highest_first=True,
    )


def team_runs() -> StandingsColumn:
    return StandingsColumn(
        pgettext("column of counts", "Runs"),
        meaning=gettext("How many runs the team has sent to this track and round."),
        css="figure team-runs",
        show=lambda row: str(row.team_runs or ""),
        sort_key=lambda row: row.team_runs or 0,
        highest_first=True,
    )


def last_upload() -> StandingsColumn:
    return StandingsColumn(
        gettext("Last upload"),
        css="run last-upload",
        show=lambda row: when(row.last_upload.replace(second=0, microsecond=0)) if row.last_upload else "",
        sort_key=lambda row: row.last_upload.timestamp() if row.last_upload else 0,
        highest_first=True,
    )


def answer(question: Question) -> StandingsColumn:
    @cache  # Most answers are choices, which many rows share.
    def draw(given: str) -> str:
        cell = chinese(Truncator(in_words(given, question)).chars(ANSWER_CHARACTERS))
        if given and question.kind == Question.Kind.LINK:
            return format_html('<a href="{}" rel="nofollow noopener noreferrer">{}</a>', given, cell)
        return cell

    return StandingsColumn(
        question.label,
        meaning=question.text,
        css="run answer",
        show=lambda row: draw(row.answers.get(question.key, "")),
        sort_key=lambda row: (question.key not in row.answers, natural(row.answers.get(question.key, ""))),
    )
