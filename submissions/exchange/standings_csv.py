"""Standings as a spreadsheet."""

from collections.abc import Iterable, Iterator
from itertools import chain

from submissions.domain.results.boards.rows import Row
from submissions.domain.results.boards.tables import BoardTable
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.exchange import spreadsheet

# The columns before and after those of the metrics.
FIRST_COLUMNS = ["rank", "team", "run", "primary"]
LAST_COLUMNS = [
    "best_rank",
    "worst_rank",
    "overlaps_previous",
    "overlaps_leader",
    "notes",
    "track",
    "round",
    "of_topline",
    "of_gap",
    "not_separated_from_above",
    "not_separated_from_best",
    "would_rank_best",
    "would_rank_worst",
    "unranked_because",
]
LIVE_COLUMNS = ["team_runs", "last_upload"]
BOARD_COLUMNS = ["rank", "score", "score_low", "score_high", "best_rank", "worst_rank"]


def write(standings: Standings, rows: Iterable[TableRow]) -> bytes:
    """The given rows, then the baseline and the topline."""
    return b"".join(pieces(standings, [rows]))


def pieces(standings: Standings, blocks: Iterable[Iterable[TableRow]]) -> Iterator[bytes]:
    """The same, from some rows at a time."""
    ranking_key = standings.edition.ranking.key
    metric_keys = [metric.key for metric in standings.edition.metrics]
    header = [*FIRST_COLUMNS, *metric_keys, f"{ranking_key}_low", f"{ranking_key}_high", *LAST_COLUMNS]
    header += LIVE_COLUMNS if standings.is_live else []
    header += [f"answer:{question.key}" for question in standings.questions]

    def line(row: TableRow) -> list[object]:
        uploads = (
            [row.team_runs, row.last_upload and row.last_upload.isoformat()] if standings.is_live else []
        )
        answers = [row.answers.get(question.key) for question in standings.questions]
        return [*_values(row, metric_keys, ranking_key), *uploads, *answers]

    lines = (map(line, rows) for rows in chain(blocks, [standings.references]))
    return spreadsheet.stream(chain([[header]], lines))


def _values(row: TableRow, metric_keys: list[str], ranking_key: str) -> list[object]:
    low, high = row.intervals.get(ranking_key, (None, None))
    best_rank, worst_rank = row.rank_range or (None, None)
    return [
        row.rank,
        row.team or row.name,
        row.run,
        row.primary,
        *(row.metrics[key] for key in metric_keys),
        low,
        high,
        best_rank,
        worst_rank,
        row.overlaps_previous,
        row.overlaps_leader,
        " ".join(row.notes),
        row.track,
        row.round,
        row.of_topline,
        row.of_gap,
        row.not_separated_from_above,
        row.not_separated_from_best,
        *(row.would_rank or (None, None)),
        row.unranked_because,
    ]


def write_board(table: BoardTable, rows: Iterable[Row]) -> bytes:
    """The given rows, then the baseline and the topline. Without a board there are no overall figures."""
    names = list(map(str, table.corpora))
    header = ["team", *(BOARD_COLUMNS if table.board else []), *names, "best_in", "not_separated_in", "notes"]
    header += ["not_separated_from_above", "not_separated_from_best"] if table.board else []
    lines: list[Iterable[object]] = [map(spreadsheet.cell, header)]
    for row in [*rows, *table.content.references]:
        overall = [row.rank, row.score, *(row.interval or (None, None)), *(row.rank_range or (None, None))]
        cells = dict(zip(names, row.cells, strict=True))
        scores = [cell and cell.score for cell in row.cells]
        best_in = " ".join(name for name, cell in cells.items() if cell and cell.is_best)
        not_separated_in = " ".join(name for name, cell in cells.items() if cell and cell.is_near_best)
        remarks: list[object] = [best_in, not_separated_in, " ".join(row.notes)]
        remarks += [row.not_separated_from_above, row.not_separated_from_best] if table.board else []
        lines.append(map(spreadsheet.cell, [row.name, *(overall if table.board else []), *scores, *remarks]))
    return spreadsheet.write(lines)
