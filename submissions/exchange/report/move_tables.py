"""The report's tables of how each team moved from the live table to the final one."""

from scoring.stats.moves import Verdict
from scoring.stats.ranks import format_range
from scoring.tasks.base import Metric
from submissions.domain.results.live import movement
from submissions.domain.results.live.movement import TeamMove
from submissions.domain.results.standings import Standings
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.report import labels
from submissions.exchange.report.result_tables import INTERVAL_HEADINGS
from submissions.exchange.report.table import Table

MOVES = {Verdict.BETTER: "Rose", Verdict.WORSE: "Fell", Verdict.NOISE: "Within the noise"}
LEGEND = (
    "The change is the same run's final score less its live one. An easy share lifts every team, so a team rose "
    "or fell only if its change less the other teams' mean change is significant, with Holm's correction."
)


def of(viewer: Viewer, final: Standings) -> Table | None:
    """None unless the round had a live share."""
    corpus = final.corpus
    moved = movement.find(viewer, corpus, final.track, final.round.slug) if final.edition.whole else None
    if moved is None or not moved.teams:
        return None
    ranking = final.edition.ranking
    direction = " (lower is better)" if ranking.lower_is_better else ""
    text_headings = ["Team", "Live rank", "Final rank", "Move"]
    return Table(
        name=f"moves-{corpus.task}-{corpus.slug}-{final.track}{final.round_suffix}",
        caption=f"{labels.title(final)}: {ranking.label}{direction} on the live share and on the rest. {LEGEND}",
        header=[*text_headings, "Live", "Final", "Change", *INTERVAL_HEADINGS, "Against others"],
        rows=[_row(team, ranking) for team in moved.teams],
        text_columns=len(text_headings),
    )


def _row(team: TeamMove, ranking: Metric) -> list[str]:
    sides = (team.live, team.final)
    against_others = team.against_field.difference if team.against_field else None
    changes = [team.change.difference, *(team.change.interval or (None, None)), against_others]
    return [
        team.final.team or "",
        *(format_range(row.rank_range) for row in sides),
        MOVES[team.verdict],
        *(ranking.format(row.metrics[ranking.key]) for row in sides),
        *map(ranking.format_change, changes),
    ]
