"""What teams gained in the open track over the closed one."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from statistics import fmean

from scoring.tasks.base import Metric
from submissions.domain.caching import on_worker
from submissions.domain.caching.noticeboard import Order
from submissions.domain.results import run_query, significance
from submissions.domain.results.lineup.recipe import load_edition
from submissions.domain.results.run_query import ListedRun
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.models import Corpus, Round
from submissions.models.teams.entry import CLOSED_TRACK, OPEN_TRACK


@dataclass(frozen=True)
class TrackPair:
    """One team's primary runs in the two tracks."""

    closed: TableRow
    open: TableRow
    gain: float  # Above 0 if the open run is the better, whichever way the metric points.


@dataclass(frozen=True)
class OpenAgainstClosed:
    """What external resources gained on one corpus, in one round."""

    corpus: Corpus
    round: Round
    metric: Metric
    best: TrackPair
    mean_closed: float
    mean_open: float
    pairs: list[TrackPair]
    gain_interval: tuple[float, float] | None

    @property
    def mean_gain(self) -> float | None:
        return fmean(pair.gain for pair in self.pairs) if self.pairs else None

    @property
    def gained(self) -> int:
        return sum(pair.gain > 0 for pair in self.pairs)


@dataclass(frozen=True)
class GainRecipe:
    """The interval of a large table's mean gain, which needs the replicates of every team."""

    edition_id: int
    pairs: tuple[tuple[int, int], ...]  # The numbers of each team's closed run and open run.

    def make(self) -> tuple[float, float] | None:
        edition = load_edition(self.edition_id)
        runs = {run.pk: run for run in run_query.by_number(edition, chain.from_iterable(self.pairs))}
        closed_runs = [runs[closed] for closed, _ in self.pairs]
        open_runs = [runs[open] for _, open in self.pairs]
        return significance.mean_gain(edition, closed_runs, open_runs)

    def size_of(self, value: object) -> int:
        return 0


def open_against_closed(tables: list[Standings]) -> list[OpenAgainstClosed]:
    """For each corpus and round that has ranked runs in both tracks."""
    open_tables = {
        (table.corpus, table.round): table for table in tables if table.track == OPEN_TRACK and table.ranked
    }
    contrasts = []
    for table in tables:
        open_table = open_tables.get((table.corpus, table.round))
        if table.track == CLOSED_TRACK and table.ranked and open_table:
            contrast = table.derived(partial(_contrast, table, open_table), "contrast", open_table.identity)
            # The cached one holds the corpus as an earlier request loaded it.
            contrasts.append(replace(contrast, corpus=table.corpus, round=table.round))
    return contrasts


def _contrast(closed_table: Standings, open_table: Standings) -> OpenAgainstClosed:
    edition = closed_table.edition
    key, sign = edition.ranking.key, edition.ranking.sign

    closed_rows, open_rows = list(closed_table.ranked_rows), list(open_table.ranked_rows)
    closed_ranked, open_ranked = list(closed_table.ranked), list(open_table.ranked)

    def pair(closed_position: int, open_position: int) -> TrackPair:
        closed_row = closed_rows[closed_position]
        open_row = open_rows[open_position]
        return TrackPair(
            closed_row, open_row, gain=sign * ((open_row.metrics[key] or 0) - (closed_row.metrics[key] or 0))
        )

    closed_positions = _positions_by_team(closed_table)
    open_positions = _positions_by_team(open_table)
    teams_in_both = [team for team in closed_positions if team in open_positions]
    closed_runs = [closed_ranked[closed_positions[team]] for team in teams_in_both]
    open_runs = [open_ranked[open_positions[team]] for team in teams_in_both]
    return OpenAgainstClosed(
        corpus=closed_table.corpus,
        round=closed_table.round,
        metric=edition.ranking,
        best=pair(0, 0),
        mean_closed=fmean(row.metrics[key] or 0 for row in closed_rows),
        mean_open=fmean(row.metrics[key] or 0 for row in open_rows),
        pairs=[pair(closed_positions[team], open_positions[team]) for team in teams_in_both],
        gain_interval=_gain_interval(closed_table, closed_runs, open_runs),
    )


def _gain_interval(
    table: Standings, closed_runs: list[ListedRun], open_runs: list[ListedRun]
) -> tuple[float, float] | None:
    if not closed_runs:
        return None
    if not table.is_large:
        return significance.mean_gain(table.edition, closed_runs, open_runs)
    pairs = tuple((closed.pk, open.pk) for closed, open in zip(closed_runs, open_runs, strict=True))
    return on_worker.get(Order(GainRecipe(table.edition.pk, pairs), table.scopes)).value


def _positions_by_team(table: Standings) -> dict[int, int]:
    return {run.entry.team.pk: position for position, run in enumerate(table.ranked)}
