"""The order of some numbers, with their ties, and how far two orders agree about each item."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Ints, Numbers, compact


class Ordering:
    """Equal numbers make a group. Groups are numbered from the lowest."""

    def __init__(self, values: Numbers) -> None:
        self.order = np.argsort(values)
        in_order = values[self.order]
        starts = np.flatnonzero(in_order[1:] != in_order[:-1]) + 1
        self.bounds = np.concatenate(([0], starts, [len(values)]))
        self.sizes = np.diff(self.bounds)
        self.groups = np.empty(len(values), dtype=np.intp)
        self.groups[self.order] = np.repeat(np.arange(len(self.sizes)), self.sizes)

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def has_ties(self) -> bool:
        return len(self.sizes) < len(self)

    @cached_property
    def equals(self) -> Ints:
        """For each item, the size of its group."""
        return self.sizes[self.groups]

    @cached_property
    def ranks(self) -> Floats:
        """For each item, the share of the items below it less ½. Equal ones count by half."""
        return np.asarray((self.bounds[:-1] + self.bounds[1:] - len(self)) / (2 * len(self)))[self.groups]

    @cached_property
    def sweep_when_sorted(self) -> Numbers:
        return _sweep(self.groups[self.order])[1]

    def sums_above(self, values: Floats) -> Floats:
        """For each item, the sum of these values over the items above it. Equal ones count by half."""
        bounds = np.concatenate(([0], np.cumsum(np.bincount(self.groups, values))))
        return np.asarray(bounds[-1] - (bounds[:-1] + bounds[1:]) / 2)[self.groups]


class Pairs(NamedTuple):
    """For each item, how many of the others…"""

    concordant: Ints  # …are on the same side of it in the truth and in the run,
    discordant: Ints  # …are on opposite sides,
    undecided: Ints  # …or equal it in the run alone.

    @property
    def faults(self) -> Ints:
        """Two for each pair in the wrong order, and one for each that is left undecided."""
        return 2 * self.discordant + self.undecided


def pairs(true: Ordering, given: Ordering) -> Pairs:
    # With the run's ties in the truth's order, every inversion is a discordant pair.
    order = given.order.copy()
    undecided = np.zeros(len(true), dtype=np.intp)
    if given.has_ties:
        is_tied = np.repeat(given.sizes > 1, given.sizes)
        tied = order[is_tied]
        both = Ordering(given.groups[tied] * len(true.sizes) + true.groups[tied])
        order[is_tied] = tied[both.order]
        undecided[tied] = given.equals[tied] - both.equals
    places, sweep = _sweep(true.groups[order])
    discordant = np.empty(len(true), dtype=np.intp)
    discordant[order[places]] = sweep - true.sweep_when_sorted
    return Pairs(len(true) - true.equals - undecided - discordant, discordant, undecided)


def _sweep(groups: Ints) -> tuple[Numbers, Numbers]:
    """Counts each element's inversions in n log n steps, as a wavelet matrix does.

    The elements are parted by each bit in turn, from the highest. One that has the bit counts those before it that
    lack it. Its inversions are its place less twice those counts, plus a term that is the same in any order of
    the elements. So the term is found from the sorted order, which has no inversions.

    Returns the elements' first places and their figures, in an order of the groups that is always the same.
    """
    numbers = compact(groups)
    steps = np.arange(len(groups), dtype=np.int32)
    places_and_figures = np.column_stack((steps, steps))
    for bit in reversed(range(int(numbers.max()).bit_length())):
        has_bit = numbers & (1 << bit) != 0
        with_bit = np.flatnonzero(has_bit)
        order = np.concatenate((np.flatnonzero(~has_bit), with_bit))
        numbers, places_and_figures = numbers.take(order), places_and_figures.take(order, axis=0)
        lacking_before = with_bit.astype(np.int32) - steps[: len(with_bit)]
        places_and_figures[len(order) - len(with_bit) :, 1] -= 2 * lacking_before
    return places_and_figures[:, 0], places_and_figures[:, 1]
