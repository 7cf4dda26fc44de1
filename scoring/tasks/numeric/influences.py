"""The metrics of ranks, which are no functions of sums, in a form that a tally can hold.

An item's influence is how fast the metric changes with its weight. The influences add up to 0, and their mean in a
resample is the metric's change to the first order. So a tally holds the exact figure and each item's influence.
"""

import math
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, ratio
from scoring.tasks.numeric.ordering import Ordering, Pairs

FURTHEST_LOGIT = 30
T_EXCESS = 1.2  # At 95%, t is about 1 + 1.2 / freedom times the normal deviate.


class Figure(NamedTuple):
    value: float
    influences: Floats | float


UNDEFINED = Figure(math.nan, 0.0)


def spearman(true: Ordering, given: Ordering) -> Figure:
    if 1 in (len(true.sizes), len(given.sizes)):
        return UNDEFINED
    products = true.ranks * given.ranks
    covariance = products.mean()
    # An item's weight also lifts the ranks of all the items above it.
    lifts = (given.sums_above(true.ranks) + true.sums_above(given.ranks)) / len(true)
    variances = [float(np.mean(side.ranks**2)) for side in (true, given)]
    spread = math.sqrt(variances[0] * variances[1])
    value = covariance / spread
    influences = (products + lifts - 3 * covariance) / spread
    for side, variance in zip((true, given), variances, strict=True):
        if side.has_ties:  # The variance of ranks is (1 − the sum of the groups' cubed shares) / 12.
            squared_shares = (side.equals / len(side)) ** 2
            influences += value / (8 * variance) * (squared_shares - squared_shares.mean())
    return Figure(value, influences)


def kendall(true: Ordering, given: Ordering, pairs: Pairs) -> Figure:
    """τ-b."""
    if 1 in (len(true.sizes), len(given.sizes)):
        return UNDEFINED
    true_unequal, given_unequal = len(true) - true.equals, len(true) - given.equals
    true_mean, given_mean = true_unequal.mean(), given_unequal.mean()
    agreements = (pairs.concordant - pairs.discordant) / math.sqrt(true_mean * given_mean)
    value = agreements.mean()
    return Figure(value, 2 * agreements - value * (true_unequal / true_mean + given_unequal / given_mean))


def auc(true: Ordering, pairs: Pairs) -> Figure:
    """The influences are DeLong's."""
    if len(true.sizes) == 1:
        return UNDEFINED
    placements = 1 - pairs.faults / (2 * (len(true) - true.equals))
    value = placements[true.groups == 1].mean()
    return Figure(value, (placements - value) * (len(true) / true.equals))


def average_precision(true: Ordering, given: Ordering) -> Figure:
    """Each distinct number of the run is one threshold, as in scikit-learn."""
    if len(true.sizes) == 1:
        return UNDEFINED
    positives = np.bincount(given.groups, true.groups)
    accepted = len(true) - given.bounds[:-1]
    precisions = np.cumsum(positives[::-1])[::-1] / accepted
    value = float(positives @ precisions / true.sizes[1])
    # An item is accepted at every threshold up to its own, and moves the precision at each.
    of_negative = -np.cumsum(positives * precisions / accepted)
    of_positive = precisions - value + np.cumsum(positives * (1 - precisions) / accepted)
    influences = np.where(true.groups, of_positive[given.groups], of_negative[given.groups])
    return Figure(value, influences * (len(true) / true.sizes[1]))


def widened(figure: Figure) -> Figure:
    """For a spread that rests on a few items, as a high AUC's does on the few positives that are ranked low.

    Such a spread is itself uncertain. It grows as Student's t does, at Satterthwaite's degrees of freedom.
    """
    squares = np.square(figure.influences)
    if not squares.any():
        return figure
    freedom = 2 * squares.sum() ** 2 / np.square(squares).sum()
    return Figure(figure.value, figure.influences * (1 + T_EXCESS / freedom))


def moved(value: Floats, change: Floats, lowest: float) -> Floats:
    """A value between `lowest` and 1 after a change on the logit's scale, which for a correlation is Fisher's z."""
    width = 1 - lowest
    share = np.clip((value - lowest) / width, 0, 1)
    logits = np.clip(ratio(change / width, share * (1 - share)), -FURTHEST_LOGIT, FURTHEST_LOGIT)
    raised = share * np.exp(logits)
    return lowest + width * raised / (raised + (1 - share))
