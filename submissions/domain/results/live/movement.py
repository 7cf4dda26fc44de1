"""How each team moved from the live table to the final one."""

from dataclasses import dataclass

from scoring.stats import moves
from scoring.stats.moves import Change, Move, Verdict
from submissions.domain.caching import by_content, on_worker
from submissions.domain.caching.noticeboard import Order
from submissions.domain.results import significance, standings
from submissions.domain.results.lineup import cache
from submissions.domain.results.lineup.cache import Subject
from submissions.domain.results.lineup.recipe import load_edition
from submissions.domain.results.standings import Filters, Standings
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus

BYTES_PER_MOVE = 800  # An estimate of memory.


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


@dataclass(frozen=True)
class MovesRecipe:
    """Of a large table. The editions are the live one and the final one."""

    edition_ids: tuple[int, int]
    track: str
    round: str
    shows_names: bool

    def make(self) -> dict[int, Move]:
        tables = []
        for edition in map(load_edition, self.edition_ids):
            round = edition.corpus.bakeoff.round(self.round)
            subject = Subject(edition, self.track, round, None, Filters(primary_only=True), self.shows_names)
            tables.append(cache.get(subject, may_trail=False))
        return _tested(*tables)

    def size_of(self, value: dict[int, Move]) -> int:
        return len(value) * BYTES_PER_MOVE


def find(viewer: Viewer, corpus: Corpus, track: str, round: str | None) -> Movement | None:
    """None unless the viewer may see both tables."""
    final = standings.find(viewer, corpus, track, round, Filters(primary_only=True, live=False))
    if final is None:
        return None
    live = standings.find(viewer, corpus, track, round, Filters(primary_only=True, live=True))
    if live is None:
        return None
    teams = final.derived(lambda: _team_moves(live, final, viewer.shows_names()), "moves", live.identity)
    return Movement(live, final, teams)


def _team_moves(live: Standings, final: Standings, shows_names: bool) -> list[TeamMove]:
    if final.is_large:
        recipe = MovesRecipe((live.edition.pk, final.edition.pk), final.track, final.round.slug, shows_names)
        tested = on_worker.get(Order(recipe, final.scopes)).value
    else:
        tested = _tested(live, final)
    live_rows = {row.number: row for row in live.ranked_rows}
    return [
        TeamMove(live_rows[row.number], row, move.change, move.against_field)
        for row in final.ranked_rows
        if row.number in live_rows and (move := tested.get(row.number or 0))
    ]


def _tested(live: Standings, final: Standings) -> dict[int, Move]:
    """By run number. A run whose score is undefined on one side is ranked only on the other, and has no move."""
    live_by_number = {run.pk: run for run in live.ranked}
    final_runs = [run for run in final.ranked if run.pk in live_by_number]
    live_runs = [live_by_number[run.pk] for run in final_runs]

    def compute() -> list[Move]:
        before = significance.evidence_of(live.edition, live_runs)
        after = significance.evidence_of(final.edition, final_runs)
        return moves.moves(list(zip(before, after, strict=True)), final.edition.ranking.sign)

    keys = [run.content_key for run in live_runs + final_runs]
    tested = by_content.get_or_compute(
        compute, "moves", live.edition.fingerprint, final.edition.fingerprint, keys
    )
    return {run.pk: move for run, move in zip(final_runs, tested, strict=True)}
