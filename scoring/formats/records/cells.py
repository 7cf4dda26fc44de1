"""A column of short strings that stay in their file's bytes. A million of them need no Python object each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Bools, Floats, Ints, bounds_of, intern

Words = NDArray[np.uint64]

WORD = 8  # Bytes that are read at a time.
PADDING = bytes(WORD)
MASKS = np.array([2 ** (8 * length) - 1 for length in range(WORD + 1)], dtype=np.uint64)
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
LONGEST_PADDED = 32  # Padding every cell to a longer one would waste memory.


@dataclass(frozen=True)
class Cells:
    data: bytes  # In UTF-8, and ending in PADDING.
    starts: Ints
    lengths: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Cells":
        encoded = list(map(str.encode, strings))
        bounds = bounds_of(list(map(len, encoded)))
        return cls(b"".join(encoded) + PADDING, bounds[:-1], np.diff(bounds))

    def __len__(self) -> int:
        return len(self.starts)

    def taken(self, rows: Ints | Bools | slice) -> "Cells":
        return Cells(self.data, self.starts[rows], self.lengths[rows])

    def text(self, row: int) -> str:
        return self.data[self.starts[row] : self.starts[row] + self.lengths[row]].decode()

    def texts(self) -> list[str]:
        if (padded := self._padded()) is not None:
            return list(map(bytes.decode, padded.tolist()))
        bounds = zip(self.starts.tolist(), (self.starts + self.lengths).tolist(), strict=True)
        return [self.data[start:end].decode() for start, end in bounds]

    def words(self, offset: int) -> Words:
        """Eight bytes of each cell, the first the lowest, with zeros past its end. No text holds a zero byte."""
        windows = np.ndarray(len(self.data) - WORD + 1, "<u8", self.data, strides=1)
        if len(self) and self.lengths.min() >= offset + WORD:
            return np.asarray(windows[offset:][self.starts])
        if not offset:
            return np.asarray(windows[self.starts] & MASKS.take(self.lengths, mode="clip"))
        places = self.starts + np.minimum(self.lengths, offset)
        return np.asarray(windows[places] & MASKS.take(self.lengths - offset, mode="clip"))

    def hashes(self, seeds: Ints) -> Words:
        """Equal for equal cells with equal seeds, and very seldom for others."""
        hashes = _mixed(seeds.astype(np.uint64) * MULTIPLIER ^ self.words(0))
        for offset, rows in self._later_words():
            hashes[rows] = _mixed(hashes[rows] ^ self.taken(rows).words(offset))
        return hashes

    def equals(self, other: "Cells") -> Bools:
        is_equal: Bools = (self.lengths == other.lengths) & (self.words(0) == other.words(0))
        for offset, rows in self._later_words():
            is_equal[rows] &= self.taken(rows).words(offset) == other.taken(rows).words(offset)
        return is_equal

    def rows_of(self, distinct: "Cells") -> Ints | None:
        """The row of each of as many distinct cells, or None unless these are the same in some order."""
        rows = np.arange(len(self))
        if self.equals(distinct).all():
            return rows
        seeds = np.zeros_like(rows)
        rows[np.argsort(distinct.hashes(seeds))] = np.argsort(self.hashes(seeds))
        return rows if self.taken(rows).equals(distinct).all() else None

    def interned(self) -> tuple[Ints, list[str]]:
        """Each cell's number, and the distinct strings by number. It is quick where neighbours are equal."""
        is_edge = np.ones(len(self) + 1, dtype=bool)
        if self.lengths.max() <= WORD:
            words = self.words(0)
            is_edge[1:-1] = words[1:] != words[:-1]
        else:
            is_edge[1:-1] = ~self.taken(slice(1, None)).equals(self.taken(slice(-1)))
        [edges] = is_edge.nonzero()
        texts = self.taken(edges[:-1]).texts()
        numbers, names = (np.arange(len(texts)), texts) if len(set(texts)) == len(texts) else intern(texts)
        return numbers.repeat(edges[1:] - edges[:-1]), names

    def numbers(self) -> Floats:
        """NaN for a cell that holds none."""
        if (padded := self._padded()) is not None:
            with suppress(ValueError):
                return padded.astype(np.float64)
        return np.array(list(map(number_in, self.texts())))

    def _padded(self) -> NDArray[np.bytes_] | None:
        longest = int(self.lengths.max(initial=1))
        if longest > LONGEST_PADDED:
            return None
        offsets = range(0, longest, WORD)
        words = np.empty((len(self), len(offsets)), dtype="<u8")
        for place, offset in enumerate(offsets):
            words[:, place] = self.words(offset)
        return words.view(f"S{WORD * len(offsets)}").ravel()

    def _later_words(self) -> Iterator[tuple[int, Ints | slice]]:
        """Each offset after the first, with the cells that reach it. One long cell costs the others nothing."""
        longest = self.lengths.max(initial=0)
        if longest <= WORD:
            return
        shortest = self.lengths.min()
        rows = None
        for offset in range(WORD, longest, WORD):
            if offset < shortest:
                yield offset, slice(None)
            else:
                rows = (
                    np.flatnonzero(self.lengths > offset)
                    if rows is None
                    else rows[self.lengths[rows] > offset]
                )
                yield offset, rows


def number_in(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _mixed(words: Words) -> Words:
    """In place."""
    words *= MULTIPLIER
    words ^= words >> np.uint64(29)
    return words
