import numpy as np
import pytest
from sklearn.metrics import f1_score

from scoring import rank_ranges
from tests.library.helpers import file, scorer


def labels(classes):
    return "id,label\n" + "".join(f"{row},c{name}\n" for row, name in enumerate(classes))


def with_errors(true, share, seed=0):
    random = np.random.default_rng(seed)
    return np.where(random.random(len(true)) < share, random.permutation(true), true)


def test_well_filled_classes_are_resampled_as_they_are():
    true = np.repeat([0, 1, 2], [200, 100, 60])
    prepared = scorer("label", labels(true))
    [result] = prepared.score([file(labels(with_errors(true, 0.3)))])
    [sums] = prepared.bootstrap.sums([result.tally])
    assert result.evidence.replicates == pytest.approx(prepared.measure(sums[:, 1:]), abs=1e-11)


def test_two_items_that_are_both_right_do_not_make_a_class_certain():
    true = np.repeat([0, 1, 2], [300, 200, 2])
    given = np.concatenate((with_errors(true[:500], 0.2), true[500:]))
    [result] = scorer("label", labels(true)).score([file(labels(given))])
    low, high = result.intervals["macro_f1"]
    assert result.metrics["macro_f1"] == pytest.approx(f1_score(true, given, average="macro"))
    assert low < result.metrics["macro_f1"] - 0.1
    assert result.metrics["macro_f1"] <= high <= 1


def test_runs_stay_paired():
    true = np.repeat(np.arange(10), [300, 200, *[3] * 8])
    given = with_errors(true, 0.3)
    better = np.where((true < 2) & (given < 2), true, given)
    results = scorer("label", labels(true)).score([file(labels(run)) for run in (given, given, better)])
    first, copy, other = (result.evidence.replicates for result in results)
    assert (first == copy).all()
    assert np.std(first - other) < np.std(first) / 5
    assert rank_ranges(results) == [(2, 3), (2, 3), (1, 1)]


def test_an_interval_holds_its_score_among_hundreds_of_rare_classes():
    true = np.repeat(np.arange(500), 2)
    [result] = scorer("label", labels(true)).score([file(labels(with_errors(true, 0.5)))])
    low, high = result.intervals["macro_f1"]
    assert low <= result.metrics["macro_f1"] <= high
