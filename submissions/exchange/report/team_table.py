"""One team's rows of the official tables and boards."""

from collections import defaultdict

from scoring.stats.ranks import format_range
from submissions.domain.results.boards.rows import Row
from submissions.domain.results.boards.tables import BoardTable
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.exchange.report import labels
from submissions.exchange.report.result_tables import (
    FLAGS,
    INTERVAL_HEADINGS,
    PLACE_HEADINGS,
    figures,
    run_cell,
)
from submissions.exchange.report.table import Table
from submissions.models import Reference


def of_team(name: str, team_name: str, official: list[Standings], boards: list[BoardTable]) -> Table:
    rows = []
    notes = []
    runs_by_note = defaultdict(list)
    for standings in official:
        team_rows = [row for row in standings.rows if row.team == team_name]
        if team_rows and (caveats := labels.caveats(standings)):
            notes.append(" ".join([f"{labels.title(standings)}.", *caveats]))
        for row in team_rows:
            rows.append(_team_row(standings, row))
            for note in row.notes:
                runs_by_note[note].append(f"{labels.title(standings)}, run {row.run}")
    notes += [f"{'; '.join(runs)}. {note}" for note, runs in runs_by_note.items()]
    for board in boards:
        rows += _board_rows(board, team_name)
    text_headings = ["Corpus", "Track", "Run", "Metric", *PLACE_HEADINGS]
    return Table(
        name=name,
        caption=f"The official results of {team_name}. {FLAGS}",
        header=[*text_headings, "Score", *INTERVAL_HEADINGS, "Best", "Baseline", "Topline"],
        rows=rows,
        text_columns=len(text_headings),
        notes=notes,
    )


def _team_row(standings: Standings, row: TableRow) -> list[str]:
    ranking = standings.edition.ranking
    best = standings.ranked_rows[0].metrics[ranking.key] if standings.ranked_rows else None
    reference_scores = {reference.name: reference.metrics[ranking.key] for reference in standings.references}
    return [
        labels.with_round(standings.corpus.full_title, standings.round),
        standings.track,
        run_cell(row),
        ranking.label + (" (lower is better)" if ranking.lower_is_better else ""),
        *_place(row, len(standings.ranked)),
        *figures(row, [ranking]),
        ranking.format(best),
        ranking.format(reference_scores.get(Reference.BASELINE)),
        ranking.format(reference_scores.get(Reference.TOPLINE)),
    ]


def _board_rows(board: BoardTable, team_name: str) -> list[list[str]]:
    """There is none where the board has no overall score, or lacks the team."""
    metric = board.metric
    if metric is None:
        return []
    ranked = [row for row in board.content.rows if row.rank]
    reference_scores = {row.name: row.score for row in board.content.references}
    others = [ranked[0].score if ranked else None, *(reference_scores.get(kind) for kind in Reference)]
    return [
        [
            labels.with_round(board.title, board.round) if board.has_one_round else board.title,
            board.track,
            "",
            metric.label + (" (lower is better)" if metric.lower_is_better else ""),
            *_place(row, len(ranked)),
            *map(metric.format, [row.score, *(row.interval or (None, None)), *others]),
        ]
        for row in board.content.rows
        if row.name == team_name
    ]


def _place(row: TableRow | Row, ranked: int) -> list[str]:
    return [f"{row.rank} of {ranked}", format_range(row.rank_range)] if row.rank else ["–", ""]
