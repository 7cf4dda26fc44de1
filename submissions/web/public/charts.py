"""A run's groups on a scale, and the matrix of pairs. Templates draw them."""

from dataclasses import dataclass

from scoring.analysis import Section
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.exchange.scale import Scale

MATRIX_RUNS = 10


class SectionPlot:
    def __init__(self, section: Section, overall: float | None) -> None:
        self.section, groups = section, section.groups
        self.scale = Scale(
            [overall, *(value for own in groups for value in (own.value, *(own.interval or ())))]
        )
        self.bars = [(own, self.scale.bar(own.value, own.interval)) for own in groups]
        self.marks = [] if overall is None else [("overall", self.scale.place(overall))]


@dataclass(frozen=True)
class Cell:
    other: TableRow
    difference: float
    verdict: str  # "better", "worse", or none.


def matrix(standings: Standings) -> list[tuple[TableRow, list[Cell | None]]]:
    rows, key, beats = (
        standings.ranked_rows[:MATRIX_RUNS],
        standings.edition.ranking.key,
        standings.verdicts.beats,
    )

    def cell(own: int, other: int) -> Cell | None:
        verdict = "better" if beats(own, other) else "worse" if beats(other, own) else ""
        difference = (rows[own].metrics[key] or 0) - (rows[other].metrics[key] or 0)
        return None if own == other else Cell(rows[other], difference, verdict)

    places = range(len(rows) if len(rows) > 1 else 0)
    return [(rows[own], [cell(own, other) for other in places]) for own in places]
