"""The report's tables of teams by corpora, with a board's overall ranking where there is one."""

from scoring.stats.ranks import format_range
from submissions.domain.results import opening
from submissions.domain.results.boards.rows import Row
from submissions.domain.results.boards.tables import BoardTable
from submissions.domain.rules.boards import Method
from submissions.exchange.report import labels
from submissions.exchange.report.result_tables import INTERVAL_HEADINGS
from submissions.exchange.report.table import Emphasis, Table
from submissions.models import Combine, Missing

MARKS = (
    "The best score of each corpus is bold, and those that the corpus's table does not separate from it are in "
    "italics. A dash means that the team has no ranked run there."
)
RANKS = (
    "The place is by score. “Could rank” gives the places that a team could hold, given which differences are "
    "significant. A line parts teams of which every one above is significantly better than every one below."
)
FIGURES_A_PART = 10


def of(table: BoardTable) -> Table:
    teams = table.content.rows
    references = table.content.references
    text_headings = ["Place", "Could rank", "Team"] if table.metric else ["Team"]
    overall_headings = [table.metric.label, *INTERVAL_HEADINGS] if table.metric else []
    first_corpus = len(text_headings) + len(overall_headings)

    emphasis = {}
    for index, row in enumerate(teams):
        for column, cell in enumerate(row.cells, first_corpus):
            if cell and (cell.is_best or cell.is_near_best):
                emphasis[index, column] = Emphasis.BOLD if cell.is_best else Emphasis.ITALIC

    rows = [
        _cells(table, row, _team(row), [str(row.rank or "–"), format_range(row.rank_range)]) for row in teams
    ]
    rows += [_cells(table, row, row.name.capitalize(), ["", ""]) for row in references]
    lines_above = [index for index, row in enumerate(teams) if row.below_a_line]
    return Table(
        name=table.name,
        caption=_caption(table),
        header=[*text_headings, *overall_headings, *table.short_names],
        rows=rows,
        text_columns=len(text_headings),
        lines_above=[*lines_above, len(teams)],
        notes=[_legend(table), *_notes(table)],
        emphasis=emphasis,
        figures_a_part=FIGURES_A_PART,
    )


def _notes(table: BoardTable) -> list[str]:
    """Why each team without a place has none."""
    notes = []
    for row in table.content.rows:
        if why := table.why_unranked(row):
            notes.append(f"{row.name}. {' '.join(row.notes) or why + '.'}")
    return notes


def _team(row: Row) -> str:
    return f"{row.name} (team left out)" if row.notes else row.name


def _cells(table: BoardTable, row: Row, name: str, ranks: list[str]) -> list[str]:
    cells = zip(table.columns, row.cells, strict=True)
    scores = [column.edition.ranking.format(cell.score if cell else None) for column, cell in cells]
    if table.metric is None:
        return [name, *scores]
    overall = [row.score, *(row.interval or (None, None))]
    return [*ranks, name, *map(table.metric.format, overall), *scores]


def title(table: BoardTable) -> str:
    text = f"{table.title}, {table.track} track"
    return labels.with_round(text, table.round) if table.has_one_round else text


def _caption(table: BoardTable) -> str:
    sentences = [f"{title(table)}."]
    if winner := opening.of_board(table):
        sentences.append(str(winner))
    if table.is_on_other_units:
        sentences.append(labels.ON_OTHER_UNITS)
    if table.is_optimistic:
        sentences.append(labels.OPTIMISTIC)
    if table.shared_metric:
        sentences.append(f"Each corpus is ranked by {table.shared_metric.label}.")
    if table.method:
        sentences += _method(table, table.method)
    return " ".join([*sentences, MARKS])


def _method(table: BoardTable, method: Method) -> list[str]:
    mean = "weighted mean" if table.is_weighted else "mean"
    if method.combine == Combine.MEAN:
        sentences = [f"Teams are ranked by the {mean} of their scores."]
        as_worst = "gets the worst team's score there"
    else:
        sentences = [f"Teams are ranked by the {mean} of their places among the ranked teams."]
        as_worst = "comes last there"
    if table.metric and table.metric.lower_is_better:
        sentences.append("Lower is better.")
    outcome = as_worst if method.missing == Missing.WORST else "is not ranked"
    sentences.append(f"A team that lacks a corpus {outcome}.")
    if method.parallel:
        sentences.append("Each unit is resampled together with its translations.")
    else:
        sentences.append("The corpora are resampled independently.")
    return [*sentences, RANKS]


def _legend(table: BoardTable) -> str:
    described = []
    columns = zip(table.short_names, table.long_names, table.rounds, table.columns, strict=True)
    for name, long_name, round, (edition, weight) in columns:
        facts = [] if table.shared_metric else [edition.ranking.label]
        if edition.ranking.lower_is_better:
            facts.append("lower is better")
        if not table.has_one_round:
            facts.append(f"{round.name} round")
        if table.is_weighted:
            facts.append(f"weight {weight:.10g}")
        in_brackets = f" ({', '.join(facts)})" if facts else ""
        described.append(f"{name} is {long_name}{in_brackets}")
    legend = "; ".join(described) + "."
    if table.board and table.left_out:
        legend += (
            f" These corpora do not have this track, and do not count: {', '.join(map(str, table.left_out))}."
        )
    return legend
