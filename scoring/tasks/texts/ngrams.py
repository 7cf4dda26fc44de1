"""Clipped n-gram matches between a run and its references, for all segments at once.

The n-grams that start at a position are packed into one integer, with their segment in front and their text behind.
One sort then puts equal n-grams side by side, for every order at once. So the references need no index, and take
no more memory than their symbols.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scoring.arrays import Ints, Numbers, bounds_of, compact
from scoring.tasks.texts.tokens import blocks

END = 0  # The symbol after each segment.
BLOCK_SYMBOLS = 2**15  # So many are matched at a time: they fit in the processor's cache.
KEY_BITS = 62  # One more tells the run from the reference.


class Stream:
    """The symbols of all segments, each segment followed by END."""

    def __init__(self, symbols: Numbers) -> None:
        self.symbols = compact(symbols)
        self.bounds: Ints = np.append(0, np.flatnonzero(symbols == END) + 1)
        self.lengths: Ints = np.diff(self.bounds) - 1

    def segments(self, block: slice = slice(None)) -> Ints:
        """The segment of each of these symbols."""
        start, stop, _step = block.indices(len(self.symbols))
        first, last = self.bounds.searchsorted([start + 1, stop])
        sizes = np.diff(self.bounds[first - 1 : last + 1].clip(start, stop))
        return np.arange(first - 1, last).repeat(sizes)

    def part(self, rows: slice) -> Numbers:
        return self.symbols[self.bounds[rows.start] : self.bounds[rows.stop]]

    def totals(self, orders: int) -> Ints:
        """How many n-grams there are, by order and segment."""
        return np.asarray(np.maximum(self.lengths - np.arange(orders)[:, None], 0))


class Grams(NamedTuple):
    """The distinct n-grams of one order, in some segments of a run and a reference."""

    bounds: Ints  # Of their occurrences, which are sorted by segment and n-gram.
    balances: Numbers  # How much more often the run has each.


def matches(run: Stream, reference: Stream, orders: int) -> Ints:
    """By order and segment."""
    sizes = run.lengths + reference.lengths + 2
    unmatched = np.empty((orders, len(sizes)), dtype=np.intp)
    for rows in blocks(sizes, BLOCK_SYMBOLS):
        starts = bounds_of(sizes[rows])[:-1]
        for order, (bounds, balances) in enumerate(_grams(run, reference, rows, orders)):
            unmatched[order, rows] = np.add.reduceat(
                np.abs(balances), bounds.searchsorted(starts), dtype=np.int32
            )
    return (sizes - unmatched) // 2


def pooled_matches(run: Stream, references: Sequence[Stream], orders: int) -> Ints:
    """The same, where an n-gram may match as often as it occurs in the reference that has it most."""
    if len(references) == 1:
        return matches(run, references[0], orders)
    sizes = run.lengths + np.max([reference.lengths for reference in references], axis=0) + 2
    matched = np.empty((orders, len(sizes)), dtype=np.intp)
    for rows in blocks(sizes, BLOCK_SYMBOLS):
        most = np.zeros((orders, len(run.part(rows))), dtype=np.intp)
        for reference in references:
            for order, (bounds, balances) in enumerate(_grams(run, reference, rows, orders)):
                # The run's occurrences have the same order beside every reference, and so the same places.
                given = (np.diff(bounds) + balances) >> 1
                [in_run] = (given > 0).nonzero()
                given = given.take(in_run)
                places = given.cumsum() - given
                clipped = np.minimum(given, given - balances.take(in_run))
                most[order][places] = np.maximum(most[order].take(places), clipped)
        matched[:, rows] = np.add.reduceat(most, run.bounds[rows] - run.bounds[rows.start], axis=1)
    return matched


def _grams(run: Stream, reference: Stream, rows: slice, orders: int) -> Iterator[Grams]:
    given = run.part(rows)
    symbols, symbol_bits = _renumbered(given, reference.part(rows), padding=orders)
    sizes = np.concatenate((run.lengths[rows], reference.lengths[rows])) + 1

    # A key starts as its position's segment, and takes in one more symbol for each order.
    segments = np.arange(rows.stop - rows.start)
    keys = np.concatenate((segments, segments)).repeat(sizes)
    distinct = len(segments)
    done = 0
    while done < orders:
        fitting = min(orders - done, (KEY_BITS - (distinct - 1).bit_length()) // symbol_bits)
        for offset in range(done, done + fitting):
            keys <<= symbol_bits
            keys |= symbols[offset : offset + len(keys)]
        done += fitting
        full_keys = keys
        if done < orders:  # Their ranks take their place.
            ranked, keys = np.unique(full_keys, return_inverse=True)
            distinct = len(ranked)
        running, changes = _sorted(full_keys, len(given))
        for ignored in reversed(range(fitting)):
            [bounds] = (changes >= 2 << ignored * symbol_bits).nonzero()
            before = running.take(bounds, mode="wrap")
            yield Grams(bounds, before[1:] - before[:-1])


def _sorted(keys: Ints, given: int) -> tuple[Numbers, Ints]:
    """Sort keys, the first of which are the run's. At each bound between them: the run's lead, and the changed bits."""
    keys <<= 1
    keys[:given] |= 1
    keys.sort()
    steps = np.zeros(len(keys) + 1, dtype=np.int32)
    steps[1:] = (keys.astype(np.int8) & 1) * 2 - 1
    changes = np.empty(len(keys) + 1, dtype=np.intp)
    changes[0] = changes[-1] = np.iinfo(np.intp).max
    np.bitwise_xor(keys[1:], keys[:-1], out=changes[1:-1])
    return steps.cumsum(dtype=np.int32, out=steps), changes


def _renumbered(given: Numbers, true: Numbers, padding: int) -> tuple[Ints, int]:
    """Both texts in as few bits as will do. END is 0 in the run. In the reference, all that cannot match is 1."""
    symbols = np.concatenate((given, true, np.full(padding, END)), dtype=np.intp)
    in_run, in_reference = symbols[: len(given)], symbols[len(given) :]
    is_used = np.zeros(int(given.max()) + 2, dtype=bool)
    is_used[in_run] = True
    used = np.flatnonzero(is_used)[1:]
    numbers = np.ones(len(is_used), dtype=np.intp)
    numbers[used] = np.arange(2, len(used) + 2)
    in_reference[:] = numbers.take(in_reference, mode="clip")
    numbers[END] = 0
    in_run[:] = numbers.take(in_run, mode="wrap")
    return symbols, (len(used) + 1).bit_length()
