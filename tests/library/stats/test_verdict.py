"""The one verdict on two runs, and why other figures may seem to contradict it."""

import pytest

from scoring.comparison import PairVerdict
from scoring.tasks.base import Metric

F = Metric("f1", "F", "")
WER = Metric("wer", "WER", "", lower_is_better=True)


@pytest.mark.parametrize(
    ("metric", "difference", "is_separated", "expected"),
    [
        (F, 0.1, True, "A is significantly better than B. It is ahead by 0.1000 in F"),
        (F, -0.1, True, "B is significantly better than A."),
        (WER, 0.1, True, "B is significantly better than A."),
        (WER, -0.1, False, "A and B cannot be separated. A is ahead by 0.1000 in WER"),
        (
            F,
            0,
            False,
            "A and B cannot be separated. They have the same F, which does not show that they are equal.",
        ),
    ],
)
def test_the_answer_comes_first(metric, difference, is_separated, expected):
    said = str(PairVerdict("A", "B", metric, difference, None, 0.01 if is_separated else 0.5, is_separated))
    assert said.startswith(expected)
    assert ("lower is better" in said) == metric.lower_is_better


@pytest.mark.parametrize(
    ("low", "p", "is_separated", "ranked", "expected"),
    [
        (0.01, 0.01, True, 7, ""),
        (-0.01, 0.2, False, 7, ""),
        (0.01, 0.01, False, 7, "excludes 0. But the table tests 21 pairs at once"),
        (0.01, None, False, 7, "excludes 0. But the table tests 21 pairs at once"),
        (-0.01, 0.04, False, 7, "would be separated. But the table tests 21 pairs at once"),
        (0.01, 0.125, False, 0, "excludes 0, but it is only approximate"),
        (0.01, 0.04, False, 2, "borderline"),
        (0.01, 0.06, True, 2, "borderline"),
        (-0.01, 0.04, True, 0, "borderline"),
    ],
)
def test_every_disagreement_is_explained(low, p, is_separated, ranked, expected):
    why = PairVerdict("A", "B", F, 0.1, (low, 0.2), p, is_separated, ranked).discrepancy
    assert expected in why
    assert bool(why) == bool(expected)
