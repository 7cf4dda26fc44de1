import numpy as np
import pytest

from scoring.stats import one_pass, tallies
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
    weights = bootstrap._weights
    monkeypatch.setattr(bootstrap, "_weights", lambda: passes.append(1) or weights())
    list(one_pass.sums(bootstrap, mixed_tallies()))
    assert passes == [1]
