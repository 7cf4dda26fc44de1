"""The report's tables of scores, after those of the 2006 bakeoff's overview paper."""

from collections import defaultdict

from scoring.stats.ranks import format_range
from scoring.tasks.base import Metric
from submissions.domain.results import opening
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow, Unranked
from submissions.domain.rules import schedule
from submissions.exchange.report import labels
from submissions.exchange.report.markup import Paragraph, Written
from submissions.exchange.report.table import Table
from submissions.models import Reference, Split

FLAGS = (
    "‡ marks a run that the paired test cannot separate from the best, and † one that it cannot separate from the "
    "ranked run above."
)
LEGEND = (
    "Place goes by score. “Could rank” gives the places that a run could hold, given which differences are "
    f"significant. {FLAGS} A line parts runs of which every one above is significantly better than every one below."
)
LEGEND_OF_2006 = (
    "As the SIGHAN 2006 bakeoff printed its tables. By its rule, two runs overlap when both R ± Cr and P ± Cp do: "
    "† overlaps the run above, and ‡ the top run. These margins are too narrow, and do not decide the ranks."
)
PLACE_HEADINGS = ["Place", "Could rank"]
INTERVAL_HEADINGS = ["95% from", "to"]
FIGURES_A_PART = 12  # More would be scaled down until they could not be read.
REASONS = {
    Unranked.EXTRA_ROW: "mapped",
    Unranked.DISQUALIFIED: "disqualified",
    Unranked.EXCLUDED: "team left out",
    Unranked.NO_SCORE: "no score",
    Unranked.LATER_ROUND: "after the deadline",
    Unranked.OTHER_RUN_COUNTS: "another run counts",
}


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
        rows=[[_data_name(standings), *figures(row, metrics)] for standings, row in scored],
        text_columns=1,
        figures_a_part=FIGURES_A_PART,
    )


def _data_name(standings: Standings) -> str:
    edition = standings.edition
    if edition.whole:
        return f"{standings.corpus.title}, outside the live share"
    return standings.corpus.title + ("" if edition.split == Split.TEST else f", {edition.split} data")


def _defined_metrics(scored: list[tuple[Standings, TableRow]]) -> list[Metric]:
    """The ranking metric, then each one that some of the rows has a figure for, but for the 2006 margins."""
    first_standings, _ = scored[0]
    ranking = first_standings.edition.ranking
    by_key = {ranking.key: ranking}
    for standings, row in scored:
        margins = standings.corpus.task_class.margins.values()
        for metric in standings.edition.metrics:
            if metric.is_shown and metric.key not in margins and row.metrics[metric.key] is not None:
                by_key[metric.key] = metric
    return list(by_key.values())


def results(standings: Standings) -> Table:
    metrics = standings.reported_metrics
    shown = [*standings.rows, *standings.references]

    answer = opening.of_standings(standings)
    sentences = [
        f"{labels.title(standings)}.",
        *([str(answer)] if answer else []),
        *labels.caveats(standings),
    ]
    for metric in standings.defined(of_corpus=True):
        sentences.append(f"{metric.label} {metric.format(shown[0].metrics[metric.key])}.")
    if lower := [metric.label for metric in metrics if metric.lower_is_better]:
        sentences.append(f"Lower is better in {' and '.join(lower)}.")
    sentences.append(LEGEND)

    lines_above = [index for index, row in enumerate(standings.rows) if row.below_a_line]
    lines_above.append(len(standings.rows))  # Above the baseline and the topline.
    return Table(
        name=_file_name("results", standings),
        caption=" ".join(sentences),
        header=[
            *PLACE_HEADINGS,
            "Team",
            "Run",
            *(question.label for question in standings.questions),
            *_headings(metrics),
        ],
        rows=[
            [
                str(row.rank or "–") if row.team else "",
                format_range(row.rank_range) if row.rank else "",
                row.team or row.name.capitalize(),
                run_cell(row),
                *_answers(standings, row),
                *figures(row, metrics),
            ]
            for row in shown
        ],
        text_columns=4 + len(standings.questions),
        lines_above=lines_above,
        notes=_notes(standings),
        figures_a_part=FIGURES_A_PART,
    )


def as_in_2006(standings: Standings) -> Table | None:
    """None for a table without that bakeoff's margins."""
    if not standings.edition.margins:
        return None
    metrics = standings.metrics_of_2006
    return Table(
        name=_file_name("sighan2006", standings),
        caption=f"{labels.title(standings)}. {LEGEND_OF_2006}",
        header=["Team", "Run", *(metric.label for metric in metrics)],
        rows=[
            [
                row.team or row.name.capitalize(),
                _flagged(row, row.overlaps_previous, row.overlaps_leader),
                *(metric.format(row.metrics[metric.key]) for metric in metrics),
            ]
            for row in [*standings.rows, *standings.references]
        ],
        text_columns=2,
        lines_above=[len(standings.rows)],
        figures_a_part=FIGURES_A_PART,
    )


def _file_name(kind: str, standings: Standings) -> str:
    corpus = standings.corpus
    return f"{kind}-{corpus.task}-{corpus.slug}-{standings.track}{standings.round_suffix}"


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


def _headings(metrics: list[Metric]) -> list[str]:
    first, *others = (metric.label for metric in metrics)
    return [first, *INTERVAL_HEADINGS, *others]


def figures(row: TableRow, metrics: list[Metric]) -> list[str]:
    """The first metric is the ranking one, and its interval follows it."""
    ranking = metrics[0]
    low, high = row.intervals.get(ranking.key) or (None, None)
    first, *others = (metric.format(row.metrics.get(metric.key)) for metric in metrics)
    return [first, ranking.format(low), ranking.format(high), *others]


def run_cell(row: TableRow) -> str:
    return _flagged(row, row.not_separated_from_above, row.not_separated_from_best)


def _flagged(row: TableRow, of_above: bool, of_top: bool) -> str:
    reason = f"({REASONS[row.unranked_because]})" if row.unranked_because else ""
    daggers = ("†" if of_above else "") + ("‡" if of_top else "")
    return " ".join(filter(None, [row.run, reason, daggers]))
