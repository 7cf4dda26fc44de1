"""Clipped n-gram matches between a run and its references, for all segments at once.

An n-gram is known by the number of its prefix and its last symbol, and the empty prefix by its
segment. So each order is one look-up of integers, and only the n-grams that were found go on.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from scoring.arrays import Ints, Numbers

END = 0  # The symbol after each segment.
UNKNOWN = 1  # The symbol of any token that no reference has.
END_TOKEN = "\0"  # No decoded file holds it.


def tokens_of(segments: Iterable[str]) -> list[str]:
    """The white-space-separated tokens of all segments, each segment followed by END_TOKEN."""
    return f" {END_TOKEN} ".join([*segments, ""]).split()


class Stream:
    """The symbols of all segments, each segment followed by END."""

    def __init__(self, symbols: Numbers) -> None:
        self.symbols: Ints = symbols.astype(np.intp, copy=False)
        self.lengths: Ints = np.diff(np.flatnonzero(symbols == END), prepend=-1) - 1
        self.segments: Ints = np.repeat(np.arange(len(self.lengths)), self.lengths + 1)

    def totals(self, orders: int) -> Ints:
        """How many n-grams there are, by order and segment."""
        return np.asarray(np.maximum(self.lengths - np.arange(orders)[:, None], 0))


class Vocabulary(dict[str, int]):
    """Numbers for the tokens of the references."""

    def __init__(self) -> None:
        super().__init__({END_TOKEN: END, "": UNKNOWN})

    def learn(self, tokens: Iterable[str]) -> None:
        for token in dict.fromkeys(tokens):
            self.setdefault(token, len(self))

    def numbers(self, tokens: Sequence[str]) -> Ints:
        return np.fromiter(map(self.get, tokens, repeat(UNKNOWN)), np.intp, len(tokens))


class Found(NamedTuple):
    positions: Ints  # Of each n-gram's last symbol in its stream.
    numbers: Ints


class Index:
    """The n-grams of some references, counted once."""

    def __init__(self, references: Sequence[Stream], orders: int, *, pooled: bool = False) -> None:
        """If pooled, an n-gram may match as often as it occurs in the reference that has it most."""
        symbols = np.concatenate([reference.symbols for reference in references])
        numbers = np.concatenate([reference.segments for reference in references])
        owners = np.repeat(np.arange(len(references)), [len(reference.symbols) for reference in references])
        positions = np.arange(len(symbols)) - 1
        self.bounds = [np.arange(len(references[0].lengths) + 1)]  # By order: each segment's first n-gram.
        self._tables, self._counts = [], []
        for _ in range(orders):
            going_on = symbols[positions + 1] != END
            positions = positions[going_on] + 1
            keys, numbers = np.unique(numbers[going_on] << 32 | symbols[positions], return_inverse=True)
            cells = np.bincount(
                owners[positions] * len(keys) + numbers, minlength=len(references) * len(keys)
            )
            counts = cells.reshape(len(references), len(keys)).astype(np.int32)
            self._tables.append(_Table(keys, prefixes=int(self.bounds[-1][-1])))
            self.bounds.append(np.searchsorted(keys, self.bounds[-1] << 32))
            self._counts.append(counts.max(axis=0, keepdims=True) if pooled else counts)

    def find(self, run: Stream) -> Iterator[Found]:
        """For each order, the run's n-grams that a reference of their segment has."""
        positions, numbers = np.arange(len(run.symbols)), run.segments
        for table in self._tables:
            hits, numbers = table.look_up(numbers, run.symbols.take(positions))
            positions = positions.take(hits)
            yield Found(positions, numbers)
            positions = positions + 1

    def matches(self, found: Iterable[Found]) -> Ints:
        """Clipped matches by order, reference and segment."""
        by_order = []
        for (_, numbers), counts, bounds in zip(found, self._counts, self.bounds[1:], strict=True):
            clipped = np.minimum(np.bincount(numbers, minlength=counts.shape[1]).astype(np.int32), counts)
            by_order.append(sum_between(clipped, bounds))
        return np.array(by_order)


def sum_between(values: Numbers, bounds: Ints) -> Ints:
    """Sums along the last axis, from each bound to the next."""
    sums = np.zeros((*values.shape[:-1], len(bounds) - 1), dtype=np.intp)
    filled = np.flatnonzero(np.diff(bounds))
    if len(filled):
        sums[..., filled] = np.add.reduceat(values, bounds[filled], axis=-1, dtype=values.dtype)
    return sums


class _Table:
    """Finds an n-gram's number from its prefix's and its last symbol.

    Each prefix has a few slots, and the symbol's low bits choose one. So a segment's look-ups stay close
    together in memory. The few n-grams that share a slot are found by binary search.
    """

    CROWDED = -1

    def __init__(self, keys: Ints, prefixes: int) -> None:
        self.keys = np.append(keys, np.iinfo(np.int64).max)  # Empty slots point at this last one.
        self.bits = (3 * len(keys) // max(prefixes, 1)).bit_length()
        slots = self._slots(keys >> 32, keys)
        self.slots = np.full(prefixes << self.bits, len(keys), dtype=np.int32)
        self.slots[slots] = np.arange(len(keys))
        self.slots[slots[self.slots[slots] != np.arange(len(keys))]] = self.CROWDED

    def look_up(self, prefixes: Ints, symbols: Ints) -> tuple[Ints, Ints]:
        """Which of the n-grams are in the table, and their numbers."""
        keys = prefixes << 32
        keys |= symbols
        numbers = self.slots.take(self._slots(prefixes, symbols)).astype(np.intp)
        crowded = np.flatnonzero(numbers == self.CROWDED)
        numbers[crowded] = np.searchsorted(self.keys, keys[crowded])
        hits = np.flatnonzero(self.keys.take(numbers) == keys)
        return hits, numbers.take(hits)

    def _slots(self, prefixes: Ints, symbols: Ints) -> Ints:
        slots = prefixes << self.bits
        slots |= symbols & (2**self.bits - 1)
        return slots
