"""A measure is a mean over rated items. Its tally has two columns: an item's rating, and 1 if it has one."""

import numpy as np

from scoring.arrays import Floats, ratio
from scoring.messages import gettext_noop
from scoring.stats.permutation import Permutations
from scoring.tasks.base import Metric

MEANING = gettext_noop("The mean rating of the run's rated items. The organizers provided the ratings.")
RATED_ITEMS = Metric(
    "rated_items",
    gettext_noop("Rated"),
    gettext_noop("How many of the run's items have a rating."),
    decimals=0,
    can_rank=False,
    is_shown=False,
)


def tally_of(ratings: Floats) -> Floats:
    """NaN is an item without a rating."""
    return np.column_stack((np.nan_to_num(ratings), ~np.isnan(ratings)))


def mean(sums: Floats) -> Floats:
    return ratio(sums[0], sums[1], otherwise=np.nan)


def leads(first: Floats, second: Floats) -> Floats:
    """On the items in which both runs were rated."""
    in_both = (first[:, 1] > 0) & (second[:, 1] > 0)
    return np.asarray(first[in_both, 0] - second[in_both, 0])


def p_value(first: Floats, second: Floats) -> float | None:
    """A paired test of two tallies by unit, which need not have ratings of the same items.

    Swapping the ratings themselves would even out how many each run has, and so hide the noise of a run with few.
    What is swapped is each unit's share of its run's distance from the mean of both. For runs with the same rated
    items, that is the plain permutation test.
    """
    if not (first[:, 1].any() and second[:, 1].any()):
        return None
    pooled = mean((first + second).sum(axis=0))
    shares = [(run[:, :1] - pooled * run[:, 1:]) / run[:, 1].sum() for run in (first, second)]
    return Permutations(shares, lambda sums: sums[0]).p_value(0, 1)
