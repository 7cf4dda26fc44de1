"""Which runs differ significantly, and the ranks that each could therefore hold."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Bools, Floats, Numbers, ratio

ALPHA = 0.05
# The normal approximation fails for runs that differ in this many units or fewer.
FEW_UNITS = 5

Fingerprints = NDArray[np.uint32]


class Evidence(NamedTuple):
    """All that ranking needs to know of a run."""

    score: float
    replicates: Floats
    fingerprints: Fingerprints


def fingerprints(units: Numbers) -> Fingerprints:
    """A hash of each unit's counts, by which two runs tell in how many units they differ."""
    multipliers = np.random.PCG64(0).random_raw(units.shape[1]) | np.uint64(1)
    blocks = np.array_split(units, 1 + units.size // 2**20)  # A wide tally is never held in doubles whole.
    hashes = [np.rint(block * 2.0**20).astype(np.int64).view(np.uint64) @ multipliers for block in blocks]
    return np.asarray(np.concatenate(hashes) >> np.uint64(32), dtype=np.uint32)


def p_values(runs: Sequence[Evidence]) -> Floats:
    """Two-sided, uncorrected p for every pair, from the standard error of its paired difference."""
    scores = np.array([run.score for run in runs])
    replicates = np.array([run.replicates for run in runs])
    centred = replicates - replicates.mean(axis=1, keepdims=True)
    covariance = centred @ centred.T / (centred.shape[1] - 1)
    variance = covariance.diagonal()
    first, second = np.triu_indices(len(runs), 1)
    error = np.sqrt(np.maximum(variance[first] + variance[second] - 2 * covariance[first, second], 0))
    gap = np.abs(scores[first] - scores[second])
    z = np.where(gap == 0, 0, ratio(gap, error, otherwise=np.inf))
    p = np.ones((len(runs), len(runs)))
    p[first, second] = list(map(math.erfc, (z / math.sqrt(2)).tolist()))
    p[_nearly_identical(np.array([run.fingerprints for run in runs])) | np.isnan(p)] = 1
    return np.minimum(p, p.T)


def separated(runs: Sequence[Evidence]) -> Bools:
    """One verdict a pair, after Holm's correction over all pairs."""
    p = p_values(runs)
    ordered = np.sort(p[np.triu_indices(len(runs), 1)])
    failures = ordered[ordered > ALPHA / np.arange(len(ordered), 0, -1)]
    return np.less(p, failures[0] if len(failures) else 1)


def rank_ranges(runs: Sequence[Evidence]) -> list[tuple[int, int]]:
    """From 1 + the runs that are significantly better to N − those that are significantly worse."""
    if not runs:
        return []
    scores = np.array([run.score for run in runs])
    beats = separated(runs) & (scores[:, None] > scores[None, :])
    best, worst = 1 + beats.sum(axis=0), len(runs) - beats.sum(axis=1)
    return list(zip(best.tolist(), worst.tolist(), strict=True))


def format_range(rank_range: Sequence[int] | None) -> str:
    return "–".join(map(str, dict.fromkeys(rank_range))) if rank_range else "–"


def _nearly_identical(prints: Fingerprints) -> Bools:
    """Marks, above the diagonal, the pairs that differ in few units. Most drop out in the first block."""
    near = np.zeros((len(prints), len(prints)), dtype=bool)
    for run, own in enumerate(prints):
        others = np.arange(run + 1, len(prints))
        differences = np.zeros(len(others), dtype=np.intp)
        start, width = 0, 64
        while len(others) and start < len(own):
            block = slice(start, start + width)
            differences += np.count_nonzero(prints[others, block] != own[block], axis=1)
            few = differences <= FEW_UNITS
            others, differences = others[few], differences[few]
            start, width = start + width, width * 4
        near[run, others] = True
    return near
