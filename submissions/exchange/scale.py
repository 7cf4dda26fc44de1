"""The horizontal axis of a plot. A place on it is a percentage of the plot's width, such as "37.50%"."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from submissions.models import Reference

MOST_TICKS = 6  # As many as fit on a phone.
MARGIN = 0.08  # Beyond the lowest and the highest value, as a share of their distance.
FREE_OF_TICKS = 0.06  # The share of the width at each end where a tick's label would be cut off.


class Tick(NamedTuple):
    at: str
    label: str


class Mark(NamedTuple):
    """A line through the whole plot, at a value that the bars are compared with."""

    name: str
    at: str

    @property
    def style(self) -> str:
        return "dotted" if self.name == Reference.TOPLINE else "dashed"


class Bar(NamedTuple):
    """The places of a value and of its interval's ends. What is undefined has an empty place."""

    at: str = ""
    low: str = ""
    high: str = ""


class Scale:
    def __init__(self, values: Iterable[float | None]) -> None:
        defined = [value for value in values if value is not None] or [0]
        lowest, highest = min(defined), max(defined)
        margin = (highest - lowest) * MARGIN
        if not margin:
            margin = max(abs(lowest) * 0.01, 0.01)
        self.start = lowest - margin
        self.end = highest + margin
        self.span = self.end - self.start
        self.ticks = self._ticks()

    def place(self, value: float) -> str:
        return f"{(value - self.start) / self.span:.2%}"

    def bar(self, value: float | None, interval: Sequence[float] | None) -> Bar:
        if value is None:
            return Bar()
        if not interval:
            return Bar(self.place(value))
        low, high = interval
        return Bar(self.place(value), self.place(low), self.place(high))

    def mark(self, name: str, value: float) -> Mark:
        return Mark(name, self.place(value))

    def _ticks(self) -> list[Tick]:
        step, decimals = self._round_step()
        first = math.ceil((self.start + self.span * FREE_OF_TICKS) / step)
        last = math.floor((self.end - self.span * FREE_OF_TICKS) / step)
        values = [multiple * step for multiple in range(first, last + 1)]
        return [Tick(self.place(value), f"{value:.{decimals}f}".replace("-", "−")) for value in values]

    def _round_step(self) -> tuple[float, int]:
        """The distance between ticks, which is 1, 2 or 5 times a power of ten, and the decimals that it needs."""
        power = math.floor(math.log10(self.span / MOST_TICKS))
        least_step = self.span / (MOST_TICKS + 0.5)
        factor = next(factor for factor in (1, 2, 5, 10) if factor * 10**power >= least_step)
        decimals = -power - 1 if factor == 10 else -power
        return factor * 10**power, max(0, decimals)
