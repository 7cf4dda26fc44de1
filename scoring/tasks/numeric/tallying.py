"""A run's numbers as a tally, and the metrics from its sums."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from scoring.arrays import Floats, Ints, Numbers, ratio
from scoring.stats import ranks
from scoring.stats.ranks import Fingerprints
from scoring.tasks.numeric import influences, ordering
from scoring.tasks.numeric.ordering import Ordering

# The columns. X and Y are the run's and the truth's numbers, standardized so that no offset or scale costs digits.
ITEMS, GIVEN, FAULTS, SQUARED, ABSOLUTE, X, Y, XX, YY, XY = range(10)
# Each metric of ranks has a column for its figure, and the next for the influences.
RANK_COLUMNS = {"spearman": 10, "kendall": 12, "auc": 14, "average_precision": 16}
CORRELATIONS = ("spearman", "pearson", "kendall")
BANDS = 4
ROUNDING = 1e-12  # A smaller share of the mean square is no variance.
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class TrueNumbers:
    def __init__(self, values: Floats, is_binary: bool) -> None:
        self.values = values
        self.is_binary = is_binary
        self.ordering = Ordering(values)

    @cached_property
    def standardized(self) -> Floats:
        return _standardized(self.values, self.ordering)

    @property
    def bands(self) -> Ints:
        """The quarter of the order that each item lies in. Equal numbers stay together."""
        return ((self.ordering.ranks + 0.5) * BANDS).astype(np.intp)

    def tally(self, given: Floats) -> Floats:
        width = RANK_COLUMNS["average_precision" if self.is_binary else "kendall"] + 2
        tally = np.empty((len(given), width), order="F")
        for place, column in enumerate(self._columns(given)):
            tally[:, place] = column
        return tally

    def _columns(self, given: Floats) -> Iterator[Numbers | float]:
        """One at a time, so that each can reuse the memory of the last."""
        true_order, given_order = self.ordering, Ordering(given)
        pairs = ordering.pairs(true_order, given_order)
        yield from (1.0, given, pairs.faults)
        yield (given - self.values) ** 2
        yield np.abs(given - self.values)
        x, y = _standardized(given, given_order), self.standardized
        yield from (x, y)
        yield from (first * second for first, second in ((x, x), (y, y), (x, y)))
        yield from influences.spearman(true_order, given_order)
        yield from influences.kendall(true_order, given_order, pairs)
        if self.is_binary:
            yield from influences.widened(influences.auc(true_order, pairs))
            yield from influences.average_precision(true_order, given_order)

    def on_scale(self, key: str, given: Floats) -> Floats:
        """The run's numbers on the truth's scale, as far as the metric ignores the run's own."""
        if key in RANK_COLUMNS:
            order = Ordering(given)
            middles = (order.bounds[:-1] + order.bounds[1:]) // 2
            return np.asarray(self.values[self.ordering.order[middles]][order.groups])
        if key == "pearson":
            standardized = np.nan_to_num(_standardized(given, Ordering(given)))
            return np.asarray(self.values.mean() + self.values.std() * (standardized - standardized.mean()))
        return given

    def leads(self, key: str, first: Floats, second: Floats) -> Floats:
        """By item, how much better the first run is."""
        if key in RANK_COLUMNS:
            apart = ranks.units_apart(fingerprints(key, first), fingerprints(key, second))
            fewer_faults = second[:, FAULTS] - first[:, FAULTS]
            # So small a gap can come from a few other items.
            return fewer_faults * (np.abs(fewer_faults) > ranks.DRIFT * min(apart, ranks.FEW_UNITS))
        first_misses, second_misses = (
            np.abs(self.on_scale(key, tally[:, GIVEN]) - self.values) for tally in (first, second)
        )
        differs = first[:, GIVEN] != second[:, GIVEN]
        return np.asarray(differs * (second_misses - first_misses) / (self.values.std() or 1))


def measure(key: str, sums: Floats) -> Floats:
    def mean(column: int) -> Floats:
        return ratio(sums[column], sums[ITEMS], otherwise=np.nan)

    def deviation(column: int, squares: int) -> Floats:
        variance = mean(squares) - mean(column) ** 2
        return np.sqrt(np.where(variance <= ROUNDING * mean(squares), 0, variance))

    if key in RANK_COLUMNS:
        lowest = -1 if key in CORRELATIONS else 0
        return influences.moved(mean(RANK_COLUMNS[key]), mean(RANK_COLUMNS[key] + 1), lowest)
    if key == "pearson":
        # A resample in which the run happens to be constant has a correlation of 0.
        covariance = mean(XY) - mean(X) * mean(Y)
        return np.clip(ratio(covariance, deviation(X, XX) * deviation(Y, YY)), -1, 1)
    # Rounding can leave a sum below 0 when rows are taken out of it.
    return np.sqrt(np.maximum(mean(SQUARED), 0)) if key == "rmse" else np.maximum(mean(ABSOLUTE), 0)


def fingerprints(key: str, units: Floats) -> Fingerprints:
    """Under a metric of ranks they depend on the run's order alone, so that rescaling it changes nothing."""
    if key in RANK_COLUMNS:
        return np.rint(units[:, FAULTS] / units[:, ITEMS]).astype(np.uint32)
    bits = (units[:, GIVEN] + 0.0).view(np.uint64)  # Adding 0 turns −0 into 0.
    return np.asarray(bits * HASH_MULTIPLIER >> np.uint64(32), dtype=np.uint32)


def _standardized(values: Floats, order: Ordering) -> Floats:
    """NaN if all are equal. The centre is the median, which an outlier cannot pull away from the rest."""
    if len(order.sizes) == 1:
        return np.full(len(values), np.nan)
    centred = values - values[order.order[len(values) // 2]]
    centred /= np.abs(centred).max()  # The squares of tiny numbers would vanish.
    return np.asarray(centred / centred.std())
