"""One run in detail and two runs compared, as far as the viewer may see them."""

from dataclasses import dataclass
from itertools import chain

from django.db.models import QuerySet
from django.utils.translation import gettext

from scoring import comparison
from scoring.analysis import Breakdown, frequent_mistakes
from scoring.tasks.reviews.base import Line, Review
from submissions.domain.caching import by_content, stamps, until_changed
from submissions.domain.datasets import scorers
from submissions.domain.results import standings, table_rows
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.participation import listed_runs
from submissions.domain.rules.visibility import Viewer
from submissions.models import Edition, Round, Run, Score
from submissions.models.runs.run import round_name

FEWEST_CONFUSED = 5  # A rarer confusion could be traced to its item, and would give away that item's truth.
MOST_LISTED = 12  # Of confusions, and of frequent mistakes.
MOST_OPPONENTS = 50


@dataclass(frozen=True)
class VisibleRun:
    """A run with a score that the viewer may see."""

    run: Run
    edition: Edition
    score: Score
    row: TableRow


@dataclass(frozen=True)
class RunComparison:
    figures: comparison.Comparison
    has_counts: bool  # Whether the viewer may see the rows won, lost and tied.
    table: standings.Standings | None  # The table that ranks both, if there is one.
    is_separated: bool  # In that table.


class ErrorBrowser:
    """A run's mistakes, which quote the truth and the run. The caller has asked `Viewer.may_see_errors`."""

    def __init__(self, visible: VisibleRun, kind: str) -> None:
        analyst = None if visible.edition.is_outdated else scorers.analyst(visible.edition)
        self._review = analyst.review(visible.run.read()) if analyst else Review()
        kinds_made = {mistake.kind for mistake in self._review.mistakes}
        self.kinds = [name for name in self._review.kinds if name in kinds_made]
        self.kind = kind if kind in self.kinds else ""
        self.rows = analyst.worst_rows(self._review, visible.score.read_tally(), self.kind) if analyst else []
        self.frequent = frequent_mistakes(self._review, MOST_LISTED, self.kind)

    def lines(self, row: int) -> list[Line]:
        return self._review.show(row) if self._review.show else []


def visible_run(viewer: Viewer, run: Run) -> VisibleRun | None:
    edition = run.entry.corpus.edition(Round(run.round).data_split)
    if edition is None or run.has_failed or not viewer.may_see_score(run):
        return None
    score = edition.scores.filter(run=run).defer(*Score.ARRAYS).first()
    if score is None:
        return None
    return VisibleRun(run, edition, score, table_rows.row_of_run(viewer, edition, run, score))


def breakdown(viewer: Viewer, visible: VisibleRun) -> Breakdown | None:
    if visible.edition.is_outdated or not viewer.may_see_breakdown(visible.run):
        return None

    def compute() -> Breakdown:
        analyst = scorers.analyst(visible.edition)
        review = analyst.review(visible.run.read())
        return analyst.breakdown(review, visible.score.read_tally())

    whole = by_content.get_or_compute(compute, "breakdown", visible.edition.fingerprint, visible.run.sha256)
    fewest = 1 if viewer.may_see_truth(visible.run) else FEWEST_CONFUSED
    confusions = [(true, given, times) for true, given, times in whole.confusions if times >= fewest]
    return Breakdown(whole.sections, whole.kinds, confusions[:MOST_LISTED])


def compare(viewer: Viewer, first: VisibleRun, second: VisibleRun) -> RunComparison | None:
    """None if the two were not scored on the same data, if this release cannot read it, or if a score is undefined."""
    edition = first.edition
    if edition != second.edition or edition.is_outdated:
        return None

    def compute() -> comparison.Comparison | None:
        results = [first.score.result(edition), second.score.result(edition)]
        [figures] = comparison.compare(scorers.scorer(edition), results, [(0, 1)])
        return figures

    figures = by_content.get_or_compute(
        compute, "comparison", edition.fingerprint, first.run.sha256, second.run.sha256
    )
    if figures is None:
        return None
    has_counts = viewer.may_see_breakdown(first.run) and viewer.may_see_breakdown(second.run)

    filters = standings.Filters(all_tracks=first.row.track != second.row.track)
    table = standings.find(viewer, edition.corpus, first.run.entry.track, first.run.round, filters)
    if table:
        both = (first.run.pk, second.run.pk)
        positions = [position for position, run in enumerate(table.ranked) if run.pk in both]
        if len(positions) == 2:
            return RunComparison(figures, has_counts, table, is_separated=table.verdicts.beats(*positions))
    return RunComparison(figures, has_counts, table=None, is_separated=False)


def opponents(viewer: Viewer, visible: VisibleRun) -> list[tuple[str, list[Run]]]:
    """Runs on the same data that the viewer could compare with this one, under headings."""
    if visible.edition.is_outdated:
        return []
    ids_by_heading = _latest_of_team(viewer, visible) | _best_in_tables(viewer, visible.edition)
    other_runs = (
        Run.objects.exclude(pk=visible.run.pk)
        .select_related("entry__team")
        .only("label", "round", "is_disqualified", "entry__track", "entry__team__name", "entry__team__number")
        .in_bulk(set(chain.from_iterable(ids_by_heading.values())))
    )
    groups = []
    for heading, run_ids in ids_by_heading.items():
        runs = [other_runs[pk] for pk in run_ids if pk in other_runs]
        if runs:
            groups.append((heading, runs[:MOST_OPPONENTS]))
    return groups


def _latest_of_team(viewer: Viewer, visible: VisibleRun) -> dict[str, list[int]]:
    """Of the run's team if the viewer may see all its runs, and otherwise of the viewer's team."""
    if viewer.may_see_run(visible.run):
        team = visible.run.entry.team
    elif viewer.team and viewer.may_see_team_scores(visible.edition.split):
        team = viewer.team
    else:
        return {}
    heading = gettext("Your runs") if team == viewer.team else gettext("The team's runs")
    runs = Run.objects.counted().filter(scores__edition=visible.edition, entry__team=team)
    return {heading: list(_first_ids(runs.order_by("-pk")))}


def _best_in_tables(viewer: Viewer, edition: Edition) -> dict[str, list[int]]:
    ids_by_heading = {}
    for round in Round.on(edition.split):
        if viewer.may_see_standings(edition.corpus, round):
            heading = gettext("The %(round)s tables") % {"round": round_name(round)}
            runs = listed_runs(viewer.bakeoff).filter(round=round, scores__edition=edition)
            best = _first_ids(runs.order_by("-scores__value", "pk"))
            ids_by_heading[heading] = until_changed.query_rows(best, stamps.scopes([edition.corpus], [round]))
    return ids_by_heading


def _first_ids(runs: QuerySet[Run]) -> QuerySet[Run, int]:
    """One more than is shown, since the run itself may be among them."""
    return runs.values_list("pk", flat=True)[: MOST_OPPONENTS + 1]
