"""The rows of a team-by-corpus table, gathered from the tables of its corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from submissions.domain.common.ordering import natural
from submissions.domain.results.standings import Standings
from submissions.domain.results.teams import listing
from submissions.models import Reference


class Cell(NamedTuple):
    score: float
    number: int | None = None  # Of its run. None for the baseline and the topline.
    is_best: bool = False
    is_near_best: bool = False  # The corpus's table does not separate it from the best.


@dataclass(slots=True)
class Row:
    name: str
    cells: list[Cell | None]  # None where the team has no run that counts.
    address_key: str = ""  # Of its team's page. The baseline and the topline have none.
    score: float | None = None
    interval: tuple[float, float] | None = None
    rank: int | None = None
    rank_range: tuple[int, int] | None = None
    below_a_line: bool = False
    not_separated_from_above: bool = False
    not_separated_from_best: bool = False
    position: int | None = None  # In the board's verdicts.
    notes: list[str] = field(default_factory=list)  # Only a team that is left out of the ranking has one.


def of_teams(tables: Sequence[Standings], shows_names: bool) -> list[Row]:
    """Each team that has a run that counts in some table. Those with the most come first."""
    rows: dict[int, Row] = {}
    for column, table in enumerate(tables):
        for run, cell in zip([*table.ranked, *table.excluded], _cells(table), strict=True):
            team = run.entry.team
            if team.pk not in rows:
                name = team.name if shows_names else team.site_name
                rows[team.pk] = Row(name, [None] * len(tables), listing.address_key(team, shows_names))
            rows[team.pk].cells[column] = cell
        for run in table.excluded:
            rows[run.entry.team.pk].notes = [run.entry.team.shown_exclusion]
    return sorted(rows.values(), key=lambda row: (row.cells.count(None), natural(row.name)))


def of_references(tables: Sequence[Standings]) -> list[Row]:
    rows = [Row(kind.value, [_reference_cell(table, kind) for table in tables]) for kind in Reference]
    return [row for row in rows if any(row.cells)]


def _cells(table: Standings) -> list[Cell]:
    metric = table.edition.ranking
    ranked = list(table.ranked)
    sharing = sum(run.value == ranked[0].value for run in ranked)
    rivals = set(table.verdicts.rivals_of_best(sharing)) if ranked else set()
    cells = [
        Cell(run.metrics[metric.key] or 0.0, run.pk, position < sharing, position in rivals)
        for position, run in enumerate(ranked)
    ]
    return cells + [Cell(run.metrics[metric.key] or 0.0, run.pk) for run in table.excluded]


def _reference_cell(table: Standings, kind: Reference) -> Cell | None:
    scores = {row.name: row.metrics.get(table.edition.ranking.key) for row in table.references}
    score = scores.get(kind)
    return None if score is None else Cell(score)
