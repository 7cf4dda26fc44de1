"""The report's tables of scores, after those of the 2006 bakeoff's overview paper."""

from collections import defaultdict

from scoring.stats.ranks import format_range
from scoring.tasks.base import Metric
from submissions.domain.results.boards.tables import BoardTable
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules import schedule
from submissions.exchange.report import labels
from submissions.exchange.report.markup import Paragraph, Written
from submissions.exchange.report.table import Table
from submissions.models import Reference, Split

LEGEND = (
    "Ranks are ranges: the places that a run could hold, given which differences are significant. A line parts runs "
    "of which every one above is significantly better than every one below. † overlaps the run above and ‡ the "
    "best, by the 2006 bakeoff's rule. A run with a dash is not ranked."
)
INTERVAL_HEADINGS = ["95% from", "to"]
FIGURES_A_PART = 12  # More would be scaled down until they could not be read.


def references(task_standings: list[Standings], kind: Reference) -> Table | None:
    """The baselines or the toplines of one task's corpora. None if no corpus has one."""
    scored = []
    for standings in task_standings:
        scored += [(standings, row) for row in standings.references if row.name == kind]
    if not scored:
        return None
    corpus = task_standings[0].corpus
    method = (
        corpus.task_class.baseline_method if kind == Reference.BASELINE else corpus.task_class.topline_method
    )
    metrics = _defined_metrics(scored)
    return Table(
        name=f"{kind}s-{corpus.task}",
        caption=f"{corpus.task_title}: the {kind}s. {method}",
        header=["Corpus", *_headings(metrics)],
        rows=[[_data_name(standings), *_figures(row, metrics)] for standings, row in scored],
        text_columns=1,
        figures_a_part=FIGURES_A_PART,
    )


def _data_name(standings: Standings) -> str:
    edition = standings.edition
    if edition.whole:
        return f"{standings.corpus.title}, outside the live share"
    return standings.corpus.title + ("" if edition.split == Split.TEST else f", {edition.split} data")


def _defined_metrics(scored: list[tuple[Standings, TableRow]]) -> list[Metric]:
    """The ranking metric, then each one that some of the rows has a figure for."""
    first_standings, _ = scored[0]
    ranking = first_standings.edition.ranking
    by_key = {ranking.key: ranking}
    for standings, row in scored:
        for metric in standings.edition.metrics:
            if metric.is_shown and row.metrics[metric.key] is not None:
                by_key[metric.key] = metric
    return list(by_key.values())


def results(standings: Standings) -> Table:
    corpus = standings.corpus
    metrics = standings.shown_metrics
    shown = [*standings.rows, *standings.references]

    sentences = [f"{labels.title(standings)}.", *labels.caveats(standings)]
    for metric in standings.defined(of_corpus=True):
        sentences.append(f"{metric.label} {metric.format(shown[0].metrics[metric.key])}.")
    if lower := [metric.label for metric in metrics if metric.lower_is_better]:
        sentences.append(f"Lower is better in {' and '.join(lower)}.")
    sentences.append(LEGEND)

    lines_above = [index for index, row in enumerate(standings.rows) if row.below_a_line]
    lines_above.append(len(standings.rows))  # Above the baseline and the topline.
    return Table(
        name=f"results-{corpus.task}-{corpus.slug}-{standings.track}{standings.round_suffix}",
        caption=" ".join(sentences),
        header=[
            "Rank",
            "Team",
            "Run",
            *(question.label for question in standings.questions),
            *_headings(metrics),
        ],
        rows=[
            [
                _rank(row),
                row.team or row.name.capitalize(),
                _run(row),
                *_answers(standings, row),
                *_figures(row, metrics),
            ]
            for row in shown
        ],
        text_columns=3 + len(standings.questions),
        lines_above=lines_above,
        notes=_notes(standings),
        figures_a_part=FIGURES_A_PART,
    )


def _answers(standings: Standings, row: TableRow) -> list[str]:
    return [" ".join(row.answers.get(question.key, "").split()) for question in standings.questions]


def _notes(standings: Standings) -> list[Paragraph]:
    """Each stands alone. One that a team's runs share is given once."""
    runs_by_note = defaultdict(list)
    for row in standings.rows:
        for note in row.notes:
            runs_by_note[row.team, note].append(row.name.removeprefix(f"{row.team} "))
    notes: list[Paragraph] = [
        f"{team} {', '.join(runs)}. {note}" for (team, note), runs in runs_by_note.items()
    ]
    for team_name in standings.barred:
        notes.append(f"{team_name} declared earlier use of this corpus, so its runs are left out.")
    for correction in standings.corpus.corrections.order_by("created_at", "pk"):
        notes.append(Written(correction.body, f"Correction, {schedule.format_time(correction.created_at)}."))
    return notes


def of_team(name: str, team_name: str, official: list[Standings], boards: list[BoardTable]) -> Table:
    """One team's rows from all the official tables and boards."""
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
    text_headings = ["Corpus", "Track", "Run", "Metric", "Rank"]
    return Table(
        name=name,
        caption=f"The official results of {team_name}. † overlaps the run above it and ‡ the best.",
        header=[*text_headings, "Score", *INTERVAL_HEADINGS, "Best", "Baseline", "Topline"],
        rows=rows,
        text_columns=len(text_headings),
        notes=notes,
    )


def _team_row(standings: Standings, row: TableRow) -> list[str]:
    ranking = standings.edition.ranking
    rank = f"{_rank(row)} of {len(standings.ranked)}" if row.rank else "–"
    best = standings.ranked_rows[0].metrics[ranking.key] if standings.ranked_rows else None
    reference_scores = {reference.name: reference.metrics[ranking.key] for reference in standings.references}
    return [
        labels.with_round(standings.corpus.full_title, standings.round),
        standings.track,
        _run(row),
        ranking.label + (" (lower is better)" if ranking.lower_is_better else ""),
        rank,
        *_figures(row, [ranking]),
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
            f"{format_range(row.rank_range)} of {len(ranked)}" if row.rank else "–",
            *map(metric.format, [row.score, *(row.interval or (None, None)), *others]),
        ]
        for row in board.content.rows
        if row.name == team_name
    ]


def _headings(metrics: list[Metric]) -> list[str]:
    first, *others = (metric.label for metric in metrics)
    return [first, *INTERVAL_HEADINGS, *others]


def _figures(row: TableRow, metrics: list[Metric]) -> list[str]:
    """The first metric is the ranking one, and its interval follows it."""
    ranking = metrics[0]
    low, high = row.intervals.get(ranking.key) or (None, None)
    first, *others = (metric.format(row.metrics.get(metric.key)) for metric in metrics)
    return [first, ranking.format(low), ranking.format(high), *others]


def _rank(row: TableRow) -> str:
    return format_range(row.rank_range) if row.team else ""


def _run(row: TableRow) -> str:
    label = row.run or ""
    if row.mapping:
        label += " (mapped)"
    elif row.disqualified:
        label += " (disqualified)"
    elif row.excluded:
        label += " (not ranked)"
    daggers = "†" if row.overlaps_previous else ""
    if row.overlaps_leader:
        daggers += "‡"
    return f"{label} {daggers}".strip()
