"""The tally and the metrics of items that have any number of labels.

The tally has the three counts of each label of the truth, and then the four columns below.
"""

import numpy as np

from scoring.arrays import Bools, Floats, Ints, is_among, places_in, ratio
from scoring.formats.records.label_sets import LabelSets
from scoring.messages import gettext_noop
from scoring.stats import tallies
from scoring.stats.tallies import Tally
from scoring.tasks.base import Metric
from scoring.tasks.classes import averages
from scoring.tasks.classes.averages import Counts

STRAYS, ITEMS, ITEM_F1, EXACT = range(-4, 0)
METRICS = [
    averages.MACRO_F1,
    Metric(
        "micro_f1",
        gettext_noop("Micro F1"),
        gettext_noop("F over all the labels of all the items, so that common labels count most."),
    ),
    Metric(
        "item_f1",
        gettext_noop("Item F1"),
        gettext_noop("The mean of each item's F. An item that rightly has no label scores 1."),
    ),
    Metric(
        "exact_match",
        gettext_noop("Exact match"),
        gettext_noop("The share of items that have all their labels and no others."),
    ),
]


def matched(true: LabelSets, run: LabelSets) -> tuple[Ints, Bools]:
    """For each label that the run gives: its number in the truth or -1, and whether it is right."""
    given = places_in(run.names, true.names)[run.labels]
    width = len(true.names) + 1
    return given, is_among(run.rows * width + given, true.rows * width + true.labels)


def item_f1(true: LabelSets, run: LabelSets, is_right: Bools) -> Floats:
    right = np.bincount(run.rows[is_right], minlength=true.count)
    return ratio(2 * right, true.sizes + run.sizes, otherwise=1)


def tally(true: LabelSets, run: LabelSets) -> Tally:
    classes = len(true.names)
    width = 3 * classes - STRAYS
    given, is_right = matched(true, run)
    scores = item_f1(true, run, is_right)
    rows = np.arange(true.count)
    return tallies.of_entries(
        (true.count, width),
        [
            (true.rows, true.labels, 1),
            (run.rows, np.where(given >= 0, classes + given, width + STRAYS), 1),
            (run.rows[is_right], 2 * classes + given[is_right], 1),
            (rows, width + ITEMS, 1),
            (rows, width + ITEM_F1, scores),
            (rows[scores == 1], width + EXACT, 1),
        ],
    )


def measure(key: str, classes: list[str], sums: Floats) -> Floats:
    counts = Counts.leading(sums, len(classes))
    if key == "macro_f1":
        return averages.macro_f1(counts)
    if key == "micro_f1":
        tried = counts.true.sum(axis=0) + counts.predicted.sum(axis=0) + sums[STRAYS]
        return ratio(2 * counts.right.sum(axis=0), tried)
    if key in ("item_f1", "exact_match"):
        return ratio(sums[ITEM_F1 if key == "item_f1" else EXACT], sums[ITEMS])
    return averages.f_of_class(counts, classes.index(key.removeprefix("f1_")), 1)
