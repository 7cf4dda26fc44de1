"""A run's way from received to scored.

A worker claims a run with a lease and a token, and its score is stored only if the token still holds.
The sweep requeues whatever is overdue. So messages may be lost or repeated, and workers may die.
"""

import logging
import uuid
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from scoring import Result
from submissions.domain import prepared
from submissions.domain.wakeups import wake
from submissions.models import Edition, Round, Run, Score, State
from submissions.models.run import RunQuerySet

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
TASK = "score_run"


def next_reminder() -> datetime:
    """When to send another message for a run that no worker has claimed."""
    return timezone.now() + timedelta(seconds=2 * settings.SWEEP_SECONDS)


def score(run_id: int, *, take_over: bool = False) -> None:
    """Score a run, unless it is finished or, without `take_over`, another worker has it."""
    token = claim(run_id, take_over=take_over)
    if token is None:
        return
    try:
        run = Run.objects.select_related("entry").get(pk=run_id)
        edition = Edition.objects.get(
            corpus=run.entry.corpus_id, split=Round(run.round).data_split, is_current=True
        )
        [result] = prepared.scorer(edition).score([run.read()])
        finish(run_id, token, edition, result)
    except Exception as error:
        logger.exception("Scoring run %s failed", run_id)
        _give_back(Run.objects.filter(pk=run_id, lease_token=token), f"{type(error).__name__}: {error}")


def claim(run_id: int, *, take_over: bool = False) -> uuid.UUID | None:
    token = uuid.uuid4()
    claimable = Run.objects.unfinished() if take_over else Run.objects.filter(state=State.RECEIVED)
    claimed = claimable.filter(pk=run_id).update(
        state=State.SCORING,
        lease_token=token,
        due_at=timezone.now() + timedelta(seconds=settings.LEASE_SECONDS),
        attempts=F("attempts") + 1,
    )
    return token if claimed else None


def finish(run_id: int, token: uuid.UUID, edition: Edition, result: Result) -> None:
    fields = Score.fields_of(result)
    leased = Run.objects.filter(pk=run_id, lease_token=token)
    with transaction.atomic():
        if not Edition.objects.select_for_update(no_key=True).filter(pk=edition.pk, is_current=True).exists():
            start_over(leased)
        elif leased.update(state=State.SCORED, lease_token=None, error=""):
            Score.objects.get_or_create(run_id=run_id, edition=edition, defaults=fields)


def start_over(runs: RunQuerySet) -> None:
    """Queue runs afresh. A worker that has one of them loses its lease."""
    run_ids = list(runs.values_list("pk", flat=True))
    Run.objects.filter(pk__in=run_ids).update(
        state=State.RECEIVED, lease_token=None, attempts=0, due_at=next_reminder()
    )
    for run_id in run_ids:
        wake(TASK, run_id)


def sweep() -> None:
    now = timezone.now()
    _give_back(
        Run.objects.filter(state=State.SCORING, due_at__lte=now), "The worker died or ran out of time."
    )
    waiting = Run.objects.filter(state=State.RECEIVED, due_at__lte=timezone.now())
    for run_id in list(waiting.order_by("pk").values_list("pk", flat=True)):
        if waiting.filter(pk=run_id).update(due_at=next_reminder()):
            wake(TASK, run_id)


def _give_back(runs: RunQuerySet, error: str) -> None:
    """End a failed attempt. The next sweep retries the run, unless that was its last attempt."""
    released = {"lease_token": None, "due_at": timezone.now(), "error": error}
    runs.filter(attempts__gte=MOST_ATTEMPTS).update(state=State.FAILED, **released)
    runs.filter(attempts__lt=MOST_ATTEMPTS).update(state=State.RECEIVED, **released)
