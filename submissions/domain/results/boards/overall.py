"""A board's scores, intervals and ranks. They are computed from stored replicates, once for each set of runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from django.utils.translation import gettext_noop

from scoring.stats import boards as statistics
from scoring.stats.bootstrap import interval
from scoring.stats.ranks import Evidence
from scoring.tasks.base import Metric
from submissions.domain.caching import by_content
from submissions.domain.caching.lru import MB, LruCache
from submissions.domain.results import significance
from submissions.domain.results.boards.rows import Row
from submissions.domain.results.run_query import ListedRun
from submissions.domain.results.significance import Verdicts
from submissions.domain.results.standings import Standings
from submissions.domain.rules.boards import Method
from submissions.models import Combine, Edition, Missing

MEAN = gettext_noop("The mean of the team's scores.")
MEAN_RANK = gettext_noop("The mean of the team's places among the ranked teams. Lower is better.")
BYTES_PER_TEAM = 1000  # An estimate of memory.


class Column(NamedTuple):
    edition: Edition
    weight: float


@dataclass(frozen=True)
class _Figures:
    """Of the ranked teams, in the order of the verdicts."""

    rows: list[int]
    scores: list[float]
    intervals: list[tuple[float, float] | None]
    verdicts: Verdicts


# Most new scores leave the runs that count as they were.
_latest_of_large = LruCache[tuple[object, _Figures]](16 * MB)


def metric(method: Method, columns: Sequence[Column]) -> Metric:
    if method.combine == Combine.MEAN_RANK:
        return Metric("mean_rank", gettext_noop("Mean rank"), MEAN_RANK, decimals=2, lower_is_better=True)
    shared = columns[0].edition.ranking
    return Metric("mean", gettext_noop("Mean"), MEAN, shared.decimals, lower_is_better=shared.lower_is_better)


def rank(rows: list[Row], tables: Sequence[Standings], columns: Sequence[Column], method: Method) -> Verdicts:
    """Give the rows their figures, and sort them from the best. Equal scores share a rank."""
    by_number = {run.pk: run for table in tables for run in table.ranked}
    runs = [[by_number[cell.number] if cell and cell.number else None for cell in row.cells] for row in rows]
    figures = _figures(runs, columns, method)
    below_a_line = set(figures.verdicts.below_a_line)
    sharing = sum(score == figures.scores[0] for score in figures.scores)
    flags = figures.verdicts.separation_flags(sharing)
    rank_of_score: dict[float, int] = {}
    for position, index in enumerate(figures.rows):
        row = rows[index]
        row.position = position
        row.score = figures.scores[position]
        row.interval = figures.intervals[position]
        row.rank = rank_of_score.setdefault(row.score, position + 1)
        row.rank_range = figures.verdicts.ranges[position]
        row.below_a_line = position in below_a_line
        row.not_separated_from_above, row.not_separated_from_best = flags[position]
    rows.sort(key=lambda row: len(figures.rows) if row.position is None else row.position)
    return figures.verdicts


def set_means(references: list[Row], columns: Sequence[Column]) -> None:
    """The baseline and the topline get a mean if every corpus has one."""
    total_weight = sum(column.weight for column in columns)
    for row in references:
        weighted = [
            cell.score * column.weight for cell, column in zip(row.cells, columns, strict=True) if cell
        ]
        if len(weighted) == len(columns):
            row.score = round(sum(weighted) / total_weight, statistics.DECIMALS)


def _figures(runs: list[list[ListedRun | None]], columns: Sequence[Column], method: Method) -> _Figures:
    board = (method, *((str(edition.corpus), edition.fingerprint, weight) for edition, weight in columns))
    keys = [[run and run.content_key for run in of_team] for of_team in runs]
    if len(runs) <= significance.MOST_RUNS_SHARED:
        return by_content.get_or_compute(partial(_compute, runs, columns, method), "board", board, keys)
    latest = _latest_of_large.get(board)
    if latest is None or latest[0] != keys:
        latest = (keys, _compute(runs, columns, method))
        _latest_of_large.put(board, latest, len(runs) * BYTES_PER_TEAM)
    return latest[1]


def _compute(runs: list[list[ListedRun | None]], columns: Sequence[Column], method: Method) -> _Figures:
    with_evidence = [
        statistics.Column(
            str(edition.corpus), weight, _evidence(edition, [of_team[index] for of_team in runs])
        )
        for index, (edition, weight) in enumerate(columns)
    ]
    by_rank = method.combine == Combine.MEAN_RANK
    combined = statistics.combine(
        with_evidence,
        by_rank=by_rank,
        missing_is_worst=method.missing == Missing.WORST,
        parallel=method.parallel,
    )
    ranked = {index: evidence for index, evidence in enumerate(combined) if evidence}
    best_first = sorted(ranked, key=lambda index: -ranked[index].score)
    teams = [ranked[index] for index in best_first]
    sign = metric(method, columns).sign
    intervals = [_interval(team, sign, len(teams) if by_rank else None) for team in teams]
    return _Figures(
        best_first, [sign * team.score for team in teams], intervals, significance.verdicts_on(teams)
    )


def _evidence(edition: Edition, runs: list[ListedRun | None]) -> list[Evidence | None]:
    found = iter(significance.evidence_of(edition, [run for run in runs if run]))
    return [next(found) if run else None for run in runs]


def _interval(team: Evidence, sign: int, last_place: int | None) -> tuple[float, float] | None:
    """It reaches at least to the score, as that of one corpus does."""
    replicates = sign * team.replicates
    bounds = interval(replicates.clip(1, last_place) if last_place else replicates, team.effective_units)
    if bounds is None:
        return None
    low, _, high = sorted(round(end, statistics.DECIMALS) for end in (*bounds, sign * team.score))
    return low, high
