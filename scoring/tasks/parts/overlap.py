"""Partial credit for spans, as in SemEval-2020 task 11.

A span earns the share of its characters that spans of the same type on the other side cover. Precision is the
mean credit of a run's spans, and recall that of the truth's.
"""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Ints, Numbers, bounds_of, ratio


class Spans(NamedTuple):
    """In any order, and free to overlap. Both sides count offsets in one text, and number their types alike."""

    starts: Ints
    ends: Ints
    types: Numbers


def credits(spans: Spans, others: Spans) -> Floats:
    """For each span, the share of it that the others of its type cover."""
    # Each type gets a stretch of offsets to itself, so that one pass does for all of them.
    stride = max(int(spans.ends.max(initial=0)), int(others.ends.max(initial=0))) + 1
    shifts = spans.types.astype(np.intp) * stride
    other_shifts = others.types.astype(np.intp) * stride
    cover = merged(others.starts + other_shifts, others.ends + other_shifts)
    return ratio(covered(spans.starts + shifts, spans.ends + shifts, *cover), spans.ends - spans.starts)


def f_score(true: Floats, predicted: Floats, true_credit: Floats, predicted_credit: Floats) -> Floats:
    """From each side's number of spans and the sum of their credits."""
    recall = ratio(true_credit, true)
    precision = ratio(predicted_credit, predicted)
    return ratio(2 * precision * recall, precision + recall)


def merged(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The same characters as sorted stretches that do not overlap."""
    order = np.argsort(starts, kind="stable")
    starts = starts[order]
    reach = np.maximum.accumulate(ends[order])
    is_break = np.ones(len(starts) + 1, dtype=bool)
    is_break[1:-1] = starts[1:] >= reach[:-1]
    return starts[is_break[:-1]], reach[is_break[1:]]


def covered(starts: Ints, ends: Ints, cover_starts: Ints, cover_ends: Ints) -> Ints:
    """How many characters of each span lie in a cover that `merged` made."""
    totals = bounds_of(cover_ends - cover_starts)
    last_ends = np.concatenate(([0], cover_ends))

    def before(offsets: Ints) -> Ints:
        begun = np.searchsorted(cover_starts, offsets)
        return np.asarray(totals[begun] - np.maximum(last_ends[begun] - offsets, 0))

    return before(ends) - before(starts)
