"""Any number of labels for each item."""

from collections import Counter
from dataclasses import replace

import numpy as np

from scoring.arrays import is_among
from scoring.formats.records.label_sets import LabelSets
from scoring.messages import gettext_noop
from scoring.tasks.classes import set_metrics
from scoring.tasks.reviews.base import RUN, TRUTH, Items, Line, Mistake, Piece, Review, grouping, joined

MISSED, SPURIOUS = gettext_noop("missed label"), gettext_noop("spurious label")
KINDS = {
    MISSED: gettext_noop("The item has the label, and the run does not give it."),
    SPURIOUS: gettext_noop("The run gives a label that the item does not have."),
}
SIZES = ["0", "1", "2", "3", "4+"]
NOTHING = "–"


class SetReviewer:
    def __init__(self, ids: list[str], texts: list[str], true: LabelSets) -> None:
        self.ids = ids
        self.texts = texts
        self.true = true

    def __call__(self, run: LabelSets) -> Review:
        true = self.true
        given, is_right = set_metrics.matched(true, run)
        width = len(true.names)
        is_found = is_among(true.rows * width + true.labels, (run.rows * width + given)[is_right])
        items = gettext_noop("items")
        by_label = grouping(
            gettext_noop("Class"),
            "F",
            items,
            true.names,
            true.count,
            Items(true.rows, true.labels),
            is_found,
            Items(run.rows, given),
        )
        by_size = grouping(
            gettext_noop("Number of true labels"),
            gettext_noop("Item F1"),
            items,
            SIZES,
            true.count,
            Items(np.arange(true.count), np.minimum(true.sizes, len(SIZES) - 1)),
            set_metrics.item_f1(true, run, is_right),
        )
        missed = [
            Mistake(row, 0, MISSED, true.names[label], NOTHING)
            for row, label in zip(true.rows[~is_found].tolist(), true.labels[~is_found].tolist(), strict=True)
        ]
        spurious = [
            Mistake(row, 0, SPURIOUS, NOTHING, run.names[label])
            for row, label in zip(run.rows[~is_right].tolist(), run.labels[~is_right].tolist(), strict=True)
        ]

        def show(row: int) -> list[Line]:
            true_names, given_names = true.names_at(row), run.names_at(row)
            description = Piece(": ".join(filter(None, (self.ids[row], self.texts[row]))))
            return [
                Line(gettext_noop("Item"), [description]),
                Line(TRUTH, _marked(true_names, given_names)),
                Line(RUN, _marked(given_names, true_names)),
            ]

        lengths = np.array(list(map(len, self.texts))) if any(self.texts) else None
        title = gettext_noop("Item length, in characters")
        groupings = [replace(by_label, is_named_by_data=True), by_size]
        confusions = _confusions(missed, spurious, set(true.names))
        return Review(lengths, title, groupings, KINDS, confusions, sorted(missed + spurious), show)


def _marked(names: list[str], others: list[str]) -> list[Piece]:
    return joined((Piece(name, name not in others) for name in names), ", ") or [Piece(NOTHING)]


def _confusions(
    missed: list[Mistake], spurious: list[Mistake], classes: set[str]
) -> Counter[tuple[str, str]]:
    """Only where an item lacks one label and has one too many is it clear which stood in for which."""
    times = Counter(mistake.row for mistake in missed + spurious)
    given = {mistake.row: mistake.given for mistake in spurious if mistake.given in classes}
    return Counter(
        (mistake.true, given[mistake.row])
        for mistake in missed
        if times[mistake.row] == 2 and mistake.row in given
    )
