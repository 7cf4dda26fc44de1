"""Runs that do not fit a corrected input. They stop counting, and count again when an input fits them."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils.translation import gettext, gettext_noop

from submissions.domain.common.languages import deferred
from submissions.domain.runs import notes
from submissions.models import Approval, Edition, Entry, Note, Run, State
from submissions.models.runs.run import CRASHES, RunQuerySet, in_round_with

# A run on which an organizer's own scorer crashed counts too, once a corrected one scores it.
MAY_RETURN = Q(is_misfit=True) | Q(failure__in=CRASHES)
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
    runs = Run.objects.scored_under(editions).filter(MAY_RETURN)
    # A declined team can have no run in the official tables, apart from a disqualified one.
    return runs.exclude(
        in_round_with(is_official=True), entry__team__approval=Approval.DECLINED, is_disqualified=False
    )


def entries_that_regain_a_run(returning: Sequence[Run], unfit: Sequence[Run]) -> set[int]:
    """The entries in which a returning run could be ranked, once the unfit ones are set aside."""
    returning_ids = {run.pk for run in returning}
    unfit_ids = {run.pk for run in unfit}
    runs = Run.objects.official().filter(entry__in={run.entry_id for run in returning}, is_void=False)
    latest_by_id = {}
    for run in runs.order_by("received_at", "pk"):
        stays = run.is_counted and run.pk not in unfit_ids
        if stays or run.is_disqualified or run.pk in returning_ids:
            latest_by_id[run.entry_id, run.round, run.label] = run
    regained = [run for run in latest_by_id.values() if run.pk in returning_ids]
    return {run.entry_id for run in regained if not (run.withdrawn_at or run.is_disqualified)}


def bring_back(runs: Sequence[Run]) -> None:
    """They have their scores already."""
    Run.objects.filter(pk__in=[run.pk for run in runs]).update(state=State.DONE, error="")
    unmark(runs)
    enter_again(runs)


def enter_again(runs: Sequence[Run]) -> None:
    """A team may have given up an entry while its runs did not count. It must see those that count again."""
    live = Run.objects.live().filter(pk__in=[run.pk for run in runs])
    Entry.objects.filter(pk__in=live.values("entry"), has_left=True).update(has_left=False)


def unmark(runs: Sequence[Run]) -> None:
    Run.objects.filter(pk__in=[run.pk for run in runs]).update(is_misfit=False, failure="")
    Note.objects.filter(run__in=runs, text__in=[NO_LONGER_COUNTS, HAS_NO_SCORE]).delete()
