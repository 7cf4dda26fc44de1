"""The tables of the 2006 overview paper, for any bakeoff."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from scoring import Refusal
from scoring.stats.ranks import format_range
from scoring.tasks.base import Metric, spell_statistics
from submissions.domain.datasets.sources import Sources
from submissions.domain.results import overview
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.report.table import Table
from submissions.models import Edition, Reference, Role

MARKS = (
    "Ranks are ranges: the places that a run could hold, given which differences are significant. A line parts runs "
    "of which every one above is significantly better than every one below. † overlaps the run above and ‡ the "
    "highest, by the 2006 bakeoff's rule. A run with a dash is not ranked."
)


def by_task(tables: list[Standings]) -> Iterator[list[Standings]]:
    """For each task, one table of each of its corpora."""
    grouped = defaultdict(list)
    for corpus, table in {table.corpus: table for table in tables}.items():
        grouped[corpus.task].append(table)
    return iter(grouped.values())


def corpora(tables: list[Standings]) -> Table:
    """Of one task."""
    described = [
        (own.corpus, split, dict(figures)) for own in tables for split, figures in _statistics(own.edition)
    ]
    labels = list(dict.fromkeys(label for *_, figures in described for label in figures))
    encodings = {own.corpus: own.edition.encoding.upper() or "UTF-8" for own in tables}
    rows = [
        [c.title, encodings[c], split, *(figures.get(label, "–") for label in labels)]
        for c, split, figures in described
    ]
    first = tables[0].corpus
    return Table(
        f"corpora-{first.task}",
        f"{first.task_title}: the corpora.",
        ["Corpus", "Encoding", "Data", *labels],
        rows,
        3,
    )


def references(tables: list[Standings], kind: Reference) -> Table | None:
    """Of one task."""
    found = [(own, row) for own in tables for row in own.references if row.name == kind]
    if not found:
        return None
    corpus = tables[0].corpus
    defined = (m for own, row in found for m in own.edition.metrics if row.metrics[m.key] is not None)
    ranking = found[0][0].edition.ranking
    metrics = list({metric.key: metric for metric in [ranking, *defined]}.values())
    method = (
        corpus.task_class.baseline_method if kind == Reference.BASELINE else corpus.task_class.topline_method
    )
    rows = [[own.corpus.title, *_figures(row, metrics)] for own, row in found]
    return Table(
        f"{kind}s-{corpus.task}",
        f"{corpus.task_title}: the {kind}s. {method}",
        ["Corpus", *_labels(metrics)],
        rows,
        1,
    )


def participants(viewer: Viewer) -> Table:
    taking_part, named = overview.Participation(viewer), viewer.shows_names()
    header = ["Team", *["Affiliation", "Country or region"] * named]
    rows = [
        [
            name,
            *[team.affiliation, str(team.country.name or "")] * named,
            *(str(runs or "–") for runs in cells),
        ]
        for team, (name, cells) in zip(taking_part.teams, taking_part.by_team(taking_part.teams), strict=True)
    ]
    places = [f"{corpus.task} {corpus.slug} {track}" for corpus, track in participation.corpus_tracks(viewer)]
    caption = f"The {len(rows):,} teams, and their {taking_part.runs:,} evaluation runs by corpus and track."
    return Table("participation", caption, header + places, rows, len(header))


def results(table: Standings) -> Table:
    corpus, metrics = table.corpus, _ranking_first(table)
    shown = table.rows + table.references
    rows = [
        [_rank(row), row.team or row.name.capitalize(), _run(row), *_figures(row, metrics)] for row in shown
    ]
    constants = "".join(
        f" {m.label} {m.format(shown[0].metrics[m.key])}." for m in table.defined(of_corpus=True)
    )
    notes = [f"{row.name}. {' '.join(row.notes)}" for row in table.rows if row.notes]
    notes += [
        f"{name} declared earlier use of this corpus, so its runs are left out." for name in table.barred
    ]
    notes += [f"Correction: {own.body}" for own in corpus.corrections.all()]
    return Table(
        f"results-{corpus.task}-{corpus.slug}-{table.track}",
        f"{corpus.full_title}, {table.track} track.{constants} {MARKS}",
        ["Rank", "Team", "Run", *_labels(metrics)],
        rows,
        3,
        [*(place for place, row in enumerate(table.rows) if row.below_a_line), len(table.rows)],
        notes,
    )


def of_team(name: str, label: str, tables: Iterable[tuple[Standings, list[TableRow]]]) -> Table:
    rows = []
    for table, own in tables:
        ranking, references = table.edition.ranking, {row.name: row for row in table.references}
        others = [next(iter(table.ranked_rows), None), *map(references.get, Reference.values)]
        beside = [ranking.format(row.metrics[ranking.key]) if row else "–" for row in others]
        for row in own:
            rank = f"{_rank(row)} of {len(table.ranked)}" if row.rank else "–"
            rows.append(
                [
                    table.corpus.full_title,
                    table.track,
                    _run(row),
                    ranking.label,
                    rank,
                    *_figures(row, [ranking]),
                    *beside,
                ]
            )
    header = [
        "Corpus",
        "Track",
        "Run",
        "Metric",
        "Rank",
        "Score",
        "95% from",
        "to",
        "Best",
        "Baseline",
        "Topline",
    ]
    notes = [
        f"{table.corpus}, run {row.run}. {' '.join(row.notes)}"
        for table, own in tables
        for row in own
        if row.notes
    ]
    return Table(
        name,
        f"The official results of {label}. † overlaps the run above it and ‡ the best.",
        header,
        rows,
        5,
        notes=notes,
    )


def _statistics(edition: Edition) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    sources = Sources.of(edition)
    if training := sources.file(Role.TRAINING):
        with suppress(Refusal):  # A word list is no corpus of every task.
            counts = sources.make_task().statistics(training.decode(sources.encoding or None), None)
            if counts.get("words", -1) == counts.get(
                "characters"
            ):  # It is tagged by character, and has no words.
                counts = {key: number for key, number in counts.items() if not key.startswith("word")}
            if counts.get("words", -1) == counts.get("sentences"):
                yield "Word list", spell_statistics([("word_types", counts["word_types"])])
            else:
                yield "Training", spell_statistics(counts.items())
    yield "Test", spell_statistics(edition.statistics)


def _ranking_first(table: Standings) -> list[Metric]:
    ranking = table.edition.ranking
    return [ranking, *(metric for metric in table.defined(of_corpus=False) if metric != ranking)]


def _labels(metrics: list[Metric]) -> list[str]:
    return [metrics[0].label, "95% from", "to", *(metric.label for metric in metrics[1:])]


def _figures(row: TableRow, metrics: list[Metric]) -> list[str]:
    first, *others = (metric.format(row.metrics.get(metric.key)) for metric in metrics)
    return [first, *map(metrics[0].format, row.intervals.get(metrics[0].key) or (None, None)), *others]


def _rank(row: TableRow) -> str:
    return format_range(row.rank_range) if row.team else ""


def _run(row: TableRow) -> str:
    state = " (mapped)" if row.mapping else " (disqualified)" if row.disqualified else ""
    return f"{row.run or ''}{state} {'†' * row.overlaps_previous}{'‡' * row.overlaps_leader}".strip()
