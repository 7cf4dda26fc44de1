"""How each team moved from the live table to the final one."""

from dataclasses import dataclass

from scoring.stats import moves
from scoring.stats.moves import Change, Move, Verdict
from submissions.domain.caching import by_content
from submissions.domain.results import significance, standings
from submissions.domain.results.run_query import ListedRun
from submissions.domain.results.standings import Filters, Standings
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus


@dataclass(frozen=True)
class TeamMove:
    """The same run stands for the team in both tables."""

    live: TableRow
    final: TableRow
    change: Change
    against_field: Change | None

    @property
    def places_gained(self) -> int:
        return (self.live.rank or 0) - (self.final.rank or 0)

    @property
    def verdict(self) -> Verdict:
        """An easy share lifts every team, so a team is judged against the others, if there are any."""
        return (self.against_field or self.change).verdict


@dataclass(frozen=True)
class Movement:
    live: Standings
    final: Standings
    teams: list[TeamMove]  # In the final order.

    @property
    def beyond_noise(self) -> int:
        return sum(team.verdict != Verdict.NOISE for team in self.teams)


def find(viewer: Viewer, corpus: Corpus, track: str, round: str | None) -> Movement | None:
    """None unless the viewer may see both tables."""
    final = standings.find(viewer, corpus, track, round, Filters(primary_only=True, live=False))
    if final is None:
        return None
    live = standings.find(viewer, corpus, track, round, Filters(primary_only=True, live=True))
    if live is None:
        return None
    return Movement(live, final, final.derived(lambda: _team_moves(live, final), "moves", live.identity))


def _team_moves(live: Standings, final: Standings) -> list[TeamMove]:
    """A run whose score is undefined on one side is ranked only on the other, and has no move."""
    live_places = {run.pk: place for place, run in enumerate(live.ranked)}
    places = [(live_places[run.pk], place) for place, run in enumerate(final.ranked) if run.pk in live_places]
    live_runs = [live.ranked[before] for before, _ in places]
    final_runs = [final.ranked[after] for _, after in places]
    return [
        TeamMove(live.ranked_rows[before], final.ranked_rows[after], move.change, move.against_field)
        for (before, after), move in zip(places, _tested(live, live_runs, final, final_runs), strict=True)
    ]


def _tested(
    live: Standings, live_runs: list[ListedRun], final: Standings, final_runs: list[ListedRun]
) -> list[Move]:
    def compute() -> list[Move]:
        before = significance.evidence_of(live.edition, live_runs)
        after = significance.evidence_of(final.edition, final_runs)
        return moves.moves(list(zip(before, after, strict=True)), final.edition.ranking.sign)

    keys = [run.content_key for run in live_runs + final_runs]
    return by_content.get_or_compute(
        compute, "moves", live.edition.fingerprint, final.edition.fingerprint, keys
    )
