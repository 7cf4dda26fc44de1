"""Recall, precision and F, with the bakeoff's intervals."""

from scoring.arrays import Floats, ratio
from scoring.stats.binomial import half_width
from scoring.tasks.base import Metric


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


def describe(things: str, precision_trials: str) -> list[Metric]:
    margin = (
        "The bakeoff's margin of error for {0}: 2·√({0}(1−{0})/n), where n counts the {1} " + things + "."
    )
    return [
        Metric("recall", "R", f"Recall: the share of the true {things} that the run found."),
        Metric("cr", "Cr", margin.format("R", "true"), decimals=6),
        Metric("precision", "P", f"Precision: the share of the run's {things} that are right."),
        Metric("cp", "Cp", margin.format("P", precision_trials), decimals=6),
        Metric("f1", "F", "The harmonic mean of recall and precision."),
    ]
