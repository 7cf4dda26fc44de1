"""All of one team's results. They are read from the tables, so they are as visible as those, and agree with them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from submissions.domain.results import standings
from submissions.domain.results.boards import tables as board_tables
from submissions.domain.results.boards.rows import Row
from submissions.domain.results.boards.tables import BoardTable
from submissions.domain.results.lineup.lines import Line, PlainLine
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.models import Run, Team


class Listing(NamedTuple):
    """A run in a table. Its row is made only if a page shows it."""

    table: Standings
    line: PlainLine
    has_siblings: bool  # The team has other runs in this table.


class Result(NamedTuple):
    table: Standings
    row: TableRow
    has_siblings: bool
    best: TableRow | None


def listings(viewer: Viewer, team: Team) -> list[Listing]:
    """Official rounds come first, and in each table the ranked run."""
    numbers = defaultdict(set)
    runs = Run.objects.counted().filter(entry__team=team)
    for number, *place in runs.values_list("pk", "entry__corpus", "entry__track", "round"):
        numbers[tuple(place)].add(number)

    found: list[Listing] = []
    for round in sorted(viewer.bakeoff.rounds, key=lambda round: not round.is_official):
        for corpus, track in participation.corpus_tracks(viewer):
            wanted = numbers.get((corpus.pk, track, round.slug))
            if wanted and (table := standings.find(viewer, corpus, track, round.slug, may_trail=True)):
                found += _in_table(table, wanted)
    return found


def results(listed: Iterable[Listing]) -> Iterator[Result]:
    listed = list(listed)
    lines = defaultdict(list)
    for table, line, _ in listed:
        lines[table.maker].append(line)
    rows = {maker: iter(maker.rows(of_table)) for maker, of_table in lines.items()}
    for table, _, has_siblings in listed:
        best = table.ranked_rows[0] if table.ranked_rows else None
        yield Result(table, next(rows[table.maker]), has_siblings, best)


def on_boards(viewer: Viewer, team: Team) -> list[tuple[BoardTable, Row]]:
    name = viewer.name_of(team)
    tables = board_tables.official(viewer, only_boards=True)
    return [(table, row) for table in tables for row in table.content.rows if row.name == name]


def _in_table(table: Standings, numbers: set[int]) -> list[Listing]:
    lines = [Line._make(line) for line in table.lineup.lines if line[0] in numbers]
    lines = [line for line in lines if not line.is_extra]
    lines.sort(key=lambda line: line.rank is None)
    return [Listing(table, tuple(line), has_siblings=len(lines) > 1) for line in lines]
