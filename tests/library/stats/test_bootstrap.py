import numpy as np
import pytest
import scipy.stats

from scoring.stats import bootstrap
from tests.library.helpers import bytes_held_by, scorer
from tests.library.stats.runs import SENTENCES, TRUTH, run_wrong_in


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

    def used_twice():
        resampler = bootstrap.Bootstrap(777)
        for _first_and_later in range(2):
            assert np.array_equal(usual, resampler.sums([tally])[0])
        return resampler

    assert bytes_held_by(used_twice) < kept_bytes + 5000
    assert set(usual[0]) == {777}
    # Stored replicates are paired with new ones, so the draws must never change.
    assert (usual[1, 1], usual[1, -1]) == (302853, 302300)


def test_resamples_that_are_needed_once_are_not_kept():
    def used_once():
        resampler = bootstrap.Bootstrap(777)
        resampler.keep_nothing()
        resampler.sums([np.ones((777, 1))])
        return resampler

    assert bytes_held_by(used_once) + used_once().bytes_to_keep < 5000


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
    prepared = scorer("ws", TRUTH, documents="".join(f"d{row // size}\n" for row in range(SENTENCES)))
    assert (prepared.unit, prepared.units) == (unit, units)


def test_errors_that_cluster_in_documents_widen_the_interval():
    run = run_wrong_in(range(100))

    def width(documents):
        [result] = scorer("ws", TRUTH, documents=documents).score([run])
        return np.ptp(result.intervals["f1"])

    narrow = width(None)
    wide = width("".join(f"{row // 10}\n" for row in range(SENTENCES)))
    assert wide > 2.5 * narrow


def test_docstart_marks_documents():
    assert scorer("ner", "-DOCSTART- O\n\na B-X\n\nb O\n\n" * 30).unit == "document"
