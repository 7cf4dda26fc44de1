"""No download may hold the true numbers, however it writes them."""

import numpy as np
import pytest

from tests.library.exposure.leaks import as_lines, phrases, share

KINDS = {
    "measurements": lambda random: random.normal(size=200),
    "grades": lambda random: random.integers(26, size=200) / 5,
    "0 and 1": lambda random: random.integers(2, size=200),
}


def rows_of(kind, seed):
    numbers = KINDS[kind](np.random.default_rng(seed)).tolist()
    return list(zip(range(200), phrases(200, seed=seed), numbers, strict=True))


def table(rows):
    return "id,text,score\n" + as_lines(rows, "{},{},{}")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("layout", ["{0},{2}", "{1}\t{2:.3f}", "{2:.2f}", "{0};{2:.1f}000"])
def test_the_true_numbers_are_seen(kind, layout):
    rows = rows_of(kind, seed=0)
    is_too_coarse = kind == "measurements" and "1f" in layout
    assert bool(share("number", table(rows), as_lines(rows, layout))) != is_too_coarse


@pytest.mark.parametrize("kind", KINDS)
def test_other_items_with_the_same_ids_are_no_leak(kind):
    assert not share("number", table(rows_of(kind, seed=0)), table(rows_of(kind, seed=1)))
