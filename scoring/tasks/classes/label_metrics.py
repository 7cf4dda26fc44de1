"""The tally and the metrics of items that have one class each.

The tally has the three counts of each class, a column for labels outside them, and the terms of any grades.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Floats, Ints, places_in
from scoring.formats.document import Tags
from scoring.messages import gettext_noop
from scoring.stats import tallies
from scoring.stats.tallies import Tally
from scoring.tasks.base import Metric
from scoring.tasks.classes import agreement, averages
from scoring.tasks.classes.agreement import Scale
from scoring.tasks.classes.averages import Counts

_unshown = partial(Metric, is_shown=False)
METRICS = [
    averages.MACRO_F1,
    Metric(
        "accuracy", gettext_noop("Accuracy"), gettext_noop("The share of items that have the right label.")
    ),
    _unshown(
        "weighted_f1",
        gettext_noop("Weighted F1"),
        gettext_noop("The mean of F over the truth's classes, each counting by its number of items."),
    ),
    _unshown(
        "macro_precision",
        gettext_noop("Macro P"),
        gettext_noop("The mean of precision over the truth's classes."),
    ),
    _unshown(
        "macro_recall",
        gettext_noop("Macro R"),
        gettext_noop("The mean of recall over the truth's classes, also called balanced accuracy."),
    ),
    _unshown(
        "f1_of_macro",
        gettext_noop("F1 of macros"),
        gettext_noop("The harmonic mean of macro precision and macro recall."),
    ),
    _unshown("mcc", "MCC", gettext_noop("Matthews' correlation of run and truth. Guessing scores 0.")),
    _unshown(
        "kappa", gettext_noop("Kappa"), gettext_noop("Cohen's kappa: agreement with the truth beyond chance.")
    ),
]
QUADRATIC_KAPPA = _unshown(
    "quadratic_kappa",
    "QWK",
    gettext_noop("Quadratic weighted kappa: an error costs the square of the steps between the two classes."),
)
OF_COUNTS: dict[str, Callable[[Counts], Floats]] = {
    "macro_f1": averages.macro_f1,
    "accuracy": agreement.accuracy,
    "weighted_f1": averages.weighted_f1,
    "macro_precision": averages.macro_precision,
    "macro_recall": averages.macro_recall,
    "f1_of_macro": averages.f1_of_macro,
    "kappa": agreement.kappa,
}


@dataclass(frozen=True)
class LabelMetrics:
    classes: list[str]
    scale: Scale | None
    positive: int | None
    beta: float

    def tally(self, true: Ints, run: Tags) -> Tally:
        classes = len(self.classes)
        predicted = places_in(run.names, self.classes)[run.ids]
        rows = np.arange(len(true))
        is_known = predicted >= 0
        is_right = predicted == true
        entries: list[tuple[Ints, ArrayLike, ArrayLike]] = [
            (rows, true, 1),
            (rows[is_known], classes + predicted[is_known], 1),
            (rows[is_right], 2 * classes + true[is_right], 1),
            (rows[~is_known], 3 * classes, agreement.stray_shares(run.ids[~is_known])),
        ]
        width = 3 * classes + 1
        if self.scale:
            terms = self.scale.columns(self.classes, true, run.names, run.ids)
            entries += [(rows, width + place, column) for place, column in enumerate(terms.T)]
            width += agreement.GRADE_COLUMNS
        return tallies.of_entries((len(rows), width), entries)

    def counts(self, sums: Floats) -> Counts:
        return Counts.leading(sums, len(self.classes))

    def measure(self, key: str, sums: Floats) -> Floats:
        counts = self.counts(sums)
        others = sums[3 * len(self.classes) :]
        if key in OF_COUNTS:
            return OF_COUNTS[key](counts)
        if key == "mcc":
            return agreement.mcc(counts, others[0])
        if key == "quadratic_kappa":
            return agreement.quadratic_kappa(counts.true.sum(axis=0), others[1:])
        if key == "f_positive" and self.positive is not None:
            return averages.f_of_class(counts, self.positive, self.beta)
        return averages.f_of_class(counts, self.classes.index(key.removeprefix("f1_")), 1)

    def compute(self, sums: Floats) -> dict[str, Floats]:
        overall = {metric.key: self.measure(metric.key, sums) for metric in self._overall()}
        by_class = averages.each_class(self.counts(sums), self.classes)
        return overall | {key: scores for key, scores in by_class.items() if key not in overall}

    def describe(self) -> list[Metric]:
        by_class = averages.describe_each_class(self.classes)
        return self._overall() + [metric for metric in by_class if metric.key not in OF_COUNTS]

    def _overall(self) -> list[Metric]:
        metrics = [*METRICS, QUADRATIC_KAPPA] if self.scale else [*METRICS]
        if self.positive is not None:
            metrics.append(averages.describe_positive(self.classes[self.positive], self.beta))
        return metrics
