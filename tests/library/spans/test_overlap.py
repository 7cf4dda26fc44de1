"""Partial credit equals a count in sets of characters."""

import random

import numpy as np
import pytest

from scoring.tasks.parts import overlap


def random_spans(rng):
    starts = [rng.randrange(30) for _ in range(rng.randrange(6))]
    return [(start, start + rng.randint(1, 9), rng.randrange(3)) for start in starts]


def as_arrays(spans):
    starts, ends, types = np.array(spans, dtype=np.intp).reshape(-1, 3).T
    return overlap.Spans(starts, ends, types.astype(np.uint8))


def test_a_span_earns_the_share_that_spans_of_its_type_cover():
    rng = random.Random(1)
    for _ in range(500):
        spans, others = random_spans(rng), random_spans(rng)
        cover = {(kind, offset) for start, end, kind in others for offset in range(start, end)}
        expected = [
            sum((kind, offset) in cover for offset in range(start, end)) / (end - start)
            for start, end, kind in spans
        ]
        assert overlap.credits(as_arrays(spans), as_arrays(others)).tolist() == pytest.approx(expected)


def test_f_is_the_harmonic_mean_of_the_mean_credits_and_zero_without_spans():
    true, predicted, true_credit, predicted_credit = np.array([[2, 4, 1, 1], [2, 0, 0, 0], [0, 0, 0, 0]]).T
    assert overlap.f_score(true, predicted, true_credit, predicted_credit) == pytest.approx([1 / 3, 0, 0])
