"""Teams' scores on several corpora, combined into evidence that is ranked as that of one corpus is."""

import hashlib
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Ints
from scoring.stats.bootstrap import RESAMPLES
from scoring.stats.ranks import Evidence, Fingerprints

DECIMALS = 12  # Beyond these, equal means would differ by the order in which they were added.
# Resampled ranks lean to the observed ones, most of all at the ends of a table, so a plain bootstrap would separate
# equal teams. The scores' deviations are widened before they are ranked, and the ranks' deviations afterwards.
SCORE_SPREAD = math.sqrt(2)  # As far as two test sets lie apart.
RANK_SPREAD = 1.25  # Equal teams' ranks then still lack about a third of their variance.


class Column(NamedTuple):
    """One corpus of a board."""

    name: str  # It seeds the order of the corpus's replicates.
    weight: float
    runs: Sequence[Evidence | None]  # One for each team, in the same order in every column.


def combine(
    columns: Sequence[Column],
    *,
    by_rank: bool = False,
    missing_is_worst: bool = False,
    parallel: bool = False,
) -> list[Evidence | None]:
    """Each team's weighted mean score, or its mean rank negated. None for a team that is not ranked.

    A mean needs metrics of one direction and scale. Parallel corpora need the same number of units.
    """
    by_team = list(zip(*(column.runs for column in columns), strict=True))
    has_enough = any if missing_is_worst else all
    ranked = [team for team, runs in enumerate(by_team) if has_enough(runs)]
    if not ranked:
        return [None] * len(by_team)
    # A team that is not ranked pushes nobody down, and a corpus without any run tells no teams apart.
    columns = [column._replace(runs=[column.runs[team] for team in ranked]) for column in columns]
    columns = [column for column in columns if any(column.runs)]
    combined = dict(zip(ranked, _combine(columns, by_rank, parallel), strict=True))
    return [combined.get(team) for team in range(len(by_team))]


def _combine(columns: Sequence[Column], by_rank: bool, parallel: bool) -> list[Evidence]:
    total_weight = sum(column.weight for column in columns)
    means = np.zeros((len(columns[0].runs), 1 + RESAMPLES))  # A team's score, and then its replicates.
    variances = []
    units = []
    fingerprints = []
    for column in columns:
        runs = _filled(column.runs, by_rank)
        values = np.array([np.append(run.score, run.replicates) for run in runs])
        if by_rank:
            values = _negated_ranks(values)
        if not parallel:
            values[:, 1:] = values[:, 1:][:, _order_of_replicates(column.name)]
        values *= column.weight / total_weight
        means += values
        variances.append(np.nan_to_num(values[:, 1:].var(axis=1)).mean())
        units.append(runs[0].effective_units)
        fingerprints.append([run.fingerprints for run in runs])

    effective_units = min(units) if parallel else _pooled_units(np.array(variances), np.array(units))
    joined = [_joined(of_team, parallel) for of_team in zip(*fingerprints, strict=True)]
    return [
        Evidence(float(values[0]), values[1:], prints, effective_units)
        for values, prints in zip(np.round(means, DECIMALS), joined, strict=True)
    ]


def _filled(runs: Sequence[Evidence | None], by_rank: bool) -> list[Evidence]:
    """A missing run counts as the corpus's worst. Among ranks, it comes after that too."""
    worst = min(filter(None, runs), key=lambda run: run.score)
    if by_rank:
        undefined = np.full(RESAMPLES, np.nan)
        worst = Evidence(np.nan, undefined, np.zeros_like(worst.fingerprints), worst.effective_units)
    return [run or worst for run in runs]


def _order_of_replicates(name: str) -> Ints:
    """All corpora draw from one random stream, so two sorted truths would rise and fall together."""
    seed = int.from_bytes(hashlib.sha256(name.encode()).digest())
    # NumPy keeps a bit generator's raw stream stable across versions, but not its permutations.
    return np.argsort(np.random.PCG64(seed).random_raw(RESAMPLES), kind="stable")


def _negated_ranks(values: Floats) -> Floats:
    """An undefined score comes last."""
    scores = values[:, :1]
    widened = scores + SCORE_SPREAD * (values - scores)
    ranks = _mid_ranks(np.where(np.isnan(widened), -np.inf, widened))
    observed, resampled = ranks[:, :1], ranks[:, 1:]
    # Resampled ranks drift to the middle of the table, so they are centred on the observed ones.
    deviations = resampled - resampled.mean(axis=1, keepdims=True)
    if (np.isfinite(scores[:, 0]) & np.isnan(values[:, 1:]).all(axis=1)).any():
        deviations[:] = np.nan  # A score that has no interval leaves the spread of every rank unknown.
    return -np.hstack([observed, observed + RANK_SPREAD * deviations])


def _mid_ranks(values: Floats) -> Floats:
    """Within each column, from 1 for the highest. Equal values share the mean of their places."""
    order = np.argsort(-values, axis=0)
    ordered = np.take_along_axis(values, order, axis=0)
    places = np.arange(1, len(values) + 1)[:, None]
    edge = np.ones((1, values.shape[1]), dtype=bool)
    differs = ordered[1:] != ordered[:-1]
    first = np.maximum.accumulate(np.where(np.vstack([edge, differs]), places, 0))
    last = np.minimum.accumulate(np.where(np.vstack([differs, edge]), places, len(values))[::-1])[::-1]
    ranks = np.empty_like(values)
    np.put_along_axis(ranks, order, (first + last) / 2, axis=0)
    return ranks


def _pooled_units(variances: Floats, units: Floats) -> float:
    """Welch and Satterthwaite's degrees of freedom, plus one: a corpus counts by its share of the variance."""
    if not variances.any():
        return float(units.min())
    shares = variances / variances.sum()
    freedom = 1 / np.sum(shares**2 / np.maximum(1, units - 1))
    return round(float(freedom) + 1, 6)


def _joined(by_corpus: Sequence[Fingerprints], parallel: bool) -> Fingerprints:
    """Runs that differ in few units are never separated. A unit and its translations count as one."""
    if not parallel:
        return np.concatenate(by_corpus)
    # A fingerprint may be a count that drifts, and a mean of such counts drifts no further.
    return np.asarray(np.sum(by_corpus, axis=0, dtype=np.uint64) // len(by_corpus), dtype=np.uint32)
