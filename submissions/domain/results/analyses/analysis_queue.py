"""An analysis's way from waiting to stored, on a worker that does nothing else.

As with runs, a message names no analysis. Those that someone waits for come before those that were foreseen.
"""

import logging
import uuid
from datetime import timedelta

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from submissions.domain.background import leases, wakeups
from submissions.domain.caching.by_content import code_version
from submissions.domain.results.analyses import making
from submissions.models import Analysis, State

logger = logging.getLogger(__name__)

TASK = "analyse_next"
MOST_WAKEUPS = 4  # At one time. Each worker then sends another, until no analysis waits.
PATIENCE = timedelta(seconds=10)


def current() -> QuerySet[Analysis]:
    """Those of this code. Another release's are neither shown nor made."""
    return Analysis.objects.filter(code_version=code_version())


def waiting() -> QuerySet[Analysis]:
    return current().filter(state=State.WAITING)


def ready() -> QuerySet[Analysis]:
    is_due = Q(error="") | Q(due_at__lte=timezone.now())
    return waiting().filter(is_due).order_by(F("asked_at").asc(nulls_last=True), "attempts", "pk")


def wake() -> None:
    wakeups.send(TASK, [], settings.ANALYSES_QUEUE)


def analyse_next() -> None:
    """Make the first analysis that no other worker claims, and send a message for the next."""
    while analysis_id := ready().values_list("pk", flat=True).first():
        if token := leases.claim(ready().filter(pk=analysis_id), settings.ANALYSIS_LEASE_SECONDS):
            _attempt(analysis_id, token)
            if ready().exists():
                wake()
            return


def finish(analyses: QuerySet[Analysis], content: bytes) -> None:
    analyses.update(state=State.DONE, lease_token=None, error="", due_at=timezone.now(), content=content)


def sweep() -> None:
    """Take back the analyses of dead workers, and replace lost messages."""
    overdue = leases.overdue(Analysis.objects.all())
    if overdue.exists():  # Mostly there are none, and SQLite's write lock is then not taken.
        leases.end_failed_attempt(overdue, leases.WORKER_LOST)
    for _ in range(ready()[:MOST_WAKEUPS].count()):
        wake()
    is_any_running = current().filter(state=State.RUNNING).exists()
    neglected = ready().filter(due_at__lte=timezone.now() - PATIENCE)
    # If their own worker is down or was never started, the background worker takes a few at each sweep.
    for _ in range(0 if is_any_running else neglected[:MOST_WAKEUPS].count()):
        wakeups.send(TASK, [], settings.BACKGROUND_QUEUE)


def _attempt(analysis_id: int, token: uuid.UUID) -> None:
    leased = Analysis.objects.filter(pk=analysis_id, lease_token=token)
    try:
        if analysis := leased.select_related("edition__corpus").first():
            finish(leased, making.content_of(analysis))
    except Exception as error:
        logger.exception("Analysis %s failed", analysis_id)
        if not leases.postpone_for_outage(leased, error):
            leases.end_failed_attempt(leased, leases.describe(error))
