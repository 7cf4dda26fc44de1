"""Truths and runs of numbers, and the oracles' figures for them."""

import numpy as np
from scipy import stats
from sklearn import metrics

from tests.library.helpers import file, scorer

ORACLES = {
    "spearman": lambda true, given: stats.spearmanr(true, given).statistic,
    "pearson": lambda true, given: stats.pearsonr(true, given).statistic,
    "kendall": lambda true, given: stats.kendalltau(true, given).statistic,
    "rmse": metrics.root_mean_squared_error,
    "mae": metrics.mean_absolute_error,
    "auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
}
OF_RANKS = ["spearman", "kendall", "auc", "average_precision"]


def table(numbers):
    return "id,score\n" + "".join(f"i{row},{float(number)!r}\n" for row, number in enumerate(numbers))


def scored(true, *runs, **options):
    prepared = scorer("number", table(true), **options)
    return prepared, prepared.score([file(table(run)) for run in runs])


def drawn(key, items=400, seed=0):
    """A truth with ties that suits the metric, a run, and a worse run."""
    random = np.random.default_rng(seed)
    hidden, first, second = random.normal(size=(3, items))
    true = hidden > 0.8 if key in ("auc", "average_precision") else hidden.round(1)
    return true.astype(float), (hidden + 0.6 * first).round(2), (hidden + 1.2 * second).round(2)
