"""Finds any number of strings in a text in one pass."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import to_codes
from scoring.exposure.letters import Letters

Found = dict[str, list[int]]  # Where each string starts.
Hashes = NDArray[np.uint64]

WIDTHS = (1, 2, 4, 8, 16, 32)  # A string is known by the longest of these openings that it has.
MULTIPLIER = 0x9E3779B97F4A7C15
SIEVE_BITS = 23
CHUNK_LETTERS = 2**16
MOST_PLACES = 20


class Finder:
    def __init__(self, strings: Iterable[str]) -> None:
        self._strings = set(strings) - {""}
        by_width = defaultdict(list)
        for string in self._strings:
            by_width[min(1 << (len(string).bit_length() - 1), WIDTHS[-1])].append(string)
        self._widths = set(by_width)
        self._sieve = np.zeros(2**SIEVE_BITS, dtype=bool)
        self._lengths: dict[int, tuple[int, ...]] = {}  # Of the strings with an opening, by its hash.
        for width, of_width in by_width.items():
            hashes = _first_hashes("".join([string[:width] for string in of_width]))
            for half in WIDTHS[: WIDTHS.index(width)]:
                hashes = _joined(hashes[::2], hashes[1::2], half)
            self._sieve[_sieve_places(hashes)] = True
            for opening, length in set(zip(hashes.tolist(), map(len, of_width), strict=True)):
                self._lengths[opening] = (*self._lengths.get(opening, ()), length)

    def find(self, letters: Letters) -> Found:
        """Only where a word starts."""
        found: Found = {}
        for first in range(0, len(letters.text), CHUNK_LETTERS) if self._strings else ():
            for start, opening in self._candidates(letters, first):
                for length in self._lengths.get(opening, ()):
                    string = letters.text[start : start + length]
                    if string in self._strings and len(found.setdefault(string, [])) < MOST_PLACES:
                        found[string].append(start)
        return found

    def _candidates(self, letters: Letters, first: int) -> Iterable[tuple[int, int]]:
        hashes = _first_hashes(letters.text[first : first + CHUNK_LETTERS + WIDTHS[-1]])
        edges = np.flatnonzero(letters.is_edge[first : first + CHUNK_LETTERS])
        for width in WIDTHS[: WIDTHS.index(max(self._widths)) + 1]:
            if half := width // 2:
                hashes = _joined(hashes[:-half], hashes[half:], half)
            if width in self._widths:
                starts = edges[: np.searchsorted(edges, len(hashes))]
                starts = starts[self._sieve[_sieve_places(hashes[starts])]]
                yield from zip((starts + first).tolist(), hashes[starts].tolist(), strict=True)


def _first_hashes(text: str) -> Hashes:
    return to_codes(text).astype(np.uint64) * np.uint64(MULTIPLIER)


def _joined(left: Hashes, right: Hashes, width: int) -> Hashes:
    return left * np.uint64(pow(MULTIPLIER, width, 2**64)) + right


def _sieve_places(hashes: Hashes) -> NDArray[np.int64]:
    return (hashes >> np.uint64(64 - SIEVE_BITS)).view(np.int64)
