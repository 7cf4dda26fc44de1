"""A file cut into its items, so that a scoring program can be given some of them, in the file's own layout."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from scoring.formats.records import json_records
from scoring.formats.records.items import Items
from scoring.messages import gettext as _
from scoring.refusal import Refusal

MARK = "\0rows\0"  # No text holds NUL.


class Pieces(NamedTuple):
    """The file is the head, the rows with the joiner between them, and the tail."""

    head: bytes
    rows: Sequence[str] = ()
    joiner: str = ""
    tail: bytes = b""
    items: Sequence[int] = ()  # Each row's place among the test set's items.

    @classmethod
    def of(cls, text: str, items: Items, rows: Sequence[int], first_item: int = 0) -> "Pieces":
        """With these of the records, in this order. A line stays as it was written."""
        is_one_value = items.records.is_json and not json_records.has_several_lines(text)
        cut = _cut_json(text, len(items)) if is_one_value else _cut_lines(text, items.records.lines)
        # A row above the first item is a header that the reader did not know for one.
        head = cut.head + "".join(cut.rows[: min(rows)]).encode()
        places = range(first_item, first_item + len(rows))
        return cut._replace(head=head, rows=[cut.rows[row] for row in rows], items=places)

    def taken(self, new_places: Mapping[int, int]) -> "Pieces":
        kept = [row for row, item in enumerate(self.items) if item in new_places]
        items = [new_places[self.items[row]] for row in kept]
        return self._replace(rows=[self.rows[row] for row in kept], items=items)

    def with_ids(self, run: Items, rows: Sequence[int], true_ids: Sequence[Any] | None) -> "Pieces":
        """A run's ids may be new ones, and the program knows only the truth's."""
        assert run.id_place is not None
        given = [run.records.columns[run.id_place][row] for row in rows]
        separator = run.records.separator
        if true_ids is None:
            return self._without_ids(run, given, separator) if separator else self
        are_keys = self.tail.startswith(b"}") and self.head.endswith(b"{")
        spell = str if separator else lambda id: json.dumps(str(id) if are_keys else id, ensure_ascii=False)
        changes = zip(self.rows, map(spell, given), map(spell, true_ids), strict=True)
        return self._replace(rows=[row.replace(old, new, 1) for row, old, new in changes])

    def _without_ids(self, run: Items, ids: Sequence[str], separator: str) -> "Pieces":
        cell = "{0}{1}" if run.id_place == 0 else "{1}{0}"
        rows = [
            row.replace(cell.format(id, separator), "", 1) for row, id in zip(self.rows, ids, strict=True)
        ]
        heading = cell.format(run.records.heading(run.id_place or 0), separator)
        return self._replace(head=self.head.replace(heading.encode(), b"", 1), rows=rows)


def _cut_lines(text: str, first_lines: Sequence[int]) -> Pieces:
    lines = text.removesuffix("\n").split("\n")
    starts = [line - 1 for line in first_lines]
    # The blank lines that follow a block stay with it.
    ends = [*starts[1:], len(lines)]
    rows = ["\n".join(lines[start:end]) + "\n" for start, end in zip(starts, ends, strict=True)]
    return Pieces("".join(f"{line}\n" for line in lines[: starts[0]]).encode(), rows)


def _cut_json(text: str, count: int) -> Pieces:
    """A list of the items, an object of them by their ids, or an object that holds such a list."""
    with suppress(ValueError):
        value = json.loads(text)
        if isinstance(value, list):
            return Pieces(b"[", list(map(_dumped, value)), ",\n", b"]\n")
        lists = [key for key in value if isinstance(value[key], list) and len(value[key]) == count]
        if len(value) == count and len(lists) != 1:
            return Pieces(b"{", [_dumped({key: value[key]})[1:-1] for key in value], ",\n", b"}\n")
        if len(lists) == 1:
            head, _mark, tail = _dumped({**value, lists[0]: MARK}).partition(_dumped(MARK))
            return Pieces(
                f"{head}[".encode(), list(map(_dumped, value[lists[0]])), ",\n", f"]{tail}".encode()
            )
    raise Refusal(_("The file's JSON is not a list of items, or an object of items by their ids."))


def _dumped(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
