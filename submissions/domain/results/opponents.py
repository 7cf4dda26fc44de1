"""The runs with which a viewer can compare a run: those on the same data whose scores they may see."""

from typing import NamedTuple

from django.db.models import CharField, F, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.utils.translation import gettext

from submissions.domain.caching import stamps, until_changed
from submissions.domain.results.run_analysis import VisibleRun
from submissions.domain.rules.participation import listed_runs, runs_of
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Edition, Round, Run, Team
from submissions.models.runs.run import RunQuerySet

MOST_UNDER_A_HEADING = 50
BYTES_PER_RUN = 2500  # With its entry and team.
SHOWN_FIELDS = [
    "label",
    "round",
    "is_disqualified",
    "entry__track",
    "entry__team__name",
    "entry__team__number",
]


class Shortlist(NamedTuple):
    groups: list[tuple[str, list[Run]]]  # Under headings.
    is_whole: bool


class EveryOpponent:
    """Runs with their scores, best first. Only a slice that is read is loaded."""

    def __init__(self, runs: RunQuerySet, edition: Edition) -> None:
        scored = runs.filter(scores__edition=edition, scores__value__isnull=False)
        self._values = scored.annotate(value=F("scores__value")).order_by(
            "-value", "entry__team__number", "pk"
        )
        self._sign = edition.ranking.sign

    def __len__(self) -> int:
        return self._values.count()

    def __getitem__(self, part: slice) -> list[tuple[Run, float]]:
        values = dict(self._values.values_list("pk", "value")[part])
        runs = _by_number(set(values))
        return [(runs[number], self._sign * value) for number, value in values.items()]


def shortlist(viewer: Viewer, visible: VisibleRun) -> Shortlist:
    """The latest of one team, and the best of each round."""
    edition = visible.edition
    if edition.is_outdated and not edition.awaits_upgrade:
        return Shortlist([], is_whole=True)
    candidates = {}
    if team := _team_in_view(viewer, visible):
        heading = gettext("Your runs") if team == viewer.team else gettext("The team's runs")
        latest = _of_team(viewer, team, edition).filter(scores__edition=edition).order_by("-pk")
        candidates[heading] = _first(latest)
    for round in _rounds_with_tables(viewer, edition):
        heading = gettext("The %(round)s tables") % {"round": round.name}
        candidates[heading] = _best_of(viewer.bakeoff, edition, round)

    groups = {heading: [run for run in runs if run != visible.run] for heading, runs in candidates.items()}
    return Shortlist(
        [(heading, runs[:MOST_UNDER_A_HEADING]) for heading, runs in groups.items() if runs],
        is_whole=all(len(runs) <= MOST_UNDER_A_HEADING for runs in groups.values()),
    )


def every(viewer: Viewer, visible: VisibleRun, team_name: str) -> EveryOpponent:
    """Of the teams whose shown name contains the given text."""
    edition = visible.edition
    rounds = [round.slug for round in _rounds_with_tables(viewer, edition)]
    runs = listed_runs(viewer.bakeoff).filter(round__in=rounds)
    if team := _team_in_view(viewer, visible):
        runs |= _of_team(viewer, team, edition)
    runs = runs.filter(entry__corpus=edition.corpus_id).exclude(pk=visible.run.pk)
    if team_name:
        site_name = Concat(Value("Site "), Cast("number", CharField()))
        teams = viewer.bakeoff.teams.alias(shown=F("name") if viewer.shows_names() else site_name)
        runs = runs.filter(entry__team__in=teams.filter(shown__icontains=team_name))
    return EveryOpponent(runs, edition)


def _team_in_view(viewer: Viewer, visible: VisibleRun) -> Team | None:
    """The run's team if the viewer may see all its runs, and otherwise the viewer's team."""
    return visible.run.entry.team if viewer.may_see_run(visible.run) else viewer.team


def _of_team(viewer: Viewer, team: Team, edition: Edition) -> RunQuerySet:
    corpus = edition.corpus
    rounds = [round.slug for round in corpus.rounds if viewer.team_edition(corpus, round) == edition]
    return runs_of(viewer.bakeoff).counted().filter(entry__team=team, round__in=rounds)


def _rounds_with_tables(viewer: Viewer, edition: Edition) -> list[Round]:
    corpus = edition.corpus
    return [
        round
        for round in corpus.rounds
        if viewer.table_edition(corpus, round, live=not viewer.may_see_standings(corpus, round)) == edition
    ]


def _best_of(bakeoff: Bakeoff, edition: Edition, round: Round) -> list[Run]:
    def load() -> list[Run]:
        runs = listed_runs(bakeoff).filter(round=round.slug, scores__edition=edition)
        return _first(runs.order_by("-scores__value", "pk"))

    scopes = stamps.scopes([edition.corpus], [round])
    return until_changed.get_or_compute(
        load, scopes, "best runs", edition.pk, size=lambda runs: len(runs) * BYTES_PER_RUN
    )


def _first(runs: QuerySet[Run]) -> list[Run]:
    """Two more than are shown: the run itself may be among them, and one more tells that the list goes on."""
    numbers = list(runs.values_list("pk", flat=True)[: MOST_UNDER_A_HEADING + 2])
    found = _by_number(set(numbers))
    return [found[number] for number in numbers if number in found]


def _by_number(numbers: set[int]) -> dict[int, Run]:
    return Run.objects.select_related("entry__team").only(*SHOWN_FIELDS).in_bulk(numbers)
