"""Metrics of three counts for each class: its true items, the run's, and those that the run has right.

Every array is by class and trial. A macro average is over the classes that the trial's truth has.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, ratio
from scoring.messages import gettext as _
from scoring.messages import gettext_noop, listed
from scoring.refusal import Refusal, quote
from scoring.stats import rare_classes
from scoring.tasks.base import Metric
from scoring.tasks.parts import spelling

MOST_SHOWN_CLASSES = 20  # With more, a table has no column for each by default.
MOST_LISTED = 20
GREATEST_BETA = 100

MACRO_F1 = Metric(
    "macro_f1",
    gettext_noop("Macro F1"),
    gettext_noop("The mean of F over the truth's classes, each counting equally."),
)


class Counts(NamedTuple):
    true: Floats
    predicted: Floats
    right: Floats

    @classmethod
    def leading(cls, sums: Floats, classes: int) -> "Counts":
        """From the sums of a tally that opens with a block of columns for each of the three."""
        return cls(*np.split(sums[: 3 * classes], 3))


def f1_by_class(counts: Counts) -> Floats:
    # The counts are whole, and nothing is right where there is nothing. This is quicker than `ratio`.
    scores = counts.true + counts.predicted
    np.maximum(scores, 1, out=scores)
    np.divide(counts.right, scores, out=scores)
    scores *= 2
    return scores


def macro_f1(counts: Counts) -> Floats:
    return _mean_over_classes(f1_by_class(counts), counts)


def weighted_f1(counts: Counts) -> Floats:
    return ratio(np.einsum("ct,ct->t", f1_by_class(counts), counts.true), counts.true.sum(axis=0))


def macro_precision(counts: Counts) -> Floats:
    return _mean_over_classes(_share_right(counts, counts.predicted), counts)


def macro_recall(counts: Counts) -> Floats:
    return _mean_over_classes(_share_right(counts, counts.true), counts)


def f1_of_macro(counts: Counts) -> Floats:
    return _harmonic_mean(macro_precision(counts), macro_recall(counts))


def f_of_class(counts: Counts, place: int, beta: float) -> Floats:
    true, predicted, right = (by_class[place] for by_class in counts)
    return ratio((1 + beta**2) * right, beta**2 * true + predicted)


def _share_right(counts: Counts, tried: Floats) -> Floats:
    shares = np.maximum(tried, 1)
    return np.divide(counts.right, shares, out=shares)


def _mean_over_classes(scores: Floats, counts: Counts) -> Floats:
    # A class that the truth lacks scores 0, so it adds nothing to the sum.
    return ratio(scores.sum(axis=0), np.count_nonzero(counts.true, axis=0))


def _harmonic_mean(precision: Floats, recall: Floats) -> Floats:
    return ratio(2 * precision * recall, precision + recall)


def _precision_replicates(counts: Counts) -> Floats:
    return rare_classes.macro_average(counts.true, counts.predicted, counts.right)


def _recall_replicates(counts: Counts) -> Floats:
    return rare_classes.macro_average(counts.true, counts.true, counts.right)


# For `Task.replicates_of`: the averages whose resamples must allow for rare classes.
REPLICATES: dict[str, Callable[[Counts], Floats]] = {
    "macro_f1": lambda counts: rare_classes.macro_f(*counts),
    "macro_precision": _precision_replicates,
    "macro_recall": _recall_replicates,
    "f1_of_macro": lambda counts: _harmonic_mean(_precision_replicates(counts), _recall_replicates(counts)),
}


def each_class(counts: Counts, classes: Sequence[str]) -> dict[str, Floats]:
    return {f"f1_{name}": scores for name, scores in zip(classes, f1_by_class(counts), strict=True)}


def describe_each_class(classes: Sequence[str]) -> list[Metric]:
    is_shown = len(classes) <= MOST_SHOWN_CLASSES
    meaning = gettext_noop("F for one class alone.")
    return [Metric(f"f1_{name}", f"F {name}", meaning, is_shown=is_shown) for name in classes]


def describe_positive(name: str, beta: float) -> Metric:
    meaning = gettext_noop(
        "F for the positive class. Recall counts as many times as precision as its number says."
    )
    return Metric("f_positive", f"F{beta:g} {name}", meaning)


def positive_place(positive: str, beta: float, classes: Sequence[str]) -> int | None:
    """Which of the truth's classes the option `positive` names, if it is set."""
    if not (math.isfinite(beta) and 0 < beta <= GREATEST_BETA):
        raise Refusal(_("The option beta must be above 0 and at most {most}.").format(most=GREATEST_BETA))
    if not positive:
        if beta != 1:
            raise Refusal(
                _("The option beta is for F of one class. Name that class with the option positive.")
            )
        return None
    name = spelling.respeller(classes)(positive)
    if name not in classes:
        cause = _("The option positive names {name}, which is not among the truth's classes: {names}.")
        raise Refusal(cause.format(name=quote(positive), names=some_of(classes)))
    return classes.index(name)


def place_among(place: int | None, classes: Sequence[str], fewer: Sequence[str]) -> int | None:
    """The place of the same class among fewer, if they have it."""
    return fewer.index(classes[place]) if place is not None and classes[place] in fewer else None


def some_of(names: Iterable[str]) -> str:
    quoted = list(map(quote, names))
    return listed(quoted[:MOST_LISTED] + ["…"] * (len(quoted) > MOST_LISTED))
