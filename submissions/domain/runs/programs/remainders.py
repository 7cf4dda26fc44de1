"""What follows a run's first score: its interval, and its score on the hidden units of a live share."""

import logging
import math
import uuid

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scoring import Result, ScorerFailed
from submissions.domain.background import leases
from submissions.domain.common import sandboxing
from submissions.domain.datasets import parts
from submissions.domain.runs.programs import failures, running, turns
from submissions.models import Edition, Remainder, Run, Score, State
from submissions.models.stored_file import Damaged

logger = logging.getLogger(__name__)


def add(run: Run, whole: Edition) -> None:
    """In the transaction that stores the first score."""
    scored, *hidden = parts.scored_under(whole, run.in_round)
    _await_interval(run, scored)
    for edition in hidden:
        run.remainders.get_or_create(
            edition=edition, defaults={"lacks_score": True, "due_at": timezone.now()}
        )


def attempt(remainder_id: int, token: uuid.UUID, *, counts_outages: bool = False) -> None:
    leased = Remainder.objects.filter(pk=remainder_id, lease_token=token)
    remainder = leased.select_related("run__entry__corpus__bakeoff", "edition__corpus").first()
    if remainder is None:
        return
    try:
        with leases.renewing(leased, settings.LEASE_SECONDS):
            running.prepare(remainder.edition)
            if remainder.lacks_score:
                _score(leased, remainder)
            else:
                _add_interval(leased, remainder)
    except Damaged as damage:
        leases.postpone_for_outage(leased, damage)
        if counts_outages:  # A command cannot wait for the repair, and the run must not fail for it.
            raise
    except Exception as error:
        logger.exception("The remainder of run %s failed", remainder.run_id)
        if counts_outages or not leases.postpone_for_outage(leased, error):
            _end_failed_attempts(leased, leases.describe(error))


def finish_here(run_ids: list[int]) -> None:
    """For commands, which wait for no worker and take over its lease."""
    of_runs = turns.remainders_in_force().filter(run__in=run_ids, state__in=[State.WAITING, State.RUNNING])
    while (remainder := of_runs.order_by("pk").first()) and not sandboxing.problem():
        if token := leases.claim(Remainder.objects.filter(pk=remainder.pk), settings.LEASE_SECONDS):
            attempt(remainder.pk, token, counts_outages=True)


def sweep() -> None:
    _end_failed_attempts(leases.overdue(Remainder.objects.all()), leases.WORKER_LOST)
    failures.tell_released()


def _score(leased: QuerySet[Remainder], remainder: Remainder) -> None:
    run, edition = remainder.run, remainder.edition
    try:
        result = running.result(run, edition, with_interval=False)
    except ScorerFailed as failure:
        with transaction.atomic():
            if leased.update(**failures.of_hidden_crash(failure)):
                failures.tell_organizers(run)
        return
    with transaction.atomic():
        if leased.delete()[0]:
            Score.objects.get_or_create(run=run, edition=edition, defaults=Score.fields_of(result))
            _await_interval(run, edition)


def _await_interval(run: Run, edition: Edition) -> None:
    lacking = run.scores.filter(edition=edition, intervals={}).exclude(value=None)
    if edition.units > 1 and lacking.update(awaits_interval=True):
        run.remainders.get_or_create(edition=edition, defaults={"due_at": timezone.now()})


def _add_interval(leased: QuerySet[Remainder], remainder: Remainder) -> None:
    """The figures stay as they were shown. If the scorer does not give them again, it gives no interval."""
    score = Score.objects.filter(run=remainder.run, edition=remainder.edition)
    try:
        result = running.result(remainder.run, remainder.edition, with_interval=True)
    except ScorerFailed:
        result = None
    added = {}
    if result and _agrees(result, score.values_list("value", flat=True).first()):
        fields = Score.fields_of(result)
        added = {name: fields[name] for name in ("intervals", "notices", "tally", "replicates")}
    with transaction.atomic():
        if leased.delete()[0]:
            score.update(awaits_interval=False, **added)


def _agrees(result: Result, value: float | None) -> bool:
    return result.evidence is not None and value is not None and math.isclose(result.evidence.score, value)


def _end_failed_attempts(remainders: QuerySet[Remainder], error: str) -> None:
    if not remainders.exists():  # Mostly there are none, and SQLite's write lock is then not taken.
        return
    with transaction.atomic():
        for remainder in leases.end_failed_attempt(remainders, error):
            if remainder.lacks_score:
                failures.tell_organizers(remainder.run)
            else:
                remainder.run.scores.filter(edition=remainder.edition).update(awaits_interval=False)
                remainder.delete()
