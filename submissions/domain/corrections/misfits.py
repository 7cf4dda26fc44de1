"""Runs that do not fit a corrected input. They stop counting, and count again when an input fits them."""

from collections.abc import Sequence

from django.utils.translation import gettext, gettext_noop

from submissions.domain.common.languages import deferred
from submissions.domain.runs import notes
from submissions.models import Approval, Edition, Note, Run, State
from submissions.models.runs.run import RunQuerySet

NO_LONGER_COUNTS = gettext_noop(
    "It does not fit the corrected data, so it no longer counts and uses no attempt."
)
HAS_NO_SCORE = gettext_noop("It does not fit the corrected data, so it has no score.")


def set_aside(run: Run, cause: str) -> None:
    """It fails, which gives its attempt back. A disqualified run keeps its row and its attempt."""
    Run.objects.filter(pk=run.pk).update(state=State.FAILED, is_misfit=True, error=cause)
    note = HAS_NO_SCORE if run.is_disqualified else NO_LONGER_COUNTS
    notes.add(run, deferred(lambda: gettext(note)))


def fitting_again(editions: Sequence[Edition]) -> RunQuerySet:
    """The runs that were set aside, but have a score under one of these editions."""
    runs = Run.objects.filter(is_misfit=True, scores__edition__in=editions)
    # A declined team can have no run in the tables, apart from a disqualified one.
    return runs.exclude(entry__team__approval=Approval.DECLINED, is_disqualified=False)


def bring_back(runs: Sequence[Run]) -> None:
    """They have their scores already."""
    Run.objects.filter(pk__in=[run.pk for run in runs]).update(state=State.DONE, error="")
    unmark(runs)


def unmark(runs: Sequence[Run]) -> None:
    Run.objects.filter(pk__in=[run.pk for run in runs]).update(is_misfit=False)
    Note.objects.filter(run__in=runs, text__in=[NO_LONGER_COUNTS, HAS_NO_SCORE]).delete()
