"""The id that a team gives a run, such as a or b2, and the one that it gets by default."""

import itertools
import string
from collections.abc import Iterator

from django.utils.translation import gettext

from scoring import Refusal
from submissions.models import Entry, Run
from submissions.models.runs import run_id
from submissions.models.runs.run import RunQuerySet


def clean(label: str) -> str:
    label = label.strip().lower()
    if not run_id.STORED.fullmatch(label):
        raise Refusal(gettext("A run id is 1 to 8 letters or digits, such as a or b2."))
    return label


def next_free(entry: Entry, round: str) -> str:
    taken = taken_ids(entry, round)
    return next(label for label in _all_labels() if label not in taken)


def taken_ids(entry: Entry, round: str) -> set[str]:
    """A run that the organizers have moved away keeps its id here, for its return."""
    here = entry.runs.filter(round=round).values_list("label", flat=True)
    away = moved_away(entry, round).values_list("home_label", flat=True)
    return {*here, *away}


def moved_away(entry: Entry, round: str) -> RunQuerySet:
    return Run.objects.filter(
        entry__team=entry.team_id, entry__corpus=entry.corpus_id, round=round, home_track=entry.track
    )


def _all_labels() -> Iterator[str]:
    """a to z, then aa, ab and so on."""
    for length in itertools.count(1):
        for letters in itertools.product(string.ascii_lowercase, repeat=length):
            yield "".join(letters)
