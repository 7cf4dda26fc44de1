"""Answers that a file pairs with an item's text, its id or its place."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from scoring import hidden
from scoring.exposure import agreement
from scoring.exposure.letters import spaced_alike
from scoring.exposure.probe import sampled
from scoring.exposure.shown import Shown
from scoring.exposure.tables import MOST_FIELDS, Column, Table

CODE = re.compile(r"\S*\d\S*")
PROSE_LETTERS = 8  # A shorter text is looked for only as a whole cell.
SCOUTS = 200
SCOUTS_SHARE = 0.2  # Of these items, a file that holds half of all holds this share, all but certainly.
COPY_AGREEMENT = 0.99


class Key(NamedTuple):
    """A field by which items are known."""

    values: list[str]  # Empty for an item that shares its value with another.
    may_coincide: bool  # As ids do, which another file may give to other items.


@dataclass(frozen=True)
class Items:
    accepted: list[list[str]]
    keys: list[Key]
    orders: list[Sequence[int]]  # Each item's row in the truth, and in an input that has another order.
    rows: int
    is_exact: bool = False  # The answers have the letters of their texts, so cells are compared as written.

    @classmethod
    def of(
        cls,
        accepted: Sequence[Sequence[str]],
        fields: Iterable[Sequence[str]],
        ids: Iterable[Sequence[str]] = (),
        new_ids: Sequence[str] | None = None,
        may_be_marked_up: bool = False,
    ) -> "Items":
        chosen = sampled([row for row, answers in enumerate(accepted) if any(map(str.strip, answers))])
        values = iter(Column.of(answer for row in chosen for answer in accepted[row]).values)
        answers = [[next(values) for _answer in accepted[row]] for row in chosen]
        keys = [_key(column, chosen, may_coincide=True) for column in ids]
        keys += [_key(column, chosen, _are_codes(column)) for column in fields]
        orders = [chosen]
        if new_ids:
            keys.append(_key(new_ids, chosen, may_coincide=False))
            places = {id: place for place, id in enumerate(sorted(new_ids))}
            orders.append([places[new_ids[row]] for row in chosen])
        telling = [key for key in keys if 2 * sum(map(bool, key.values)) > len(chosen)]
        is_exact = may_be_marked_up and any(_are_spelled_by(key, answers) for key in telling)
        if is_exact:
            answers = [list(map(spaced_alike, accepted[row])) for row in chosen]
        return cls(answers, telling, orders, len(accepted), is_exact)

    @classmethod
    def of_records(cls, items: hidden.Items, new_ids: Mapping[str, str]) -> Iterator["Items"]:
        """One for each field of answers."""
        truth, provided = items.truth, items.provided
        ids = truth.ids or list(map(str, range(1, len(truth) + 1)))
        fields = [truth.records.texts(place) for place in truth.other_places[:MOST_FIELDS]]
        known_ids = [ids]
        if provided:
            rows: Sequence[int] = range(len(truth))
            if truth.ids and provided.ids:
                row_of = {id: row for row, id in enumerate(provided.ids)}
                rows = [row_of.get(id, 0) for id in ids]
            in_order = provided.records.taken(rows)
            fields += [in_order.texts(place) for place in provided.other_places[:MOST_FIELDS]]
            known_ids += [provided.ids] if provided.ids and not truth.ids else []
        elif not truth.ids:
            known_ids.append(list(map(str, range(len(truth)))))
        if len(fields) > 1:  # For items that only several fields tell apart, such as pairs of words.
            fields.append(list(map(" ".join, zip(*fields, strict=True))))
        released_ids = [new_ids.get(id, id) for id in ids] if new_ids else None
        by_field = [[[cell] for cell in truth.records.texts(place)] for place in truth.answer_places]
        for accepted in [items.accepted] if items.accepted else by_field:
            yield cls.of(accepted, fields, known_ids, released_ids, items.may_be_marked_up)

    @property
    def units(self) -> int:
        return len(self.accepted)

    def strings(self) -> Iterable[str]:
        texts = (key.values for key in self.keys if not key.may_coincide)
        return (value for values in texts for value in values if len(value) >= PROSE_LETTERS)

    def held(self, shown: Shown, is_its_input: bool) -> float:
        """A released field that only predicts the answers is the organizer's choice, and is pointed out elsewhere."""
        counts = [0.0]
        has_texts = not is_its_input and not shown.found_in(shown.whole).keys().isdisjoint(self._scout_texts)
        for table in [*shown.tables, shown.surroundings] if has_texts else shown.tables:
            for column in table:
                others = [other for other in table if other is not column]
                for key in self.keys if others else ():
                    counts += self._by_key(key, column, others, may_rename=not is_its_input)
        for column in [] if is_its_input else shown.lists_of(self.rows):
            for order in self.orders:
                counts.append(self._count(dict(enumerate(order)), column, [], True, may_rename=True))
        return max(counts)

    @cached_property
    def _scouts(self) -> Sequence[int]:
        return sampled(range(self.units), SCOUTS)

    @cached_property
    def _scout_texts(self) -> list[str]:
        return [key.values[item] for key in self.keys if not key.may_coincide for item in self._scouts]

    def _by_key(self, key: Key, column: Column, others: Table, may_rename: bool) -> Iterator[float]:
        least = SCOUTS_SHARE * len(self._scouts)
        scout_rows = _rows(key, column.rows, self._scouts)
        if len(scout_rows) <= least:
            return
        candidates = [column.rows]
        if len(column.rows) < len(column.values):  # The truth may come before other items with its ids.
            candidates.append(column.first_rows)
        for row_of in candidates:
            scout_rows = _rows(key, row_of, self._scouts)
            for answers in others:
                is_possible = self._may_hold(answers, scout_rows, may_rename)
                if is_possible and self._count(scout_rows, answers, [], False, may_rename) > least:
                    rows = _rows(key, row_of, range(self.units))
                    rest = [other for other in others if other is not answers]
                    yield self._count(rows, answers, rest, key.may_coincide, may_rename)

    def _cells(self, column: Column) -> list[str]:
        return column.exact_values if self.is_exact else column.values

    def _may_hold(self, column: Column, rows: Mapping[int, int], may_rename: bool) -> bool:
        """It needs some of the answers, or so few values that they may be the labels under other names."""
        cells = set(map(self._cells(column).__getitem__, rows.values()))
        has_classes = may_rename and agreement.ITEMS_A_CLASS * len(cells) <= len(rows)
        return has_classes or not cells.isdisjoint(self._scout_answers)

    @cached_property
    def _scout_answers(self) -> set[str]:
        return {answer for item in self._scouts for answer in self.accepted[item]}

    def _count(
        self, rows: Mapping[int, int], column: Column, rest: Table, may_coincide: bool, may_rename: bool
    ) -> float:
        """`rows` has the file's row for each item that it has."""
        answers = [self.accepted[item][0] for item in rows]
        given = map(self._cells(column).__getitem__, rows.values())
        cells: Sequence[str] = [
            answer if cell in self.accepted[item] else cell
            for item, answer, cell in zip(rows, answers, given, strict=True)
        ]
        if may_rename:
            cells = agreement.renamed(answers, cells)
        chance = agreement.by_chance(answers, cells)
        if may_coincide and not self._is_bare_copy(answers, cells, column, rest):
            chance = max(chance, agreement.by_order(answers, cells))
            if not agreement.is_certain(answers, cells, chance):
                return 0.0
        held = agreement.beyond(answers, cells, chance)
        if not rest:
            return held
        # Where a row lists the choices, the right one is in this column for some items only.
        elsewhere = sum(
            answer != cell and any(other.values[row] == answer for other in rest)
            for answer, cell, row in zip(answers, cells, rows.values(), strict=True)
        )
        return held - elsewhere

    def _is_bare_copy(
        self, answers: Sequence[str], cells: Sequence[str], column: Column, rest: Table
    ) -> bool:
        """No other items, and no texts to show that these are others. It counts even if the truth is sorted."""
        has_no_more = not rest and len(column.values) <= self.rows + 1
        return has_no_more and agreement.agreeing(answers, cells) >= COPY_AGREEMENT * len(answers)


def _key(column: Sequence[str], chosen: Sequence[int], may_coincide: bool) -> Key:
    times = Counter(column)
    return Key(
        Column.of(column[row] if times[column[row]] == 1 else "" for row in chosen).values, may_coincide
    )


def _are_spelled_by(key: Key, answers: Sequence[Sequence[str]]) -> bool:
    same = sum(value in accepted for value, accepted in zip(key.values, answers, strict=True))
    return 2 * same > len(answers)


def _are_codes(column: Sequence[str]) -> bool:
    return all(CODE.fullmatch(cell) and cell.isascii() for cell in column[:SCOUTS])


def _rows(key: Key, row_of: Mapping[str, int], items: Iterable[int]) -> dict[int, int]:
    return {item: row_of[value] for item in items if (value := key.values[item]) and value in row_of}
