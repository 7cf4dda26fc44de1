"""Intervals for a metric that can only be run: the test set is scored without each group of units in turn."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from scoring.arrays import Floats, Numbers
from scoring.stats import student, tallies
from scoring.stats.bootstrap import RESAMPLES, Bootstrap
from scoring.stats.tallies import Tally
from scoring.stats.weights import SEED

GROUPS = 40


class Jackknife(Bootstrap):
    """It stands in for the bootstrap. A replicate gives each group's deviation a normal weight."""

    def __init__(self, bootstrap: Bootstrap) -> None:
        """With the same units."""
        super().__init__(bootstrap.units)
        self._unit_of_row = bootstrap._unit_of_row
        self.keep_nothing()
        self.groups = min(GROUPS, self.units)
        # NumPy keeps a bit generator's raw stream stable across versions, but not its permutations.
        order = np.argsort(np.random.PCG64(SEED).random_raw(self.units), kind="stable")
        self._group_of_unit = order % self.groups
        self.group_of_row = self._group_of_unit
        if self._unit_of_row is not None:
            self.group_of_row = self._group_of_unit[self._unit_of_row]

    def effective_units(self, weights: Numbers) -> float:
        """The variance is estimated from the groups, however many units they hold."""
        if self.by_document:
            return student.effective_units(np.bincount(self.group_of_row, weights))
        return float(self.groups)

    def swapped_together(self, tally: Tally) -> Tally:
        return tallies.by_group(tally, self.group_of_row, self.groups)

    def contributions(self, score: float, scores_without: Floats) -> Floats:
        """By row, its part of its group's pseudo-value. They add up to the score, so a tally can hold them."""
        deviations = (self.groups - 1) * (scores_without.mean() - scores_without)
        by_group = (score + deviations) / self.groups
        return np.asarray((by_group / np.bincount(self.group_of_row))[self.group_of_row])

    def resampled_sums(self, by_unit: Sequence[Tally]) -> list[Floats]:
        return list(map(self._replicated, by_unit))

    def _replicated(self, by_unit: Tally) -> Floats:
        grouped = tallies.by_group(by_unit, self._group_of_unit, self.groups)
        by_group = np.hstack(list(tallies.in_blocks(grouped, np.arange(self.groups)))).T
        deviations = by_group - by_group.mean(axis=0)
        # With this, the replicates of `contributions` have the jackknife's variance.
        scale = math.sqrt(self.groups / max(1, self.groups - 1))
        return np.asarray(by_group.sum(axis=0) + scale * _normal_weights(self.groups) @ deviations)


@cache
def _normal_weights(groups: int) -> Floats:
    """By replicate and group. Their means are exactly 0, their variances 1, and their correlations 0."""
    raw = np.random.PCG64(SEED + 2).random_raw((2, RESAMPLES // 2, groups))
    radii, angles = ((raw >> np.uint64(11)) + 0.5) / 2.0**53
    half = np.sqrt(-2 * np.log(radii)) * np.cos(2 * np.pi * angles)  # Box and Muller's transform.
    weights = np.vstack((half, -half))
    root = np.linalg.cholesky(weights.T @ weights / (RESAMPLES - 1))
    return np.asarray(np.linalg.solve(root, weights.T).T)
