"""Records, held as a column for each field."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from json.encoder import encode_basestring
from typing import Any

NO_SEPARATOR = "\n"  # No line holds it, so each line is one field.
LAYOUTS = {",": "CSV", "\t": "TSV", NO_SEPARATOR: "A value a line"}
_ENCODER = json.JSONEncoder(ensure_ascii=False)  # `json.dumps` would make one for each value.


@dataclass(frozen=True)
class Records:
    header: list[str] | None
    columns: list[list[Any]]  # A table's cells are text. JSON's values keep their types.
    lines: Sequence[int] = ()  # Each record's line in its file, or its number in a JSON list.
    separator: str | None = ","  # None for JSON.
    title_rows: int = 0
    may_have_blanks: bool = True  # False saves looking for them again.
    origin: str = ""  # The layout that they were read from, if it is none of the usual ones.

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def is_json(self) -> bool:
        return self.separator is None

    @property
    def places(self) -> range:
        return range(len(self.columns))

    @property
    def layout(self) -> str:
        if self.origin:
            return self.origin
        if self.separator is None:
            return "JSON records"
        kind = LAYOUTS.get(self.separator, f"Fields parted by “{self.separator}”")
        return f"{kind}, {'with' if self.header else 'without'} a header"

    def heading(self, place: int) -> str:
        return self.header[place] if self.header else ""

    def name(self, place: int) -> str:
        """What an option calls the field: its heading if no other has it, or else its number."""
        heading = self.heading(place)
        namesakes = [other for other in self.header or [] if other.casefold() == heading.casefold()]
        return heading if heading and len(namesakes) == 1 else str(place + 1)

    def texts(self, place: int) -> list[str]:
        column = self.columns[place]
        if not self.is_json:
            return column
        types = set(map(type, column))
        if types == {str}:
            return column
        if types == {list} and set(map(type, chain.from_iterable(column))) == {str}:
            # What `as_text` gives, several times quicker.
            return [f"[{', '.join(map(encode_basestring, strings))}]" for strings in column]
        return list(map(str if types == {int} else as_text, column))

    def taken(self, rows: Sequence[int]) -> "Records":
        return replace(self, columns=[[column[row] for row in rows] for column in self.columns], lines=())


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else _ENCODER.encode(value)
