"""How a truth was read, for an organizer to see before anything is released."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scoring.formats.records import Records
from scoring.formats.records.table import as_text

NEW_IDS = "The order or the ids of the truth predict its answers, so the input is shuffled and has new ids."
ROWS = 5
MOST_FIELDS = 100
CELL_CHARACTERS = 200


@dataclass(frozen=True)
class Field:
    name: str  # What an option calls it.
    roles: list[str]  # Of id, answer, text and release. With none, it is neither scored nor released.


@dataclass(frozen=True)
class Reading:
    """In English, and as secret as the truth."""

    layout: str
    fields: list[Field]
    rows: list[list[str]]  # The first items.
    options: list[str]  # Those of id, answer, text, release and separator that apply to this layout.

    @classmethod
    def of_rows(
        cls, layout: str, fields: Sequence[Field], rows: Sequence[Sequence[str]], options: Sequence[str] = ()
    ) -> "Reading":
        cells = [[shortened(cell) for cell in row[:MOST_FIELDS]] for row in rows]
        return cls(layout, list(fields[:MOST_FIELDS]), cells, list(options))

    @classmethod
    def of_records(cls, records: Records, places: Mapping[str, Sequence[int | None]]) -> "Reading":
        """`places` has the fields of each role that can be chosen, and none where that is not settled."""
        fields = [
            Field(records.name(place), [role for role in places if place in places[role]])
            for place in records.places[:MOST_FIELDS]
        ]
        tops = [map(as_text, column[:ROWS]) for column in records.columns[:MOST_FIELDS]]
        options = [*places] if records.is_json else [*places, "separator"]
        return cls.of_rows(records.layout, fields, list(zip(*tops, strict=True)), options)

    @classmethod
    def of_lines(cls, text: str, layout: str = "Text", options: Sequence[str] = ()) -> "Reading":
        return cls.of_rows(layout, [Field("1", ["answer"])], [[line] for line in first_lines(text)], options)


def first_lines(text: str, count: int = ROWS) -> list[str]:
    lines = text.removesuffix("\n").split("\n", count)[:count]
    return [shortened(line.removesuffix("\r")) for line in lines]


def shortened(text: str) -> str:
    return text if len(text) <= CELL_CHARACTERS else text[:CELL_CHARACTERS] + "…"
