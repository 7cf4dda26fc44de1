"""Figures that the usual notation would make unreadable."""

from scoring.comparison import PairVerdict
from scoring.tasks.base import Metric

Z = Metric("z", "z", "")


def test_an_interval_with_a_negative_end_has_no_dash_between_its_ends():
    assert Z.format_interval((0, 0.5)) == "0.0000–0.5000"
    assert Z.format_interval((-0.25, -0.125)) == "[-0.2500, -0.1250]"


def test_a_gap_that_rounds_to_zero_is_not_called_zero():
    assert "ahead by < 0.0001 in z" in PairVerdict("A", "B", Z, 0.00002, None, 0.9, is_separated=False).gap
