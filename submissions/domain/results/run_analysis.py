"""One run in detail and two runs compared, as far as the viewer may see them. A worker makes the analyses."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from pydantic import TypeAdapter

from scoring.analysis import Breakdown
from scoring.comparison import Comparison, PairVerdict
from scoring.scorer import DECIMALS, reported_interval
from scoring.stats import overlap
from scoring.tasks.base import Metric
from submissions.domain.results import standings, table_rows
from submissions.domain.results.analyses import asking, blocks, read_ahead
from submissions.domain.results.analyses.asking import Missing
from submissions.domain.results.analyses.error_lists import ErrorBrowser
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.visibility import Viewer
from submissions.models import Analysis, Edition, Run, Score

FEWEST_CONFUSED = 5  # A rarer confusion could be traced to its item, and would give away that item's truth.

_BREAKDOWN = TypeAdapter(Breakdown)
_COMPARISON = TypeAdapter(Comparison)


@dataclass(frozen=True)
class VisibleRun:
    """A run with a score that the viewer may see."""

    run: Run
    edition: Edition
    score: Score
    row: TableRow

    @property
    def score_key(self) -> str:
        return self.score.rated_sha256 or self.run.sha256


@dataclass(frozen=True)
class Gap:
    """The figures of a comparison that need no worker."""

    difference: float
    interval: tuple[float, float] | None
    overlap: bool


@dataclass(frozen=True)
class RunComparison:
    figures: Comparison | Gap
    has_counts: bool  # Whether the viewer may see the rows won, lost and tied.
    table: standings.Standings | None  # The table that ranks both, if there is one.
    is_separated: bool  # In that table.

    def verdict(self, first: str, second: str, metric: Metric) -> PairVerdict | None:
        """The table's if there is one, so that the two never disagree. None while no test has been made."""
        figures = self.figures
        tested = figures if isinstance(figures, Comparison) else None
        p = tested.p if tested else None
        verdict_of = partial(PairVerdict, first, second, metric, figures.difference, figures.interval, p)
        if self.table:
            return verdict_of(self.is_separated, ranked=len(self.table.ranked))
        return verdict_of(tested.is_significant) if tested else None


def visible_run(viewer: Viewer, run: Run) -> VisibleRun | None:
    edition = viewer.score_edition(run)
    if edition is None or run.has_failed:
        return None
    fetched = read_ahead.records().scores_by_run.get((edition.pk, run.pk))
    score = fetched or edition.scores.filter(run=run).defer(*Score.ARRAYS).first()
    if score is None:
        return None
    return VisibleRun(run, edition, score, table_rows.row_of_run(viewer, edition, run, score))


def breakdown(viewer: Viewer, visible: VisibleRun) -> Breakdown | Missing | None:
    if visible.edition.corpus.task_class.takes_scorer or not viewer.may_see_breakdown(visible.run):
        return None
    if visible.edition.is_outdated:
        return Missing.WAITING if visible.edition.awaits_upgrade else None
    analysis = asking.ask(Analysis.Kind.BREAKDOWN, visible.edition, visible.score_key)
    if isinstance(analysis, Missing):
        return analysis
    whole = _BREAKDOWN.validate_python(blocks.unpack(analysis.content))
    fewest = 1 if viewer.may_see_truth(visible.run) else FEWEST_CONFUSED
    confusions = [(true, given, times) for true, given, times in whole.confusions if times >= fewest]
    return replace(whole, confusions=confusions)


def errors(visible: VisibleRun, kind: str) -> ErrorBrowser | Missing:
    """A run's mistakes, which quote the truth and the run. The caller has asked `Viewer.may_see_errors`."""
    if visible.edition.is_outdated:
        return Missing.WAITING if visible.edition.awaits_upgrade else ErrorBrowser(None, kind)
    analysis = asking.ask(Analysis.Kind.ERRORS, visible.edition, visible.score_key)
    return analysis if isinstance(analysis, Missing) else ErrorBrowser(analysis, kind)


def paired_test(first: VisibleRun, second: VisibleRun) -> Comparison | Missing | None:
    """None if the two were not scored on the same data, if this release cannot read it, or if a score is undefined."""
    edition = first.edition
    if edition != second.edition or None in (first.score.value, second.score.value):
        return None
    if edition.is_outdated:
        return Missing.WAITING if edition.awaits_upgrade else None
    if first.score.awaits_interval or second.score.awaits_interval:
        return Missing.WAITING
    if edition.corpus.task_class.takes_scorer and not (first.score.intervals and second.score.intervals):
        return None
    analysis = asking.ask(Analysis.Kind.COMPARISON, edition, first.score_key, second.score_key)
    if isinstance(analysis, Missing):
        return analysis
    stored = blocks.unpack(analysis.content)
    if stored is None:
        return None
    figures = _COMPARISON.validate_python(stored)
    return figures if analysis.run_sha256 == first.score_key else _mirrored(figures)


def compare(
    viewer: Viewer, first: VisibleRun, second: VisibleRun, tested: Comparison | Missing
) -> RunComparison:
    """The paired test, or as much as is known without it, with the table's verdict."""
    edition = first.edition
    figures = _gap(first, second) if isinstance(tested, Missing) else tested
    has_counts = viewer.may_see_breakdown(first.run) and viewer.may_see_breakdown(second.run)

    filters = standings.Filters(all_tracks=first.row.track != second.row.track, live=edition.is_live)
    table = standings.find(viewer, edition.corpus, first.run.entry.track, first.run.round, filters)
    if table:
        positions = table.positions_of(first.run.pk, second.run.pk)
        if len(positions) == 2:
            return RunComparison(figures, has_counts, table, is_separated=table.verdicts.beats(*positions))
    return RunComparison(figures, has_counts, table=None, is_separated=False)


def _mirrored(figures: Comparison) -> Comparison:
    """Of the second run with the first. Subtracting from 0 gives no negative zero."""
    interval = (0 - figures.interval[1], 0 - figures.interval[0]) if figures.interval else None
    return replace(
        figures, difference=0 - figures.difference, interval=interval, won=figures.lost, lost=figures.won
    )


def _gap(first: VisibleRun, second: VisibleRun) -> Gap:
    edition = first.edition
    ranking = edition.ranking
    assert first.score.value is not None and second.score.value is not None
    difference = round(ranking.sign * (first.score.value - second.score.value), DECIMALS) + 0.0
    replicates = [np.frombuffer(visible.score.replicates, "<f8") for visible in (first, second)]
    differences = ranking.sign * (replicates[0] - replicates[1])
    interval = reported_interval(differences, edition.effective_units, difference)
    intervals_by_run = [
        overlap.bakeoff_intervals(row.metrics, row.intervals.get(ranking.key), edition.margins)
        for row in (first.row, second.row)
    ]
    return Gap(difference, interval, overlap.overlap(*intervals_by_run))
