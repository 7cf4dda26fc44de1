"""Clipped n-gram matches between a run and its references, for all segments at once.

The n-grams that start at a position are packed into one integer, with their segment in front and their text behind.
One sort then puts equal n-grams side by side, for every order at once. So the references need no index, and take
no more memory than their symbols.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, repeat

import numpy as np

from scoring.arrays import Ints, Numbers, bounds_of, compact

END = 0  # The symbol after each segment.
UNKNOWN = 1  # The symbol of any token that no reference has.
END_TOKEN = "\0"  # No decoded file holds it.
BLOCK_SYMBOLS = 2**15  # So many are matched at a time: they fit in the processor's cache.
KEY_BITS = 63
BATCH_LINES = 2500


def tokens_of(segments: Iterable[str]) -> list[str]:
    """The white-space-separated tokens of all segments, each segment followed by END_TOKEN."""
    return f" {END_TOKEN} ".join([*segments, ""]).split()


class Stream:
    """The symbols of all segments, each segment followed by END."""

    def __init__(self, symbols: Numbers) -> None:
        self.symbols = compact(symbols)
        self.bounds: Ints = np.append(0, np.flatnonzero(symbols == END) + 1)
        self.lengths: Ints = np.diff(self.bounds) - 1

    @classmethod
    def of(cls, lines: list[str], symbols_of: Callable[[list[str]], Numbers]) -> "Stream":
        """Some lines at a time, so that a large text is never held as one Python object for each token."""
        batches = (lines[first : first + BATCH_LINES] for first in range(0, len(lines), BATCH_LINES))
        return cls(np.concatenate([compact(symbols_of(batch)) for batch in batches]))

    def segments(self) -> Ints:
        """Each symbol's segment."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths + 1)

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

    def numbers(self, tokens: Iterable[str]) -> Ints:
        return np.fromiter(map(self.get, tokens, repeat(UNKNOWN)), np.intp)


def matches(run: Stream, references: Sequence[Stream], orders: int, *, pooled: bool = False) -> Ints:
    """Clipped matches by order, reference and segment.

    If pooled, an n-gram may match as often as it occurs in the reference that has it most.
    """
    texts = [run, *references]
    bounds = np.sum([text.bounds for text in texts], axis=0)
    openers = np.flatnonzero(np.diff(bounds[:-1] // BLOCK_SYMBOLS, prepend=-1)).tolist()
    matched = np.empty((orders, 1 if pooled else len(references), len(run.lengths)), dtype=np.intp)
    for first, last in pairwise([*openers, len(run.lengths)]):
        for order, (counts, firsts) in enumerate(_counts(texts, first, last, orders)):
            allowed = counts[1:].max(axis=0, keepdims=True) if pooled else counts[1:]
            clipped = np.minimum(allowed, counts[0])
            matched[order, :, first:last] = np.add.reduceat(clipped, firsts, axis=1, dtype=clipped.dtype)
    return matched


def _counts(texts: Sequence[Stream], first: int, last: int, orders: int) -> Iterator[tuple[Numbers, Ints]]:
    """For each order: how often each text has each n-gram of some segments, and each segment's first n-gram."""
    parts = [text.symbols[text.bounds[first] : text.bounds[last]] for text in texts]
    sizes = np.array([text.lengths[first:last] + 1 for text in texts])
    symbols = _renumbered(parts, padding=orders)
    size = int(sizes.sum())
    owners = np.repeat(np.arange(len(texts)), sizes.sum(axis=1))
    symbol_bits = int(symbols.max()).bit_length()
    owner_bits = (len(texts) - 1).bit_length()
    segment_starts = bounds_of(sizes.sum(axis=0))[:-1]

    # A key starts as its position's segment, and takes in one more symbol for each order.
    keys = np.repeat(np.tile(np.arange(last - first), len(texts)), sizes.ravel())
    done = 0
    while done < orders:
        if done:  # The keys are full, so their ranks take their place.
            keys = np.unique(keys, return_inverse=True)[1]
        fitting = min(orders - done, (KEY_BITS - owner_bits - int(keys.max()).bit_length()) // symbol_bits)
        for offset in range(done, done + fitting):
            keys <<= symbol_bits
            keys |= symbols[offset : offset + size]
        done += fitting
        ordered = keys << owner_bits | owners
        ordered.sort()
        seen = _running_counts(ordered & (2**owner_bits - 1), len(texts))
        changes = np.full(size + 1, 2**KEY_BITS - 1)
        np.bitwise_xor(ordered[1:], ordered[:-1], out=changes[1:-1])
        for ignored in reversed(range(fitting)):
            edges = np.flatnonzero(changes >= 1 << (ignored * symbol_bits + owner_bits))
            before = seen.take(edges, axis=1, mode="wrap")
            yield before[:, 1:] - before[:, :-1], np.searchsorted(edges, segment_starts)


def _renumbered(parts: Sequence[Numbers], padding: int) -> Ints:
    """The symbols in as few bits as will do. END and all that cannot match are 0 in the run, and 1 elsewhere."""
    symbols = np.concatenate([*parts, np.full(padding, END)], dtype=np.intp)
    sides = np.split(symbols, [len(parts[0])])
    is_used = np.zeros((2, symbols.max() + 1), dtype=bool)
    for is_used_by_side, side in zip(is_used, sides, strict=True):
        is_used_by_side[side] = True
    is_used[:, END] = False
    shared = np.flatnonzero(is_used[0] & is_used[1])
    for unmatched, side in enumerate(sides):
        numbers = np.full(is_used.shape[1], unmatched)
        numbers[shared] = np.arange(2, len(shared) + 2)
        side[:] = numbers.take(side)
    return symbols


def _running_counts(owners: Ints, texts: int) -> Numbers:
    """For each text, how many of the places before each one are its own."""
    seen = np.zeros((texts, len(owners) + 1), dtype=np.int32)
    np.cumsum(owners == np.arange(1, texts)[:, None], axis=1, dtype=np.int32, out=seen[1:, 1:])
    seen[0] = np.arange(len(owners) + 1, dtype=np.int32) - seen.sum(axis=0, dtype=np.int32)
    return seen
