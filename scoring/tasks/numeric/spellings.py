"""The ways in which another file may write the true numbers, for the guard on hidden truths."""

from collections.abc import Sequence
from typing import Any

from scoring.arrays import Floats

MOST_DECIMALS = 6
CLOSE = 0.02  # A rounding within this share of the standard deviation still gives the answer away.


class Spellings(Sequence[list[str]]):
    """By item. They are made when asked for, since all of them would take ten times the truth's memory."""

    def __init__(self, cells: list[str], values: Floats) -> None:
        self._cells = cells
        self._values = values
        self._tolerance = CLOSE * float(values.std())

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, row: Any) -> Any:
        value = float(self._values[row])
        rounded = (f"{value:.{decimals}f}" for decimals in range(MOST_DECIMALS + 1))
        close = [spelling for spelling in rounded if abs(float(spelling) - value) <= self._tolerance]
        return [self._cells[row], repr(value), *close]
