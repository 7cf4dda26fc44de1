"""A run's way from received to scored."""

import logging
import uuid

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import translation

from scoring import Result
from submissions.domain import languages, leases, letters, prepared
from submissions.domain.wakeups import wake
from submissions.models import Edition, Round, Run, Score, State
from submissions.models.run import RunQuerySet

logger = logging.getLogger(__name__)

TASK = "score_run"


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
        result = result_of(run, edition)
        finish(run_id, token, edition, result)
    except Exception as error:
        logger.exception("Scoring run %s failed", run_id)
        _give_back(Run.objects.filter(pk=run_id, lease_token=token), f"{type(error).__name__}: {error}")


def result_of(run: Run, edition: Edition) -> Result:
    """Its notices are stored as text, so they are written in the language of the person who sent the run."""
    scorer = prepared.scorer(edition)
    with translation.override(languages.of_uploader(run)):
        [result] = scorer.score([run.read()])
    return result


def claim(run_id: int, *, take_over: bool = False) -> uuid.UUID | None:
    claimable = Run.objects.unfinished() if take_over else Run.objects.filter(state=State.RECEIVED)
    return leases.claim(claimable.filter(pk=run_id), settings.LEASE_SECONDS)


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
        state=State.RECEIVED, lease_token=None, attempts=0, due_at=leases.next_reminder()
    )
    for run_id in run_ids:
        wake(TASK, run_id)


def sweep() -> None:
    _give_back(leases.overdue(Run.objects.all()), leases.LOST)
    leases.wake_waiting(Run.objects.all(), TASK)


def _give_back(runs: QuerySet[Run], error: str) -> None:
    if runs.exists():  # The sweep mostly finds none, and then takes no lock.
        with transaction.atomic():
            for run in leases.give_back(runs, error):
                letters.run_failed(run)
