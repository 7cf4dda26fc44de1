"""A run on which an organizer's own scorer fails: what it costs, and who learns of it when."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from scoring import Refusal, ScorerFailed
from submissions.domain.datasets.programs.trials import storable
from submissions.domain.mail import notifications
from submissions.domain.runs.programs import turns
from submissions.models import Edition, Failure, Remainder, Run, State
from submissions.models.runs.run import RunQuerySet


def refused(leased: QuerySet[Run], refusal: Refusal) -> None:
    cause = storable(str(refusal))
    _fail(leased, failure=Failure.REFUSED, error=cause, notices=[cause])


def crashed(leased: QuerySet[Run], failure: ScorerFailed) -> None:
    """On units whose score the team would have seen, or on a test set that is held back as a whole."""
    _fail(leased, failure=Failure.CRASHED, error=storable(failure.log))


def of_hidden_crash(failure: ScorerFailed) -> dict[str, Any]:
    """The fields of its remainder. The run itself stays as it is until its round's scores are released."""
    return {
        "state": State.FAILED,
        "lease_token": None,
        "lacks_score": True,
        "has_crashed": True,
        "error": storable(failure.log),
        "due_at": timezone.now(),
    }


def untold() -> QuerySet[Remainder]:
    """The failures on the hidden units of a live share. Only organizers may know of them."""
    return turns.remainders_in_force().filter(state=State.FAILED, run__state=State.DONE)


def for_organizers(runs: RunQuerySet) -> RunQuerySet:
    """Those that have failed, or will when their scores are released."""
    return runs.filter(Q(state=State.FAILED) | Q(pk__in=untold().values("run")))


def under(wholes: list[Edition]) -> QuerySet[Remainder]:
    """The same under editions that are proposed."""
    failed = Remainder.objects.filter(edition__whole__in=wholes, state=State.FAILED)
    return failed.select_related("run__entry__team", "run__entry__corpus").order_by("pk")


def queue_again(run: Run) -> bool:
    """Returns whether the run had failed on the hidden units. Its team notices nothing."""
    afresh = {"state": State.WAITING, "attempts": 0, "error": "", "has_crashed": False}
    if not untold().filter(run=run).update(**afresh):
        return False
    turns.wake()
    return True


def tell_organizers(run: Run) -> None:
    """The team is told too, if it may see its final scores by now."""
    if not tell_released(run):
        notifications.failed_on_hidden_units(run)


def tell_released(only: Run | None = None) -> bool:
    """The runs fail now, as they would have at once without a live share. Returns whether there was one."""
    now = timezone.now()
    remainders = untold().filter(run=only) if only else untold()
    with_rounds = remainders.select_related("run__entry__corpus__bakeoff", "edition")
    released = [remainder for remainder in with_rounds if remainder.run.in_round.scores_at <= now]
    for remainder in released:
        _tell(remainder)
    return bool(released)


@transaction.atomic
def _tell(remainder: Remainder) -> None:
    run = remainder.run
    if not Remainder.objects.filter(pk=remainder.pk, state=State.FAILED).delete()[0]:
        return
    # A run that has failed has no score, and so is scored afresh if it is queued again.
    under_same_data = Q(edition__whole=remainder.edition.whole_id)
    run.remainders.filter(under_same_data).delete()
    run.scores.filter(under_same_data).delete()
    failure = Failure.CRASHED if remainder.has_crashed else ""
    _fail(Run.objects.filter(pk=run.pk, state=State.DONE), failure=failure, error=remainder.error)


@transaction.atomic
def _fail(runs: QuerySet[Run], **fields: Any) -> None:
    run = runs.first()
    if run and runs.update(state=State.FAILED, lease_token=None, **fields):
        run.refresh_from_db()
        notifications.run_failed(run)
