"""Tokens with any number of columns, before it is settled what each column is for."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from scoring.arrays import Ints, Numbers, bounds_of, compact, ranges, to_codes
from scoring.formats.document import Tags
from scoring.formats.records import Records

DOCUMENT_MARK = "-DOCSTART-"
TOP_ROWS = 500


@dataclass(frozen=True)
class Table:
    layout: str
    header: list[str] | None
    columns: list[Tags]
    lines: Numbers
    openers: Ints  # The tokens that open a sentence, as far as blank lines or records show.
    marks: Sequence[int] = ()  # The lines that mark a new document.
    numeric_places: Sequence[int] = ()  # The columns that JSON gives as numbers.

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def top(self) -> Records:
        cells = [[names[number] for number in ids[:TOP_ROWS].tolist()] for ids, names in self.columns]
        return Records(self.header, cells)

    def spelled(self, place: int) -> tuple[Numbers, Ints]:
        """A column's cells as one text, and their bounds in it. An empty cell is a space token."""
        ids, names = self.columns[place]
        tokens = [name or " " for name in names]
        bounds = bounds_of(list(map(len, tokens)))
        lengths = np.diff(bounds)[ids]
        return to_codes("".join(tokens))[ranges(bounds[:-1][ids], lengths)], bounds_of(lengths)


class Column:
    """Gathers cells, and keeps a string only for each distinct one."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._ids = array("i")

    def extend(self, cells: Iterable[str]) -> None:
        self._ids.extend(map(self._numbers.__getitem__, cells))

    def trimmed(self) -> Tags:
        """Without the white space around each cell."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        renumbered = np.array([numbers[name.strip()] for name in self._numbers], dtype=np.intp)
        return Tags(compact(renumbered)[np.asarray(self._ids)], list(numbers))
