import json
import math
import warnings

import numpy as np
import pytest

from scoring import rank_ranges
from scoring.analysis import Analyst
from scoring.comparison import compare
from scoring.tasks import make_task
from scoring.tasks.numeric import influences, ordering
from tests.library.helpers import bakeoff, file
from tests.library.numeric.runs import OF_RANKS, ORACLES, drawn, scored, table


@pytest.mark.parametrize("seed", range(40))
def test_every_metric_equals_its_oracle(seed):
    random = np.random.default_rng(seed)
    items = random.choice([2, 3, 7, 40, 600])
    true = random.integers(random.choice([2, 2, 5, 10**6]), size=items).astype(float)
    given = random.integers(random.choice([1, 2, 9, 10**6]), size=items) + true * random.choice([0, 1, -1])
    _, [result] = scored(true, given)
    assert ("auc" in result.metrics) == (set(true) <= {0, 1})
    for key, value in result.metrics.items():
        with warnings.catch_warnings(action="ignore"):
            expected = ORACLES[key](true, given)
        if math.isnan(expected) or (key == "average_precision" and len(set(true)) == 1):
            assert value is None, key
        else:
            assert value == pytest.approx(expected, rel=1e-10, abs=1e-10), key


def test_semrel(data, monkeypatch):
    monkeypatch.chdir(data / "recent")
    expected = json.loads((data / "recent/expected.json").read_text())["number/semrel"]
    options = ["--truth=semrel/truth.csv", "--option=id=PairID", "--option=answer=Score", "--json"]
    printed = json.loads(bakeoff("score", "number", *options, *expected).stdout)
    for run, figures in zip(printed["runs"], expected.values(), strict=True):
        assert run["metrics"] == pytest.approx(figures, abs=1e-6)


@pytest.mark.parametrize(("offset", "scale"), [(1e12, 1), (0, 1e90), (0, 1e-200)])
def test_no_offset_or_scale_ruins_pearson(offset, scale):
    true, given, _ = (np.rint(100 * numbers) for numbers in drawn("pearson"))
    _, [plain] = scored(true, given, rank_by="pearson")
    _, [moved] = scored(true * scale - offset, given * scale + offset, rank_by="pearson")
    assert moved.metrics["pearson"] == pytest.approx(plain.metrics["pearson"], abs=1e-11)
    assert moved.intervals["pearson"] == pytest.approx(plain.intervals["pearson"], abs=1e-11)


def test_a_constant_run_has_no_correlation_and_is_told_why():
    true, given, _ = drawn("auc")
    _, results = scored(true, np.full(len(true), 0.1), given)
    assert [results[0].metrics[key] for key in ("spearman", "pearson", "kendall", "auc")] == [None] * 3 + [
        0.5
    ]
    assert "same number" in results[0].notices[0]
    assert rank_ranges(results) == [None, (1, 1)]
    prepared, results = scored(true, np.full(len(true), 9), given, rank_by="rmse")
    assert rank_ranges(results) == [(2, 2), (1, 1)]
    assert compare(prepared, results, [(0, 1)])[0].is_significant


@pytest.mark.parametrize("key", ORACLES)
def test_replicates_follow_the_exact_bootstrap(key):
    true, given, _ = drawn(key)
    prepared, [result] = scored(true, given, rank_by=key)
    [weights] = prepared.bootstrap.resampled_sums([np.eye(len(true), dtype=np.uint8)])
    resamples = [np.repeat(np.arange(len(true)), row) for row in weights[:40].astype(int)]
    exact = np.array([ORACLES[key](true[rows], given[rows]) for rows in resamples])
    ours = prepared.ranking.sign * result.evidence.replicates[:40]
    if key in OF_RANKS:
        assert np.corrcoef(ours, exact)[0, 1] > 0.98
        assert 0.95 < np.std(ours) / np.std(exact) < (1.25 if key == "auc" else 1.05)
    else:
        assert ours == pytest.approx(exact, abs=1e-9)


