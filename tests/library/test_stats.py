import csv

import numpy as np
import pytest
import scipy.stats

from scoring import rank_ranges
from scoring.footprint import footprint
from scoring.stats import binomial, bootstrap, overlap, ranks
from scoring.tasks.parts import prf
from tests.library.helpers import file, scorer

SENTENCES = 400
TRUTH = "甲乙 丙 丁\n" * SENTENCES


def run_wrong_in(sentences):
    wrong = set(sentences)
    return file("".join("甲 乙丙 丁\n" if i in wrong else "甲乙 丙 丁\n" for i in range(SENTENCES)))


def evidence(score, replicates, seed):
    return ranks.Evidence(score, replicates, np.full(100, seed, dtype=np.uint32), 10_000)


def test_all_130_published_intervals(data):
    rows = list(csv.DictReader((data / "sighan2006-paper/ws_results.csv").open()))
    pairs = [(row[p], row[c], row["n"]) for row in rows for p, c in (("recall", "cr"), ("precision", "cp"))]
    assert len(pairs) == 130
    assert [f"{binomial.half_width(float(p), int(n)):.6f}" for p, _, n in pairs] == [c for _, c, _ in pairs]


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


def test_interval_agrees_with_scipy():
    [result] = scorer("ws", TRUTH).score([run_wrong_in(range(0, SENTENCES, 3))])
    true, predicted, right = result.tally.T[:3]
    reference = scipy.stats.bootstrap(
        (right, true + predicted),
        lambda right, both, axis: 2 * right.sum(axis) / both.sum(axis),
        paired=True,
        method="percentile",
        rng=1,
    )
    assert result.intervals["f1"] == pytest.approx(tuple(reference.confidence_interval), abs=0.003)


@pytest.mark.parametrize("kept_bytes", [0, 300_000, 2**20])
def test_resamples_are_the_same_however_they_are_blocked_and_kept(monkeypatch, kept_bytes):
    tally = np.arange(777.0)[:, None] ** [0, 1]
    [usual] = bootstrap.Bootstrap(777).sums([tally])
    monkeypatch.setattr(bootstrap, "KEPT_BYTES", kept_bytes)
    monkeypatch.setattr(bootstrap, "CACHE_CELLS", 9999)
    resampler = bootstrap.Bootstrap(777)
    for _first_and_later in range(2):
        assert np.array_equal(usual, resampler.sums([tally])[0])
    assert footprint(resampler) < kept_bytes + 5000
    assert set(usual[0]) == {777}
    # Stored replicates are paired with new ones, so the draws must never change.
    assert (usual[1, 1], usual[1, -1]) == (302853, 302300)


def test_resamples_that_are_needed_once_are_not_kept():
    resampler = bootstrap.Bootstrap(777)
    resampler.keep_nothing()
    resampler.sums([np.ones((777, 1))])
    assert footprint(resampler) + resampler.bytes_to_keep < 5000


def test_the_draws_of_a_large_test_set_follow_one_stream():
    units = 5001  # Odd, and wider than a tile.
    halves = np.random.PCG64(2006).random_raw(1000 * units).astype("<u8").view("<u4")
    draws = (halves.astype(np.int64) * units >> 32).reshape(2000, units)
    [sums] = bootstrap.Bootstrap(units).sums([np.arange(units)[:, None]])
    assert sums[0, 1:].tolist() == draws.sum(axis=1).tolist()


def test_a_weight_that_half_a_byte_cannot_hold_is_not_kept(monkeypatch):
    monkeypatch.setattr(bootstrap, "_draw", lambda first, rows, units: np.tile(np.uint8([16, 0]), (rows, 8)))
    resampler, tally = bootstrap.Bootstrap(16), np.eye(16, 1, dtype=int)
    assert [set(resampler.sums([tally])[0][0, 1:]) for _ in range(2)] == [{16}, {16}]


@pytest.mark.parametrize(("size", "unit", "units"), [(10, "document", 40), (20, "sentence", 400)])
def test_documents_are_resampled_when_there_are_thirty(size, unit, units):
    prepared = scorer("ws", TRUTH, documents="".join(f"d{i // size}\n" for i in range(SENTENCES)))
    assert (prepared.unit, prepared.units) == (unit, units)


def test_errors_that_cluster_in_documents_widen_the_interval():
    run, documents = run_wrong_in(range(100)), "".join(f"{i // 10}\n" for i in range(SENTENCES))
    narrow, wide = (
        np.ptp(scorer("ws", TRUTH, documents=d).score([run])[0].intervals["f1"]) for d in (None, documents)
    )
    assert wide > 2.5 * narrow


def test_docstart_marks_documents():
    assert scorer("ner", "-DOCSTART- O\n\na B-X\n\nb O\n\n" * 30).unit == "document"


def test_rank_ranges_and_their_independence_of_order():
    runs = [
        run_wrong_in(range(20)),
        run_wrong_in(range(100, 200)),
        run_wrong_in(range(150, 252)),
        run_wrong_in(range(300)),
    ]
    prepared = scorer("ws", TRUTH)
    assert rank_ranges(prepared.score(runs)) == [(1, 1), (2, 3), (2, 3), (4, 4)]
    assert rank_ranges([prepared.score([run])[0] for run in runs[::-1]]) == [(4, 4), (2, 3), (2, 3), (1, 1)]


def test_identical_runs_have_p_one():
    results = scorer("ws", TRUTH).score([run_wrong_in(range(50))] * 2)
    p, _ = ranks._paired_tests([result.evidence for result in results])
    assert p.tolist() == [[1, 1], [1, 1]]
    assert rank_ranges(results) == [(1, 2), (1, 2)]


@pytest.mark.parametrize(("differing", "expected"), [(5, [(1, 2), (1, 2)]), (6, [(1, 1), (2, 2)])])
def test_runs_that_differ_in_five_units_are_never_separated(differing, expected):
    runs = [run_wrong_in([]), run_wrong_in(range(0, 70 * differing, 70))]
    assert rank_ranges(scorer("ws", TRUTH).score(runs)) == expected


def test_holm_steps_down_and_stops_at_the_first_failure():
    noise = np.random.default_rng(1).normal(size=(3, 2000)) / np.sqrt(2)

    def ranges(*scores):
        return ranks.rank_ranges([evidence(score, noise[i], i) for i, score in enumerate(scores)])

    # z = 2.1 passes alone (p = 0.036) and as Holm's last step, but not as its second (0.025).
    assert ranges(2.1, 0) == [(1, 1), (2, 2)]
    assert ranges(9, 2.1, 0) == [(1, 1), (2, 2), (3, 3)]
    assert ranges(4.2, 2.1, 0) == [(1, 2), (1, 3), (2, 3)]


def test_many_runs_can_still_be_separated():
    noise = np.random.default_rng(1).normal(size=(60, 2000))
    assert ranks.rank_ranges([evidence(-20 * i, noise[i], i) for i in range(60)]) == [
        (i, i) for i in range(1, 61)
    ]
