"""The paired permutation test: if two systems were alike, swapping their outputs on any units would change nothing."""

import hashlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from scoring.arrays import Floats, Numbers
from scoring.stats import tallies
from scoring.stats.tallies import Sparse, Tally
from scoring.stats.weights import SEED, Weights, blocks, sparse_sums, weighted_sums

PERMUTATIONS = 10_000
MOST_ENUMERATED = 13  # Runs that differ in this many units or fewer get every swap, and an exact p.
TOLERANCE = 1e-9  # For gaps that are equal but for rounding.

Measure = Callable[[Floats], Floats]  # From column sums, one column a trial, to the ranking metric.


class Memo(Protocol):
    """Keeps runs' swapped sums, for a caller that tests one pair at a time. The size is in bytes."""

    def get(self, key: Hashable) -> Floats | None: ...

    def put(self, key: Hashable, value: Floats, size: int) -> None: ...


class Permutations:
    """Seeded swaps of a test set's units, which all pairs of some runs share."""

    def __init__(
        self, runs: Sequence[Tally], measure: Measure, columns: int | None = None, memo: Memo | None = None
    ) -> None:
        """The measure reads only so many leading columns, so only those are swapped."""
        self._runs = runs
        self._measure = measure
        self._columns = columns
        self._memo = memo

    @cached_property
    def _swapped(self) -> list[Floats]:
        """For each run, the sums over the swapped units, by column and trial."""
        read = [tallies.leading(tally, self._columns) for tally in self._runs]
        return _swapped_sums(read) if self._memo is None else _remembered_sums(read, self._memo)

    def p_value(self, first: int, second: int) -> float | None:
        """Two-sided. None if the metric is undefined."""
        first_sums, second_sums = (tallies.totals(self._runs[run])[:, None] for run in (first, second))
        parts = []
        for moved in self._moved(first, second):
            parts.append(self._after(first_sums, moved) - self._after(second_sums, -moved))
        gaps = np.abs(np.concatenate(parts))
        return None if np.isnan(gaps[0]) else float(np.mean(~(gaps < gaps[0] - TOLERANCE)))

    def _moved(self, first: int, second: int) -> Iterator[Numbers]:
        """What the swaps add to the first run's sums, by column and some trials at a time."""
        change = tallies.change(self._runs[first], self._runs[second])
        differing = tallies.filled_rows(change)
        change = tallies.leading(tallies.taken(change, differing), self._columns)
        if len(differing) <= MOST_ENUMERATED:
            swaps = np.arange(2 ** len(differing)) >> np.arange(len(differing))[:, None] & 1
            every_row = np.arange(len(differing))
            by_column = np.hstack([np.zeros((change.shape[1], 0)), *tallies.in_blocks(change, every_row)])
            yield from (by_column @ some for some in _in_parts(swaps, len(by_column)))
        elif isinstance(change, Sparse):
            yield np.zeros((change.shape[1], 1))
            for by_unit in _swaps_by_unit(len(differing)):
                yield from _in_parts(sparse_sums(by_unit, change), change.shape[1])
        else:
            yield self._swapped[second] - self._swapped[first]

    def _after(self, totals: Floats, moved: Numbers) -> Floats:
        sums = np.repeat(totals, moved.shape[1], axis=1)
        sums[: len(moved)] += moved
        return self._measure(sums)


def _swapped_sums(runs: Sequence[Tally]) -> list[Floats]:
    swapped_sums = weighted_sums(_swaps(len(runs[0])), runs)
    # The first trial swaps nothing, so p is never 0.
    return [np.pad(sums.T, ((0, 0), (1, 0))).copy() for sums in swapped_sums]


def _remembered_sums(runs: Sequence[Tally], memo: Memo) -> list[Floats]:
    """The swaps are seeded, so a run's sums depend only on its tally, which is their key."""
    keys = list(map(_key_of, runs))
    known = {key: sums for key in keys if (sums := memo.get(key)) is not None}
    if lacking := {key: run for key, run in zip(keys, runs, strict=True) if key not in known}:
        for key, sums in zip(lacking, _swapped_sums(list(lacking.values())), strict=True):
            known[key] = sums
            memo.put(key, sums, sums.nbytes)
    return [known[key] for key in keys]


def _key_of(tally: Tally) -> Hashable:
    assert not isinstance(tally, Sparse)
    return tally.shape, tally.dtype.str, hashlib.sha256(tally.tobytes()).digest()


def _in_parts(by_trial: Numbers, columns: int) -> list[Numbers]:
    step = max(1, tallies.BLOCK_CELLS // 4 // columns)
    return [by_trial[:, start : start + step] for start in range(0, by_trial.shape[1], step)]


def _swaps_by_unit(units: int) -> Iterator[Weights]:
    """For a wide tally, whose pairs are tested one by one, on the units in which they differ."""
    bits = np.random.PCG64(SEED + 1)
    step = max(64, min(2048, 2**24 // units // 64 * 64))
    for first in range(1, PERMUTATIONS, step):
        raw = bits.random_raw(units * step // 64).astype("<u8", copy=False).view(np.uint8)
        yield np.unpackbits(raw.reshape(units, -1), axis=1, count=min(step, PERMUTATIONS - first))


def _swaps(units: int) -> Iterator[Weights]:
    bits = np.random.PCG64(SEED + 1)
    words = (units + 63) // 64
    for _first, rows in blocks(PERMUTATIONS - 1, units):
        raw = bits.random_raw(rows * words).astype("<u8", copy=False).view(np.uint8)
        yield np.unpackbits(raw.reshape(rows, -1), axis=1, count=units)
