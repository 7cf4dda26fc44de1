"""What every kind of answer has in common: it can be looked for in a text."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Protocol, TypeVar

from scoring.exposure.shown import Shown

Unit = TypeVar("Unit")

MOST_UNITS = 5000  # A sample of this many puts a share within about 1.4 points.


class Probe(Protocol):
    @property
    def units(self) -> int:
        """How many of the units that have anything marked are looked for."""

    def strings(self) -> Iterable[str]:
        """The letters to find."""

    def held(self, shown: Shown, is_its_input: bool) -> float:
        """Of how many units the text holds the answer. A count that cannot exceed half may be given as 0."""


def sampled(units: Sequence[Unit], most: int = MOST_UNITS) -> Sequence[Unit]:
    """In their own order."""
    if len(units) <= most:
        return units
    return [units[place] for place in sorted(Random(0).sample(range(len(units)), most))]
