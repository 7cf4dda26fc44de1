"""A team that has used a corpus before may take part, but is left out of that corpus's official tables.

In other rounds, its runs are listed with a note.
"""

from django.db.models import Exists, OuterRef

from submissions.models import Agreement, Corpus, Team
from submissions.models.runs.run import RunQuerySet, in_round_with


def barred_teams(corpus: Corpus) -> set[int]:
    return set(corpus.agreements.barring().values_list("team", flat=True))


def barred_corpora(team: Team) -> set[int]:
    return set(team.agreements.barring().values_list("corpus", flat=True))


def without_barred(runs: RunQuerySet) -> RunQuerySet:
    """A disqualified run stays, or declaring earlier use would be a way to hide it."""
    declarations = Agreement.objects.barring().filter(
        team=OuterRef("entry__team"), corpus=OuterRef("entry__corpus")
    )
    return runs.exclude(Exists(declarations), in_round_with(is_official=True), is_disqualified=False)
