"""Replicates of a macro average, which stay right when some classes have only a few items.

Resampling alone misjudges such a class. If its two items are both right, they are right in every resample; some
resamples lack it; and its F is too low on average, and lower again in a resample. So a rare class's score moves along
a straight line with its resampled counts instead. Runs stay paired, since the resamples are the only chance in it.
The constants were chosen by simulation, and `benchmarks/library/metric_simulation.py` checks them.

Every array is by class. Its first column is the whole test set's sum, and the others are the resamples'.
"""

import numpy as np

from scoring.arrays import Floats, ratio

WELL_FILLED = 30  # A class with this many items is resampled as it is.
ADDED_ITEMS = 2  # They smooth a score, and are half right as in Laplace's rule.
TRUST = 0.75  # For a run that is better than that, they get this share of its advantage.
# A variance from n items is too small, and grows by so many n-ths. The second is for a class that decides it alone.
WIDENING, LONE_WIDENING = 0.9, 2
UNTRIED_DEVIATION = 0.5


def macro_f(true: Floats, predicted: Floats, right: Floats, beta: float = 1) -> Floats:
    return macro_average(true, (beta**2 * true + predicted) / (beta**2 + 1), right)


def macro_average(true: Floats, tried: Floats, right: Floats) -> Floats:
    """The mean of right / tried over the truth's classes. Recall tries the true items, precision the predicted."""
    is_present = true[:, 0] > 0
    scores = ratio(right[:, :1], tried[:, :1])
    if (scores[is_present] == 1).all():  # A perfect run has no spread here, as under every other metric.
        return np.full(true.shape[1] - 1, float(is_present.any()))
    is_rare = is_present & (np.minimum(true[:, 0], tried[:, 0]) < WELL_FILLED)
    is_filled = is_present & ~is_rare

    # Even a large class can be missing from a resample, if a few documents hold all its items.
    resampled = ratio(right[is_filled, 1:], tried[is_filled, 1:])
    sums = np.where(true[is_filled, 1:] > 0, resampled, scores[is_filled]).sum(axis=0)
    if not is_rare.any():
        return np.clip(ratio(sums, is_present.sum()), 0, 1)

    rarity = ratio(np.ones(1), true[:, 0])
    shares_of_variance = ratio(rarity, rarity.sum())
    moves = is_rare & (tried[:, 0] > 0)
    advantage = max(0, (scores[is_present].sum() + 1) / (is_present.sum() + 2) - 0.5)
    expected = 0.5 + TRUST * advantage
    sums += scores[is_rare].sum() + _deviations(
        tried[moves], right[moves], shares_of_variance[moves], expected
    )

    # The precision of a rare class that is never predicted is 0 only by convention, and may be so by luck.
    untried = true[is_rare & ~moves & (true[:, 0] < WELL_FILLED)]
    sums += UNTRIED_DEVIATION * ((untried[:, :1] - untried[:, 1:]) / np.sqrt(untried[:, :1])).sum(axis=0)
    return np.clip(ratio(sums, is_present.sum()), 0, 1)


def _deviations(tried: Floats, right: Floats, shares_of_variance: Floats, expected: float) -> Floats:
    """How far the sum of the rare classes' scores moves in each resample."""
    sizes = tried[:, 0]
    scores = right[:, 0] / sizes
    smoothed = (right[:, 0] + ADDED_ITEMS * expected) / (sizes + ADDED_ITEMS)
    more_tried = tried[:, 1:] - tried[:, :1]
    more_right = right[:, 1:] - right[:, :1]

    slopes = np.sqrt(1 + (WIDENING + LONE_WIDENING * shares_of_variance) / sizes) / sizes
    deviations = slopes @ more_right - (slopes * smoothed) @ more_tried

    # A ratio is too low on average if its numerator's excess goes with a large denominator.
    covariances = np.mean((more_right - scores[:, None] * more_tried) * more_tried, axis=1)
    bias = covariances / sizes**2 * (1 + 1 / sizes)
    # A lone class that is all right can only be worse in truth. Among many, such accidents cancel.
    lean = shares_of_variance * (smoothed - scores)
    return np.asarray(deviations + (bias + lean).sum())
