"""Who has entered what, and who has sent what."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, QuerySet

from submissions.domain.rules import barring
from submissions.domain.rules.schedule import END_OF_TIME
from submissions.domain.rules.visibility import Viewer
from submissions.models import Agreement, Approval, Bakeoff, Corpus, Entry, Round, Run, Split, Team
from submissions.models.runs.run import RunQuerySet
from submissions.models.teams.entry import OPEN_TRACK


@dataclass(frozen=True)
class GridCell:
    """One entry, in the organizers' grid of teams against corpora and tracks."""

    by_round: list[int]  # Its live runs in each official round that has its corpus.
    is_barred: bool

    @property
    def runs(self) -> int:
        return sum(self.by_round)


def corpus_tracks(viewer: Viewer) -> list[tuple[Corpus, str]]:
    return [(corpus, track) for corpus in viewer.corpora for track in corpus.tracks]


def runs_of(bakeoff: Bakeoff) -> RunQuerySet:
    return Run.objects.filter(entry__corpus__bakeoff=bakeoff)


def official_runs(bakeoff: Bakeoff) -> RunQuerySet:
    return runs_of(bakeoff).live().official()


def listed_runs(bakeoff: Bakeoff) -> RunQuerySet:
    return barring.listed_runs().filter(entry__corpus__bakeoff=bakeoff)


def grid(viewer: Viewer, teams: list[Team]) -> list[tuple[Team, list[GridCell | None]]]:
    """For each team, a cell for each of `corpus_tracks`, or None where it has not entered."""
    runs = official_runs(viewer.bakeoff).filter(entry__team__in=teams)
    counted = runs.values_list("entry", "round").annotate(Count("pk"))
    run_counts = {(entry_id, round): count for entry_id, round, count in counted}
    barred = set(Agreement.objects.barring().filter(team__in=teams).values_list("team", "corpus"))
    official = viewer.bakeoff.official_rounds
    rounds = {corpus.pk: [round for round in official if round.covers(corpus)] for corpus in viewer.corpora}

    cells = {}
    for entry in Entry.objects.filter(team__in=teams, has_left=False):
        is_barred = (entry.team_id, entry.corpus_id) in barred
        by_round = [run_counts.get((entry.pk, round.slug), 0) for round in rounds[entry.corpus_id]]
        cells[entry.team_id, entry.corpus_id, entry.track] = GridCell(by_round, is_barred)

    columns = corpus_tracks(viewer)

    def cells_of(team: Team) -> list[GridCell | None]:
        return [cells.get((team.pk, corpus.pk, track)) for corpus, track in columns]

    return [(team, cells_of(team)) for team in teams]


def entries_without_run(viewer: Viewer, round: Round) -> QuerySet[Entry]:
    """Entries that still lack a run in the round. Those made after its end are for later rounds alone."""
    entries = Entry.objects.filter(
        corpus__in=list(filter(round.covers, viewer.corpora)),
        team__approval=Approval.APPROVED,
        has_left=False,
        created_at__lt=_last_chance(round),
    )
    return entries.exclude(pk__in=runs_of(viewer.bakeoff).live().filter(round=round.slug).values("entry"))


def _last_chance(round: Round) -> datetime:
    """With an extension, or by an organizer's upload, an entry can get a run after the deadline."""
    if round.closes_at is None:
        return END_OF_TIME
    return max(round.closes_at, round.scores_at, round.table_at or round.scores_at)


def undeclared_runs(bakeoff: Bakeoff) -> RunQuerySet:
    return runs_of(bakeoff).live().filter(entry__track=OPEN_TRACK, declaration="")


def teams_in_tables(bakeoff: Bakeoff) -> QuerySet[Team]:
    runs = runs_of(bakeoff).live().on(Split.TEST)
    return bakeoff.teams.filter(pk__in=runs.values("entry__team"))
