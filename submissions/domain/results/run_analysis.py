"""One run in detail and two runs compared, as far as the viewer may see them."""

from dataclasses import dataclass

from django.utils.translation import gettext

from scoring import comparison
from scoring.analysis import Breakdown, frequent_mistakes
from scoring.tasks.reviews.base import Line
from submissions.domain.caching import by_content, stamps, until_changed
from submissions.domain.datasets import scorers
from submissions.domain.results import standings, table_rows
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.participation import listed_runs
from submissions.domain.rules.visibility import Viewer
from submissions.models import Edition, Round, Run, Score
from submissions.models.runs.run import round_name

FEWEST_CONFUSED = 5  # A rarer confusion could be traced to its item, and would give away that item's truth.
MOST_LISTED = 12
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
    """What quotes the truth and the run. The caller has asked `Viewer.may_see_errors`."""

    def __init__(self, seen: VisibleRun, kind: str) -> None:
        analyst = scorers.analyst(seen.edition)
        self._review = analyst.review(seen.run.read())
        self.kinds = [own for own in self._review.kinds if any(m.kind == own for m in self._review.mistakes)]
        self.kind = kind if kind in self.kinds else ""
        self.rows = analyst.worst_rows(self._review, seen.score.read_tally(), self.kind)
        self.frequent = frequent_mistakes(self._review, MOST_LISTED, self.kind)

    def lines(self, row: int) -> list[Line]:
        return self._review.show(row) if self._review.show else []


def visible_run(viewer: Viewer, run: Run) -> VisibleRun | None:
    edition = run.entry.corpus.edition(Round(run.round).data_split)
    if edition is None or run.has_failed or not viewer.may_see_score(run):
        return None
    score = edition.scores.filter(run=run).defer(*Score.ARRAYS).first()
    return (
        VisibleRun(run, edition, score, table_rows.row_of_run(viewer, edition, run, score)) if score else None
    )


def breakdown(viewer: Viewer, seen: VisibleRun) -> Breakdown | None:
    if not viewer.may_see_breakdown(seen.run):
        return None

    def compute() -> Breakdown:
        analyst = scorers.analyst(seen.edition)
        return analyst.breakdown(analyst.review(seen.run.read()), seen.score.read_tally())

    whole = by_content.get_or_compute(compute, "breakdown", seen.edition.fingerprint, seen.run.sha256)
    fewest = 1 if viewer.may_see_truth(seen.run) else FEWEST_CONFUSED
    return Breakdown(
        whole.sections, whole.kinds, [own for own in whole.confusions if own[2] >= fewest][:MOST_LISTED]
    )


def compare(viewer: Viewer, first: VisibleRun, second: VisibleRun) -> RunComparison | None:
    """None if the two were not scored on the same data, or if a score is undefined."""
    edition = first.edition
    if edition != second.edition:
        return None

    def compute() -> comparison.Comparison | None:
        results = [own.score.result(edition) for own in (first, second)]
        return comparison.compare(scorers.scorer(edition), results, [(0, 1)])[0]

    figures = by_content.get_or_compute(
        compute, "comparison", edition.fingerprint, first.run.sha256, second.run.sha256
    )
    if figures is None:
        return None
    has_counts = viewer.may_see_breakdown(first.run) and viewer.may_see_breakdown(second.run)
    filters = standings.Filters(all_tracks=first.row.track != second.row.track)
    table = standings.find(viewer, edition.corpus, first.run.entry.track, first.run.round, filters)
    both = (first.run.pk, second.run.pk)
    places = [place for place, run in enumerate(table.ranked if table else []) if run.pk in both]
    if table is None or len(places) != 2:
        return RunComparison(figures, has_counts, None, False)
    return RunComparison(figures, has_counts, table, table.verdicts.beats(*places))


def opponents(viewer: Viewer, seen: VisibleRun) -> list[tuple[str, list[Run]]]:
    """Runs on the same data that the viewer could compare with this one, under headings."""
    corpus, rounds = seen.edition.corpus, Round.on(seen.edition.split)
    scored = Run.objects.counted().filter(scores__edition=seen.edition)
    groups = []
    if viewer.may_see_run(seen.run) or (viewer.team and viewer.may_see_team_scores(seen.edition.split)):
        team = seen.run.entry.team if viewer.may_see_run(seen.run) else viewer.team
        heading = gettext("The team's runs") if team != viewer.team else gettext("Your runs")
        latest = scored.filter(entry__team=team).order_by("-pk").values_list("pk", flat=True)
        groups.append((heading, list(latest[: MOST_OPPONENTS + 1])))
    for round in rounds:
        if viewer.may_see_standings(corpus, round):
            listed = listed_runs(viewer.bakeoff).filter(round=round, scores__edition=seen.edition)
            best = listed.order_by("-scores__value", "pk").values_list("pk", flat=True)[: MOST_OPPONENTS + 1]
            heading = gettext("The %(round)s tables") % {"round": round_name(round)}
            groups.append((heading, until_changed.query_rows(best, stamps.scopes([corpus], [round]))))
    others = Run.objects.exclude(pk=seen.run.pk).select_related("entry__team")
    runs = others.only("label", "round", "entry__track", "entry__team__name", "entry__team__number").in_bulk(
        {pk for _, own in groups for pk in own}
    )
    found = ((heading, [runs[pk] for pk in own if pk in runs][:MOST_OPPONENTS]) for heading, own in groups)
    return [(heading, own) for heading, own in found if own]
