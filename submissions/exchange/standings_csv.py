"""Standings as a spreadsheet."""

from collections.abc import Iterable

from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.exchange import spreadsheet


def write(standings: Standings, rows: Iterable[TableRow]) -> bytes:
    """The given rows, then the baseline and the topline."""
    ranking = standings.edition.ranking.key
    keys = [metric.key for metric in standings.edition.metrics]
    header = ["rank", "team", "run", "primary", *keys, f"{ranking}_low", f"{ranking}_high"]
    table: list[list[object]] = [
        [
            *header,
            "best_rank",
            "worst_rank",
            "overlaps_previous",
            "overlaps_leader",
            "notes",
            "track",
            "round",
            "of_topline",
            "of_gap",
        ]
    ]
    for row in [*rows, *standings.references]:
        table.append(
            [
                *(row.rank, row.team or row.name, row.run, row.primary),
                *(row.metrics[key] for key in keys),
                *row.intervals.get(ranking, (None, None)),
                *(row.rank_range or (None, None)),
                *(row.overlaps_previous, row.overlaps_leader),
                " ".join(row.notes),
                *(row.track, row.round, row.of_topline, row.of_gap),
            ]
        )
    return spreadsheet.write(map(_cell, line) for line in table)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return spreadsheet.text(value) if isinstance(value, str) else value
