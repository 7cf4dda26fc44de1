"""Who has entered what, and who has sent what."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, QuerySet

from submissions.domain.rules.visibility import Viewer
from submissions.models import Agreement, Approval, Bakeoff, Corpus, Entry, Round, Run, Team
from submissions.models.runs.run import RunQuerySet
from submissions.models.teams.entry import OPEN_TRACK


@dataclass(frozen=True)
class GridCell:
    """A team's entry."""

    runs: int  # Live, in the evaluation round.
    is_barred: bool


def corpus_tracks(viewer: Viewer) -> list[tuple[Corpus, str]]:
    return [(corpus, track) for corpus in viewer.corpora for track in viewer.bakeoff.tracks]


def runs_of(bakeoff: Bakeoff) -> RunQuerySet:
    return Run.objects.filter(entry__corpus__bakeoff=bakeoff)


def official_runs(bakeoff: Bakeoff) -> RunQuerySet:
    return runs_of(bakeoff).live().filter(round=Round.EVALUATION)


def listed_runs(bakeoff: Bakeoff) -> RunQuerySet:
    """Those that have a row in some table."""
    barred = Agreement.objects.filter(team=OuterRef("entry__team"), corpus=OuterRef("entry__corpus"))
    return runs_of(bakeoff).live().exclude(Exists(barred.barring()), round=Round.EVALUATION)


def grid(viewer: Viewer, teams: list[Team]) -> list[tuple[Team, list[GridCell | None]]]:
    """For each team, a cell for each of the places that it has entered."""
    runs = official_runs(viewer.bakeoff).filter(entry__team__in=teams)
    sent = dict(runs.values_list("entry").annotate(Count("pk")))
    barred = set(Agreement.objects.filter(team__in=teams).barring().values_list("team", "corpus"))
    cells: dict[int, dict[tuple[int, str], GridCell]] = defaultdict(dict)
    for entry in Entry.objects.filter(team__in=teams, has_left=False):
        cell = GridCell(sent.get(entry.pk, 0), (entry.team_id, entry.corpus_id) in barred)
        cells[entry.team_id][entry.corpus_id, entry.track] = cell
    columns = corpus_tracks(viewer)
    return [(team, [cells[team.pk].get((corpus.pk, track)) for corpus, track in columns]) for team in teams]


def entries_without_run(bakeoff: Bakeoff) -> QuerySet[Entry]:
    """Those that were made for the post round owe none."""
    entries = Entry.objects.filter(
        team__bakeoff=bakeoff,
        team__approval=Approval.APPROVED,
        has_left=False,
        created_at__lt=bakeoff.results_public,
    )
    return entries.exclude(pk__in=official_runs(bakeoff).values("entry"))


def undeclared_runs(bakeoff: Bakeoff) -> RunQuerySet:
    return runs_of(bakeoff).live().filter(entry__track=OPEN_TRACK, declaration="")


def teams_in_tables(bakeoff: Bakeoff) -> QuerySet[Team]:
    runs = runs_of(bakeoff).live().exclude(round=Round.PRACTICE)
    return bakeoff.teams.filter(pk__in=runs.values("entry__team"))
