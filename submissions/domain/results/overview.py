"""The whole bakeoff at a glance: the best run of each official table."""

from dataclasses import dataclass

from scoring.tasks.base import Metric
from submissions.domain.results import opening, standings
from submissions.domain.results.opening import Opening
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus


@dataclass(frozen=True)
class BestRun:
    """A line of the overview: the first run of one official table."""

    table: Standings
    row: TableRow | None
    opening: Opening | None
    references: dict[str, TableRow]
    difficulty: list[str]  # The corpus's figure for each of the overview's columns of difficulty.


def official_tables(viewer: Viewer, only: Corpus | None = None) -> list[Standings]:
    """The final ones, round by round."""
    tables = [
        standings.find(viewer, corpus, track, round.slug, standings.Filters(live=False))
        for round in viewer.bakeoff.official_rounds
        for corpus, track in participation.corpus_tracks(viewer)
        if only in (None, corpus)
    ]
    return [table for table in tables if table]


def difficulty_columns(tables: list[Standings]) -> list[Metric]:
    """The statistics that the tasks name as measures of difficulty, if some corpus has a figure for them."""
    columns = []
    for table in tables:
        statistics = (table.edition.whole or table.edition).shown_statistics
        columns += [column for column in table.corpus.task_class.difficulty if column.key in statistics]
    return list(dict.fromkeys(columns))


def best(table: Standings, difficulty_columns: list[Metric]) -> BestRun:
    ranked = table.ranked_rows
    statistics = (table.edition.whole or table.edition).shown_statistics
    return BestRun(
        table,
        row=ranked[0] if ranked else None,
        opening=opening.of_standings(table),
        references={row.name: row for row in table.references},
        difficulty=[column.format(statistics.get(column.key)) for column in difficulty_columns],
    )
