"""Which teams the official tables do not rank.

A team that has used a corpus before may take part, but is barred: that corpus's official tables leave its runs out,
and the others list them with a note. A team that the organizers have excluded is listed everywhere, but has no rank
in any official table.
"""

from functools import cache

from django.db.models import Exists, OuterRef

from submissions.models import Agreement, Corpus, Round, Run, Team
from submissions.models.runs.run import RunQuerySet, in_round_with


def barred_teams(corpus: Corpus) -> set[int]:
    return set(corpus.agreements.barring().values_list("team", flat=True))


def barred_corpora(team: Team) -> set[int]:
    return set(team.agreements.barring().values_list("corpus", flat=True))


def is_excluded(team: Team, round: Round) -> bool:
    return round.is_official and bool(team.exclusion_note)


def listed_runs() -> RunQuerySet:
    """The runs that have a row in some table: all live ones, except the official runs of barred teams."""
    return _listed_runs().all()


@cache
def _listed_runs() -> RunQuerySet:
    """Building the query takes a tenth of a run's page, and copying it takes little."""
    return without_barred(Run.objects.live())


def without_barred(runs: RunQuerySet) -> RunQuerySet:
    """A disqualified run stays, or declaring earlier use would be a way to hide it."""
    declarations = Agreement.objects.barring().filter(
        team=OuterRef("entry__team"), corpus=OuterRef("entry__corpus")
    )
    return runs.exclude(Exists(declarations), in_round_with(is_official=True), is_disqualified=False)
