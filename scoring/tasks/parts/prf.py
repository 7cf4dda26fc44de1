"""Recall, precision and F, with the bakeoff's intervals."""

from scoring.arrays import Floats, ratio
from scoring.messages import gettext_noop
from scoring.stats.binomial import half_width
from scoring.tasks.base import Metric

MARGINS = {"recall": "cr", "precision": "cp"}


def f_score(true: Floats, predicted: Floats, right: Floats) -> Floats:
    return ratio(2 * right, true + predicted)


def compute(true: Floats, predicted: Floats, right: Floats, precision_trials: Floats) -> dict[str, Floats]:
    recall, precision = ratio(right, true), ratio(right, predicted)
    return {
        "f1": f_score(true, predicted, right),
        "precision": precision,
        "recall": recall,
        "cp": half_width(precision, precision_trials),
        "cr": half_width(recall, true),
    }


def describe(*, recall: str, cr: str, precision: str, cp: str) -> list[Metric]:
    """The metrics, from the meanings that depend on what a task counts."""
    return [
        Metric("recall", "R", recall),
        Metric("cr", "Cr", cr, decimals=6, can_rank=False),
        Metric("precision", "P", precision),
        Metric("cp", "Cp", cp, decimals=6, can_rank=False),
        Metric("f1", "F", gettext_noop("The harmonic mean of recall and precision.")),
    ]
