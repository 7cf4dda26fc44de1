"""A wide tally keeps only its entries, and gives what the plain matrix gives."""

import random

import numpy as np
import pytest

from scoring import Scorer, make_task
from scoring.analysis import Analyst
from scoring.comparison import compare
from scoring.stats import tallies
from tests.library.helpers import file


def labels(seed, error, items=400, classes=25):
    truth, rng = random.Random(0), random.Random(seed)
    true = [truth.randrange(classes) for _ in range(items)]
    given = [rng.randrange(classes + 1) if rng.random() < error else label for label in true]
    return file("id,label\n" + "".join(f"{number},c{label}\n" for number, label in enumerate(given)))


def everything(documents):
    analyst = Analyst(make_task("label"), labels(0, 0), documents=documents)
    runs = [labels(1, 0.3), labels(2, 0.35), labels(3, 0.01), labels(4, 0.01)]
    results = analyst.score(runs)
    review = analyst.review(runs[0])
    tally = tallies.unpack(tallies.pack(results[0].tally))
    analysis = analyst.worst_rows(review, tally), analyst.breakdown(review, tally)
    return results, compare(analyst, results, [(0, 1), (2, 3), (0, 0)]), analysis


@pytest.mark.parametrize("documents", [None, file("".join(f"d{number // 8}\n" for number in range(400)))])
def test_a_sparse_tally_gives_what_a_dense_one_does(documents, monkeypatch):
    results, comparisons, analysis = everything(documents)
    monkeypatch.setattr(tallies, "WIDEST_DENSE", 1000)
    dense_results, dense_comparisons, dense_analysis = everything(documents)

    assert isinstance(results[0].tally, tallies.Sparse)
    assert isinstance(dense_results[0].tally, np.ndarray)
    for result, dense in zip(results, dense_results, strict=True):
        assert (result.metrics, result.intervals) == (dense.metrics, dense.intervals)
        assert (result.evidence.fingerprints == dense.evidence.fingerprints).all()
    assert analysis == dense_analysis
    assert comparisons[1:] == dense_comparisons[1:]  # Their p is exact.
    drawn, dense_drawn = comparisons[0], dense_comparisons[0]
    assert (drawn.won, drawn.lost, drawn.tied) == (dense_drawn.won, dense_drawn.lost, dense_drawn.tied)
    assert drawn.p == pytest.approx(dense_drawn.p, abs=0.02)


def test_a_tally_does_not_grow_with_the_classes():
    [result] = Scorer(make_task("label"), labels(0, 0, 3000, 1000)).score([labels(1, 0.3, 3000, 1000)])
    assert len(result.tally.counts) <= 3 * 3000
