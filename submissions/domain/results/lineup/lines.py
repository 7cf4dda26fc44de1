"""A table without its names and figures. It is small, so a process can take in each new version cheaply."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from submissions.domain.results.live.activity import Timeline
from submissions.domain.results.significance import Verdicts

BYTES_PER_LINE = 250  # An estimate of memory.


class Line(NamedTuple):
    """All that other runs decide about a row. `TableRow` has the same names."""

    number: int
    is_extra: bool = False  # It is the run's extra row.
    primary: bool = False
    rank: int | None = None
    rank_range: tuple[int, int] | None = None
    would_rank: tuple[int, int] | None = None
    below_a_line: bool = False
    overlaps_previous: bool = False
    overlaps_leader: bool = False
    not_separated_from_above: bool = False
    not_separated_from_best: bool = False
    team_runs: int | None = None
    last_upload: datetime | None = None


PlainLine = tuple[Any, ...]  # The values of a `Line`. Plain tuples are unpickled several times as fast.


@dataclass(frozen=True, eq=False)
class Lineup:
    lines: list[PlainLine]
    ranked: list[int]  # Places in `lines`, in the order of the verdicts.
    excluded: list[int]  # Run numbers.
    verdicts: Verdicts
    runs: int
    post_runs: int
    unscored: int
    has_other_runs: bool
    barred: list[str]
    metric_keys: set[str]  # Those that have a figure in some line.
    teams_with_notices: set[int]
    teams_with_several: set[str]  # By name. Their runs need their labels to be told apart.
    timeline: Timeline | None

    def places_of(self, number: int) -> range:
        """In `lines`: a run's, and that of its extra row, which follows it."""
        last = self._last_places.get(number)
        if last is None:
            return range(0)
        is_extra = self.lines[last][1]
        return range(last - is_extra, last + 1)

    @cached_property
    def positions(self) -> dict[int, int]:
        """Of the ranked runs in the verdicts, by their numbers."""
        return {self.lines[place][0]: position for position, place in enumerate(self.ranked)}

    @cached_property
    def _last_places(self) -> dict[int, int]:
        return {line[0]: place for place, line in enumerate(self.lines)}

    @property
    def size(self) -> int:
        return len(self.lines) * BYTES_PER_LINE + self.verdicts.packed.nbytes
