"""A text that someone could read, with what was found in it. All truths share this work."""

import hashlib
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from scoring.arrays import Ints, piece_at, to_codes
from scoring.exposure.finder import Finder, Found
from scoring.exposure.letters import Letters, spaced_alike
from scoring.exposure.tables import Column, Table, tables_in
from scoring.formats.fields import IS_SOLID
from scoring.formats.lines import chunks

SKIPPED_WORDS = 2  # As in "Answer:", or an id, between a text and its answer.
LONGEST_ANSWER = 300  # A file may be one line, which must not be copied for each text in it.


class Shown:
    def __init__(self, text: str, finder: Finder) -> None:
        self.whole = Column(text)
        self._finder = finder
        self._found: dict[Column, Found] = {}

    @cached_property
    def digest(self) -> str:
        return digest_of(self.whole.text)

    @cached_property
    def size(self) -> int:
        return size_of(self.whole.text)

    @cached_property
    def tables(self) -> list[Table]:
        return list(tables_in(self.whole.text))

    @property
    def columns(self) -> Iterator[Column]:
        yield self.whole
        for table in self.tables:
            yield from table

    def lists_of(self, rows: int) -> list[Column]:
        """The text as a bare list of this many values, with or without a heading, if it is one."""
        if not (rows and rows <= self._lines <= 3 * rows + 2) or len(self._filled_lines) not in (
            rows,
            rows + 1,
        ):
            return []
        values = self._filled_lines[-rows:]
        may_be_numbers = all(value.rstrip()[-1].isdigit() for value in values)
        return [Column.of(values)] if may_be_numbers or 2 * len(set(values)) <= rows else []

    @cached_property
    def _lines(self) -> int:
        return len(self.whole)

    @cached_property
    def _filled_lines(self) -> list[str]:
        return list(filter(str.strip, self.whole.cells()))

    @cached_property
    def exact_cells(self) -> set[str]:
        return {spaced_alike(cell) for column in self.columns for cell in column.cells()}

    def found_in(self, column: Column) -> Found:
        if column not in self._found:
            self._found[column] = self._finder.find(column.letters)
        return self._found[column]

    @cached_property
    def surroundings(self) -> Table:
        """For prose: each text that was found, with the rest of its line on either side, and the next line."""
        found = self.found_in(self.whole)
        rows = [_surroundings(self.whole.letters, text, starts[-1]) for text, starts in found.items()]
        return list(map(Column.of, zip(*rows, strict=True)))


def size_of(text: str) -> int:
    """Its characters other than white space. Far quicker than the digest, and equal wherever that is."""
    return sum(int(IS_SOLID.take(to_codes(chunk), mode="clip").sum()) for chunk in chunks(text))


def digest_of(text: str) -> str:
    """Equal for texts that differ only in their spacing and in the order of their lines."""
    lines = sorted(filter(None, map(" ".join, map(str.split, text.split("\n")))))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def _surroundings(letters: Letters, text: str, start: int) -> list[str]:
    end = start + len(text)
    bounds = letters.line_bounds
    first, last = piece_at([start, end - 1], bounds).tolist()
    line_end = bounds[last + 1]
    following = int(piece_at(line_end, bounds))
    next_end = bounds[min(following + 1, len(bounds) - 1)]
    row = [text]
    for low, high in ((bounds[first], start), (end, line_end), (line_end, next_end)):
        edges = _first_edges(letters, low if high - low <= LONGEST_ANSWER else high, high)
        row += [letters.text[edge:high] for edge in edges]
    return row


def _first_edges(letters: Letters, low: int, high: int) -> Ints:
    edges = np.full(SKIPPED_WORDS + 1, high)
    found = np.flatnonzero(letters.is_edge[low:high])[: len(edges)] + low
    edges[: len(found)] = found
    return edges
