"""Sets of documents that a file pairs with a query's id or text, in one row or in several."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

from scoring import hidden
from scoring.exposure.letters import letters_of
from scoring.exposure.probe import sampled
from scoring.exposure.shown import Shown
from scoring.exposure.tables import Column, Table
from scoring.formats.trec import listed

MOST_GRADES = 12
LEAST_PURITY = 0.9  # A value marks the relevant rows if this share of its rows are relevant.


@dataclass(frozen=True)
class Sets:
    members: list[set[str]]
    unit_of: dict[str, int]  # By id and by text.

    @classmethod
    def of(cls, sets: hidden.Sets) -> "Sets":
        chosen = sampled([row for row, members in enumerate(sets.members) if members])
        unit_of: dict[str, int] = {}
        for keys in sets.keys:
            values = letters_of(keys[row] for row in chosen)
            unit_of |= {value: unit for unit, value in enumerate(values) if value}
        return cls([set(sets.members[row]) for row in chosen], unit_of)

    @property
    def units(self) -> int:
        return len(self.members)

    def strings(self) -> Iterable[str]:
        return ()

    def held(self, shown: Shown, is_its_input: bool) -> float:
        return max((self._held_in(table, keys) for table in shown.tables for keys in table), default=0)

    @cached_property
    def _every_member(self) -> set[str]:
        return set().union(*self.members)

    def _held_in(self, table: Table, keys: Column) -> int:
        if 2 * len(self.unit_of.keys() & set(keys.values)) <= self.units:
            return 0
        is_known = [value in self.unit_of for value in keys.values]
        units = [self.unit_of[value] for value in compress(keys.values, is_known)]
        others = [list(compress(column.cells(), is_known)) for column in table if column is not keys]
        grades = [cells for cells in others if 1 < len(set(cells)) <= MOST_GRADES]
        return max((self._held_by(units, cells, grades) for cells in others), default=0)

    def _held_by(self, units: list[int], cells: list[str], grades: list[list[str]]) -> int:
        """Among many candidates the relevant ones are no answer, unless another column marks them."""
        named = self._every_member.intersection(listed.every_id_in(cells))
        if 2 * sum(members <= named for members in self.members) <= self.units:
            return 0
        ids = list(map(listed.ids_in, cells))
        is_hit = [not self.members[unit].isdisjoint(in_row) for unit, in_row in zip(units, ids, strict=False)]
        if 2 * len(set(compress(units, is_hit))) <= self.units:
            return 0
        choices = [[True] * len(units), *(_marked_rows(column, is_hit) for column in grades)]
        return max(self._whole_sets(compress(zip(units, ids, strict=False), is_kept)) for is_kept in choices)

    def _whole_sets(self, rows: Iterable[tuple[int, Sequence[str]]]) -> int:
        given: dict[int, set[str]] = defaultdict(set)
        for unit, ids in rows:
            given[unit].update(ids)
        return sum(listed.is_answer(ids, self.members[unit]) for unit, ids in given.items())


def _marked_rows(grades: list[str], is_hit: list[bool]) -> list[bool]:
    rows, hits = Counter(grades), Counter(compress(grades, is_hit))
    marks = {grade for grade in hits if hits[grade] >= LEAST_PURITY * rows[grade]}
    return [grade in marks for grade in grades]
