import csv

import numpy as np
import pytest

from scoring import Scorer
from scoring.comparison import compare
from scoring.stats import binomial, overlap
from scoring.tasks.parts import prf
from scoring.tasks.ws import Segmentation
from tests.library.helpers import file
from tests.library.stats.runs import TRUTH, run_wrong_in


def test_all_130_published_intervals(data):
    rows = list(csv.DictReader((data / "sighan2006-paper/ws_results.csv").read_text().splitlines()))
    assert len(rows) == 65  # Each has two intervals.
    for row in rows:
        for key, margin in (("recall", "cr"), ("precision", "cp")):
            half_width = binomial.half_width(float(row[key]), int(row["n"]))
            assert f"{half_width:.6f}" == row[margin]


def test_runs_overlap_only_when_both_recall_and_precision_do():
    def intervals(recall, precision):
        return overlap.bakeoff_intervals(
            {"recall": recall, "precision": precision, "cr": 0.01, "cp": 0.01}, None, prf.MARGINS
        )

    assert overlap.overlap(intervals(0.9, 0.9), intervals(0.915, 0.885))
    assert not overlap.overlap(intervals(0.9, 0.9), intervals(0.9, 0.87))
    assert not overlap.overlap(intervals(0.9, 0.9), intervals(0.93, 0.9))


def test_without_recall_and_precision_the_bootstrap_intervals_overlap():
    low, middle, high = (
        overlap.bakeoff_intervals({"bleu": 1}, pair, {}) for pair in ((1, 3), (2, 5), (4, 6))
    )
    assert (overlap.overlap(low, middle), overlap.overlap(low, high)) == (True, False)


@pytest.mark.parametrize(
    ("margins", "overlaps"),
    [({"recall": "cr"}, True), ({"precision": "cp"}, False), ({"precision": "cr"}, True), ({}, False)],
)
def test_a_tasks_choice_of_margins_decides_whether_runs_overlap(margins, overlaps):
    class Chosen(Segmentation):
        def compute(self, answers, sums):
            return super().compute(answers, sums) | {"cr": np.ones_like(sums[0])}  # Wider than any gap.

    Chosen.margins = margins
    prepared = Scorer(Chosen(), file(TRUTH))
    results = prepared.score([run_wrong_in(range(20)), run_wrong_in(range(200))])
    [comparison] = compare(prepared, results, [(0, 1)])
    assert comparison.overlap == overlaps
