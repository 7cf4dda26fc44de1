"""Which items a table of ratings means."""

from collections import Counter
from collections.abc import Sequence

from scoring.refusal import Refusal, quote
from scoring.tasks.segments.ratable import RatableItems


def rows_of(cells: Sequence[str], lines: Sequence[int], items: RatableItems) -> list[int]:
    """The tally's row for each cell. A column is all ids, or if no cell is an id, all line numbers."""
    row_of_id = _row_of_id(items)
    if any(cell in row_of_id or _as_number(cell) in row_of_id for cell in set(cells)):
        row_of_name = row_of_id
        expected = "The table names its items by their ids, as the downloaded one does."
    else:
        row_of_name = {str(line): row for row, line in enumerate(items.lines)}
        expected = f"Give {'its id, or ' if items.ids else ''}its line number, from 1 to {items.lines[-1]}."
        if len(items.lines) < items.lines[-1]:
            expected += " A line without a reference is not scored, and cannot be rated."

    rows = []
    for cell, line in zip(cells, lines, strict=True):
        row = row_of_name.get(cell, row_of_name.get(_as_number(cell)))
        if row is None:
            raise Refusal(f"The test set has no item {quote(cell, 60)}. {expected}", line=line)
        rows.append(row)
    return rows


def _row_of_id(items: RatableItems) -> dict[str, int]:
    exact = {id.strip(): row for ids in (items.truth_ids, items.ids) for row, id in enumerate(ids or ())}
    times = Counter(map(_as_number, exact))
    return {_as_number(id): row for id, row in exact.items() if times[_as_number(id)] == 1} | exact


def _as_number(cell: str) -> str:
    """A spreadsheet writes 007 as 7, and pandas may write it as 7.0."""
    digits = cell.removesuffix(".0")
    return (digits.lstrip("0") or "0") if digits.isdecimal() else cell
