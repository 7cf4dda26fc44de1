"""The sentences that open a table or a board: who has the best score, and who cannot be separated from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.humanize.templatetags.humanize import apnumber
from django.utils.text import capfirst
from django.utils.translation import get_language, gettext, ngettext

from scoring.messages import listed, paragraph
from scoring.tasks.base import Metric
from submissions.domain.results.boards.tables import BoardTable
from submissions.domain.results.lineup.lines import Line, Lineup
from submissions.domain.results.standings import Standings

MOST_NAMES = 3  # Of the teams that share first place.


@dataclass(frozen=True)
class Opening:
    names: list[str]  # Of the first few teams in first place.
    sharing: int  # How many teams are in first place.
    rivals: int  # Other teams that cannot be separated from the best.
    teams: int  # All that are ranked.
    score: float | None
    has_interval: bool
    metric: Metric
    measure: str  # The metric, as a sentence names it.
    is_live: bool
    is_official: bool

    def __str__(self) -> str:
        return paragraph(self.winner, self.evidence)

    @property
    def winner(self) -> str:
        if self.sharing == 1:
            message = gettext("%(teams)s has the best %(measure)s, %(score)s.")
        else:
            message = gettext("%(teams)s share the best %(measure)s, %(score)s.")
        score = self.metric.format(self.score)
        if self.metric.lower_is_better:
            score += gettext(" (lower is better)")
        sentence = message % {"teams": self.named, "measure": self.measure, "score": score}
        if self.is_live:
            return gettext("In this live table, %(sentence)s") % {"sentence": sentence}
        if not self.is_official:
            return gettext("In this unofficial table, %(sentence)s") % {"sentence": sentence}
        return sentence

    @property
    def named(self) -> str:
        """The teams in first place."""
        parts = self.names
        if self.sharing > MOST_NAMES:
            unnamed = gettext("%(number)s other teams") % {"number": _spelled(self.sharing - MOST_NAMES + 1)}
            parts = [*parts[: MOST_NAMES - 1], unnamed]
        *others, last = parts
        if not others:
            return last
        return gettext("%(others)s and %(last)s") % {"others": listed(others), "last": last}

    @property
    def evidence(self) -> str:
        if self.teams == self.sharing:
            return gettext("No other team is ranked.")
        if not self.has_interval:
            return gettext("That score has no interval, so no test separates it from the other teams.")
        if not self.rivals and self.sharing == 1:
            return gettext("It is significantly better than every other team.")
        if not self.rivals:
            return gettext("They are significantly better than every other team.")
        if self.sharing == 1:
            message = ngettext(
                "%(number)s other team cannot be separated from it.",
                "%(number)s other teams cannot be separated from it.",
                self.rivals,
            )
        else:
            message = ngettext(
                "%(number)s other team cannot be separated from them.",
                "%(number)s other teams cannot be separated from them.",
                self.rivals,
            )
        return str(capfirst(message % {"number": _spelled(self.rivals)}))


def of_standings(standings: Standings) -> Opening | None:
    """None if no run is ranked. It speaks of the whole table, whichever rows a page lists."""
    return standings.derived(lambda: _of_standings(standings), "opening", get_language())


def is_outscored(standings: Standings) -> bool:
    """Whether an unranked row is listed with a better score than the winner's, and seems to contradict the opening."""
    if not (standings.rows and standings.ranked):
        return False
    metric = standings.edition.ranking
    top_score = standings.rows[0].metrics[metric.key]
    winning_score = standings.ranked_rows[0].metrics[metric.key]
    if top_score is None or winning_score is None:
        return False
    return metric.sign * top_score > metric.sign * winning_score


def of_board(table: BoardTable) -> Opening | None:
    """None if no team is ranked, as in the table of teams by corpus."""
    ranked = table.ranked_rows
    verdicts = table.content.verdicts
    if not ranked or verdicts is None or table.metric is None:
        return None
    best = [row for row in ranked if row.rank == 1]
    return Opening(
        names=[row.name for row in best[:MOST_NAMES]],
        sharing=len(best),
        rivals=len(verdicts.rivals_of_best(len(best))),
        teams=len(ranked),
        score=best[0].score,
        has_interval=any(row.interval for row in best),
        metric=table.metric,
        measure=_measure_of(table, table.metric),
        is_live=table.is_live,
        is_official=all(round.is_official for round in table.rounds),
    )


def _of_standings(standings: Standings) -> Opening | None:
    if not standings.ranked:
        return None
    metric = standings.edition.ranking
    sharing = _sharing_first_place(standings.lineup)
    team_at = _teams(standings)
    first_positions = {team_at[position]: position for position in reversed(range(sharing))}
    rivals = {team_at[position] for position in standings.verdicts.rivals_of_best(sharing)}
    named_rows = [
        standings.ranked_rows[position] for position in sorted(first_positions.values())[:MOST_NAMES]
    ]
    return Opening(
        names=[row.team or "" for row in named_rows],
        sharing=len(first_positions),
        rivals=len(rivals - first_positions.keys()),
        teams=len(set(team_at)),
        score=named_rows[0].metrics[metric.key],
        has_interval=any(row.intervals.get(metric.key) for row in named_rows),
        metric=metric,
        measure=gettext(metric.label),
        is_live=standings.is_live,
        is_official=standings.round.is_official and not standings.filters.all_tracks,
    )


def _sharing_first_place(lineup: Lineup) -> int:
    """It reads the lines, because a large table makes only the rows that are shown."""
    return sum(Line._make(lineup.lines[place]).rank == 1 for place in lineup.ranked)


def _teams(standings: Standings) -> Sequence[int]:
    """A number for each ranked run's team. Only where tracks are ranked together can a team have several runs."""
    if standings.filters.all_tracks:
        return [run.entry.team.pk for run in standings.ranked]
    return range(len(standings.ranked))


def _measure_of(table: BoardTable, overall: Metric) -> str:
    if overall.key == "mean_rank":
        return gettext("mean rank")
    if table.shared_metric:
        return gettext("mean %(metric)s") % {"metric": gettext(table.shared_metric.label)}
    return gettext("mean score")


def _spelled(number: int) -> str:
    """English prose spells out a small number."""
    is_english = (get_language() or "en").startswith("en")
    return str(apnumber(number)) if is_english and number < 10 else f"{number:,}"
