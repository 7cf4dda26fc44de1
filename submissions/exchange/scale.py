"""Intervals on a common scale, for pages and for the report's figures."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from submissions.domain.results.table_rows import TableRow

MOST_TICKS = 6  # What fits a phone.


@dataclass(frozen=True)
class Bar:
    """Places are percentages of the width."""

    at: str
    low: str | None
    high: str | None


class Scale:
    def __init__(self, values: Iterable[float | None]) -> None:
        known = [value for value in values if value is not None] or [0]
        room = (max(known) - min(known)) * 0.08 or max(abs(known[0]) * 0.01, 0.01)
        self.start, self.end = min(known) - room, max(known) + room

    def place(self, value: float) -> str:
        return f"{(value - self.start) / (self.end - self.start):.2%}"

    def bar(self, value: float | None, interval: Sequence[float] | None) -> Bar | None:
        low, high = map(self.place, interval) if interval else (None, None)
        return None if value is None else Bar(self.place(value), low, high)

    @property
    def ticks(self) -> list[tuple[str, str]]:
        """Round numbers, none so near an end that its label would be cut."""
        span = self.end - self.start
        power = math.floor(math.log10(span / MOST_TICKS))
        factor = next(own for own in (1, 2, 5, 10) if own * 10**power >= span / (MOST_TICKS + 0.5))
        step, decimals = factor * 10**power, max(0, -power - (factor == 10))
        numbers = range(
            math.ceil((self.start + span * 0.06) / step), math.floor((self.end - span * 0.06) / step) + 1
        )
        return [
            (self.place(number * step), f"{number * step:.{decimals}f}".replace("-", "−"))
            for number in numbers
        ]


class Plot:
    """Rows of a table, with the baseline and the topline as lines through all of them."""

    def __init__(self, rows: list[TableRow], references: list[TableRow], key: str) -> None:
        every = rows + references
        self.scale = Scale(
            value for row in every for value in (row.metrics[key], *row.intervals.get(key, ()))
        )
        self.bars = [(row, self.scale.bar(row.metrics[key], row.intervals.get(key))) for row in every]
        self.marks = [(row.name, bar.at) for row, bar in self.bars[len(rows) :] if bar]
