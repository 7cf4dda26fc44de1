import numpy as np
import pytest

from scoring.stats import one_pass, tallies, weights
from scoring.stats.bootstrap import Bootstrap

ROWS = 120


def mixed_tallies():
    """Dense and sparse ones, whole and fractional, with empty columns, and one that is empty."""
    rng = np.random.default_rng(0)
    rows = np.arange(ROWS)
    return [
        tallies.counted((ROWS, 6), rows, rng.integers(3, size=ROWS)),
        tallies.counted((ROWS, 900), rows, rng.integers(900, size=ROWS)),
        tallies.counted((ROWS, 90), rows, rng.integers(80, 84, size=ROWS), rng.random(ROWS)),
        np.zeros((ROWS, 4)),
        tallies.counted((ROWS, 900), rows[::2], rng.integers(900, size=ROWS // 2)),
    ]


@pytest.mark.parametrize("documents", [None, np.arange(ROWS) // 3])
@pytest.mark.parametrize("limits", [{}, {"COLUMNS_A_CHEAP_PASS": 5}, {"DENSE_CELLS_A_PASS": 0}])
def test_the_sums_are_those_of_each_tally_alone(documents, limits, monkeypatch):
    for name, value in limits.items():
        monkeypatch.setattr(one_pass, name, value)
    bootstrap = Bootstrap(ROWS, documents)
    for tally, together in zip(mixed_tallies(), one_pass.sums(bootstrap, mixed_tallies()), strict=True):
        [alone] = bootstrap.sums([bootstrap.by_unit(tally)])
        np.testing.assert_allclose(together, alone, atol=1e-9)


def test_the_resamples_are_gone_through_once(monkeypatch):
    bootstrap = Bootstrap(ROWS)
    passes = []
    draw = bootstrap._weights
    monkeypatch.setattr(bootstrap, "_weights", lambda: passes.append(1) or draw())
    list(one_pass.sums(bootstrap, mixed_tallies()))
    assert passes == [1]


@pytest.mark.parametrize("rows", [ROWS, 6000])
@pytest.mark.parametrize("has_sparse", [False, True])
def test_groups_in_rows_of_their_own_have_the_sums_of_a_plain_product(rows, has_sparse):
    rng = np.random.default_rng(0)
    group_of_row = rng.integers(6, size=rows)  # The rows of the last group are empty in every tally.
    whole = rng.integers(4, size=(rows, 16))
    dense = [tallies.only(whole, group_of_row == group) for group in range(5)]
    dense.append(tallies.only(whole[:, :7], group_of_row < 5))
    assert len(weights._strips(dense, np.float32)) == 6
    sparse = [tallies.counted((rows, 90), np.arange(rows), group_of_row)] if has_sparse else []
    bootstrap = Bootstrap(rows)
    drawn = np.vstack(list(Bootstrap(rows)._weights()), dtype=np.float64)
    for _ in ("drawn afresh", "kept"):
        for tally, sums in zip(dense, bootstrap.resampled_sums([*dense, *sparse]), strict=False):
            np.testing.assert_array_equal(sums, drawn @ tally)
