"""A team that has used a corpus before may take part, but is left out of that corpus's official tables."""

from django.db.models import Exists, OuterRef

from submissions.models import Agreement, Corpus, Round
from submissions.models.runs.run import RunQuerySet

BARRED_ROUND = Round.EVALUATION  # In other rounds, the team's runs are listed with a note.


def barred_teams(corpus: Corpus) -> set[int]:
    return set(corpus.agreements.barring().values_list("team", flat=True))


def without_barred(runs: RunQuerySet) -> RunQuerySet:
    declarations = Agreement.objects.barring().filter(
        team=OuterRef("entry__team"), corpus=OuterRef("entry__corpus")
    )
    return runs.exclude(Exists(declarations), round=BARRED_ROUND)