@pytest.mark.parametrize("key", OF_RANKS)
def test_an_influence_is_the_metrics_slope_in_an_items_weight(key):
    true, given, _ = (numbers.round() for numbers in drawn(key, items=12, seed=3))
    true_order, given_order = ordering.Ordering(true), ordering.Ordering(given)
    pairs = ordering.pairs(true_order, given_order)
    figures = {
        "spearman": lambda: influences.spearman(true_order, given_order),
        "kendall": lambda: influences.kendall(true_order, given_order, pairs),
        "auc": lambda: influences.auc(true_order, pairs),
        "average_precision": lambda: influences.average_precision(true_order, given_order),
    }
    value, slopes = figures[key]()
    many = np.tile(np.arange(12), 500)
    for row in range(12):
        rows = np.append(many, row)
        change = ORACLES[key](true[rows], given[rows]) - value
        assert change * len(rows) == pytest.approx(slopes[row], abs=0.005)


@pytest.mark.parametrize("key", ["spearman", "auc"])
def test_an_interval_near_the_top_stays_below_it(key):
    true = np.arange(30.0) if key == "spearman" else np.arange(30.0) >= 25
    _, [nearly, perfect] = scored(true, [*range(24), 25, 24, *range(26, 30)], true, rank_by=key)
    assert nearly.intervals[key][0] < nearly.metrics[key] < nearly.intervals[key][1] < 1
    assert perfect.intervals[key] == (1, 1)


@pytest.mark.parametrize("key", ORACLES)
def test_runs_that_differ_in_five_items_are_not_separated(key):
    true, given, worse = drawn(key)
    spoiled = given.copy()
    spoiled[np.argsort(given)[-5:]] = -3
    if key in OF_RANKS:
        spoiled = np.exp(spoiled)
    prepared, results = scored(true, given, spoiled, worse, rank_by=key)
    few, many = compare(prepared, results, [(0, 1), (0, 2)])
    assert rank_ranges(results[:2]) == [(1, 2), (1, 2)]
    assert (few.won, few.lost) == (5, 0)
    assert few.p >= 1 / 16
    assert rank_ranges(results[::2]) == [(1, 1), (2, 2)]
    assert many.is_significant
    assert many.won > 1.5 * many.lost


@pytest.mark.parametrize("key", OF_RANKS)
def test_a_monotone_rescaling_changes_nothing_under_a_metric_of_ranks(key):
    true, given, other = drawn(key)
    prepared, results = scored(true, given, np.exp(given) + 1000, other, rank_by=key)
    assert results[0].intervals == results[1].intervals
    itself, plain, rescaled = compare(prepared, results, [(0, 1), (0, 2), (1, 2)])
    assert (itself.difference, itself.interval, itself.p, itself.tied) == (0, (0, 0), 1, len(true))
    assert plain == rescaled


@pytest.mark.parametrize("key", ORACLES)
def test_a_breakdown_scores_each_group_exactly_and_the_worst_item_comes_first(key):
    true, given, _ = drawn(key)
    worst = int(true.argmax())
    given[worst] = -9
    given[true < 1] = given[true < 1].clip(max=1)  # A 0 at the very top would cost more.
    lengths = 1 + np.arange(len(true)) % 2
    truth = "id,text,score\n" + "".join(
        f"i{row},{'a' * lengths[row]},{true[row]}\n" for row in range(len(true))
    )
    analyst = Analyst(make_task("number", options={"rank_by": key}), file(truth))
    [result] = analyst.score([file(table(given))])
    review = analyst.review(file(table(given)))
    by_length, by_truth = analyst.breakdown(review, result.tally).sections
    expected = [ORACLES[key](true[lengths == length], given[lengths == length]) for length in (1, 2)]
    assert [group.value for group in by_length.groups] == pytest.approx(expected)
    assert sum(group.size for group in by_truth.groups) == len(true)
    assert analyst.worst_rows(review, result.tally)[0] == worst
    assert analyst.worst_rows(review, result.tally, "far too low")[0] == worst
    assert review.show(worst)[2].pieces[0].text == "-9"
