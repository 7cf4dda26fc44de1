"""Where a text's tokens lie, found without a string for each."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from sys import maxunicode

import numpy as np
from numpy.typing import DTypeLike

from scoring.arrays import Ints, Numbers, ranges, to_narrow_codes, to_text

END_TOKEN = "\0"  # It follows each line. No decoded file holds it.
BATCH_CHARACTERS = 2**17  # So many are read at a time: their arrays fit in the processor's cache.
WORD_END = re.compile(rf"[\s{END_TOKEN}]")

# The classes of characters that every tokenizer has. It may add its own, with higher numbers.
SPACE = 1
LETTER = 2  # Or anything else that is part of a word.
ALONE = 3  # A token by itself.


class Classes:
    """A positive number for each character, from a rule that is asked about it once."""

    def __init__(self, rule: Callable[[str], int], dtype: DTypeLike = np.uint8) -> None:
        self._rule = rule
        self._table = np.zeros(maxunicode + 1, dtype=dtype)

    def of(self, codes: Numbers) -> Numbers:
        classes = self._table.take(codes, mode="wrap")  # The quickest mode, and no code is beyond the table.
        if np.count_nonzero(classes) == len(classes):
            return classes
        for code in np.flatnonzero(np.bincount(codes[classes == 0])).tolist():
            self._table[code] = self._rule(chr(code))
        return self._table.take(codes)


@dataclass(frozen=True)
class Tokens:
    codes: Numbers
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, text: str, classes_of: Callable[[Numbers], Numbers]) -> "Tokens":
        return cls.of_codes(to_narrow_codes(text), classes_of)

    @classmethod
    def of_codes(cls, codes: Numbers, classes_of: Callable[[Numbers], Numbers]) -> "Tokens":
        classes = classes_of(codes)
        is_letter = classes == LETTER
        is_within_word = is_letter[:-1] & is_letter[1:]
        is_first = classes != SPACE
        is_last = is_first.copy()
        is_first[1:] ^= is_within_word
        is_last[:-1] ^= is_within_word
        return cls(codes, is_first.nonzero()[0], is_last.nonzero()[0] + 1)

    def strings(self, chosen: Ints | slice = slice(None)) -> list[str]:
        """They are laid out with a space after each, since one `split` is quicker than a slice for each."""
        starts = self.starts[chosen]
        sizes = self.ends[chosen] - starts + 1
        spaced = self.codes.take(ranges(starts, sizes), mode="clip")
        spaced[sizes.cumsum() - 1] = ord(" ")
        return to_text(spaced).split(" ")[:-1]


def plain_class(char: str) -> int:
    if char == END_TOKEN:
        return ALONE
    return SPACE if char.isspace() else LETTER


PLAIN_CLASSES = Classes(plain_class)


def with_ends(lines: Sequence[str]) -> str:
    return END_TOKEN.join([*lines, ""])


def split(lines: Sequence[str]) -> Tokens:
    """At white space, as `str.split` does."""
    return Tokens.of(with_ends(lines), PLAIN_CLASSES.of)


def chunks(text: str) -> Iterator[str]:
    """For lines that have no limit, followed by END_TOKEN. Each chunk is a batch and the rest of its last word."""
    start = 0
    while word_end := WORD_END.search(text, start + BATCH_CHARACTERS):
        yield text[start : word_end.end()]
        start = word_end.end()
    if start < len(text):
        yield text[start:]


def blocks(sizes: Ints, limit: int) -> list[slice]:
    """Neighbours whose sizes add up to less than twice the limit. One that exceeds the limit is alone."""
    ends = sizes.cumsum()
    if not len(sizes) or ends[-1] <= limit:
        return [slice(0, len(sizes))]
    is_first = np.diff(ends // limit, prepend=-1) > 0
    is_first[1:] |= sizes[:-1] > limit
    return [slice(*bounds) for bounds in pairwise([*np.flatnonzero(is_first).tolist(), len(sizes)])]


def sizes_of(lines: Sequence[str]) -> Ints:
    """With their END_TOKEN."""
    return np.fromiter(map(len, lines), np.intp, len(lines)) + 1


def batches(lines: Sequence[str]) -> Iterator[tuple[slice, Sequence[str]]]:
    """Some lines at a time, with their rows, so that a large text needs little memory beyond its numbers."""
    return ((rows, lines[rows]) for rows in blocks(sizes_of(lines), BATCH_CHARACTERS))
