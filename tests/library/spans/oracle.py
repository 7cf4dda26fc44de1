"""The metrics of spans, the slow way, in sets of characters."""

import json
from collections.abc import Iterable
from statistics import fmean
from typing import Any


def read(data: str | bytes, field: str = "spans") -> dict[str, Any]:
    records = map(json.loads, data.splitlines())
    return {record["id"]: record[field] for record in records}


def counts(true, given):
    """Of one item."""
    true, given = ({(*span, "")[:3] for span in spans} for spans in (true, given))
    in_true, in_given = characters(true), characters(given)
    shared, either = len(in_true & in_given), len(in_true | in_given)
    return (
        len(true),
        len(given),
        len(true & given),
        sum(len(characters([span]) & in_given) / (span[1] - span[0]) for span in true),
        sum(len(characters([span]) & in_true) / (span[1] - span[0]) for span in given),
        shared / either if either else 1,
        2 * shared / (shared + either) if either else 1,
    )


def characters(spans):
    return {(offset, label) for start, end, label in spans for offset in range(start, end)}


def metrics(truth: Iterable[Any], run: Iterable[Any]) -> dict[str, float]:
    """Both are aligned lists with the spans of each item."""
    *sums, ious, character_fs = zip(*map(counts, truth, run), strict=True)
    true, given, right, true_credit, given_credit = map(sum, sums)
    precision, recall = share(right, given), share(right, true)
    return {
        "f1": harmonic_mean(precision, recall),
        "precision": precision,
        "recall": recall,
        "overlap_f1": harmonic_mean(share(given_credit, given), share(true_credit, true)),
        "iou": fmean(ious),
        "character_f1": fmean(character_fs),
    }


def share(part, whole):
    return part / whole if whole else 0


def harmonic_mean(first, second):
    return share(2 * first * second, first + second)
