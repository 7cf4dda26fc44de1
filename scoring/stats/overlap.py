"""The 2006 bakeoff's verdict on two runs: do their intervals overlap?"""

from collections.abc import Mapping, Sequence

Interval = tuple[float, float]


def bakeoff_intervals(
    metrics: Mapping[str, float | None], bootstrap: Sequence[float] | None, margins: Mapping[str, str]
) -> list[Interval]:
    """Each metric ± its margin if the task has margins, such as R ± Cr, and otherwise the bootstrap interval."""
    if margins:
        pairs = [(metrics[key] or 0, metrics[margin_key] or 0) for key, margin_key in margins.items()]
        return [(value - margin, value + margin) for value, margin in pairs]
    return [(bootstrap[0], bootstrap[1])] if bootstrap else []


def overlap(first: Sequence[Interval], second: Sequence[Interval]) -> bool:
    """Two runs overlap when each interval of one meets the same interval of the other."""
    if not first or not second:
        return False
    # A plain loop, since a large table asks twice for each of its rows.
    for (low, high), (other_low, other_high) in zip(first, second, strict=True):
        if not (low <= other_high and other_low <= high):
            return False
    return True
