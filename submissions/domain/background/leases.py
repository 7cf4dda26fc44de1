"""How workers share runs, jobs and analyses.

A worker claims its work with a lease and a token, and its result is stored only if the token still holds.
The scheduler's sweep requeues whatever is overdue. So messages may be lost or repeated, and workers may die.
"""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import TypeVar

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from scoring.programs.sandbox import Unavailable
from submissions.models import State
from submissions.models.background.work import Work

AnyWork = TypeVar("AnyWork", bound=Work)

MOST_ATTEMPTS = 3
LONGEST_ERROR = 2000
WORKER_LOST = "The worker died or ran out of time."
# Of the database, the bucket or the sandbox.
OUTAGES = (OperationalError, InterfaceError, ConnectionError, Unavailable)


def from_now(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def claim(work: QuerySet[AnyWork], seconds: float) -> uuid.UUID | None:
    """Returns the lease's token, or None if another worker was first."""
    token = uuid.uuid4()
    is_claimed = work.update(
        state=State.RUNNING, lease_token=token, due_at=from_now(seconds), attempts=F("attempts") + 1
    )
    return token if is_claimed else None


@contextmanager
def renewing(leased: QuerySet[AnyWork], seconds: float) -> Iterator[None]:
    """For work whose limit may be hours. Its lease lasts while this process lives, and ends soon after."""
    is_over = threading.Event()

    def renew() -> None:
        while not is_over.wait(seconds / 3):
            with suppress(Error):  # There are two more tries before the lease ends.
                leased.update(due_at=from_now(seconds))
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()


def overdue(work: QuerySet[AnyWork]) -> QuerySet[AnyWork]:
    return work.filter(state=State.RUNNING, due_at__lte=timezone.now())


def end_failed_attempt(work: QuerySet[AnyWork], error: str) -> list[AnyWork]:
    """Work with attempts left waits for a retry. The rest fails for good, and is returned."""
    released = _release_fields(error)
    out_of_attempts = work.filter(attempts__gte=MOST_ATTEMPTS)
    failed = []
    for candidate in out_of_attempts:
        # One at a time, so that of two processes which do this at once, only one reports the failure.
        if out_of_attempts.filter(pk=candidate.pk).update(state=State.FAILED, **released):
            failed.append(candidate)
    work.filter(attempts__lt=MOST_ATTEMPTS).update(state=State.WAITING, **released)
    return failed


def postpone_for_outage(work: QuerySet[AnyWork], error: Exception) -> bool:
    """If the error is an outage, requeue the work without counting the attempt. Returns whether it was one."""
    if not connection.in_atomic_block:
        connection.close()  # It may be broken, or a time limit may have cut a query short.
    if not isinstance(error, OUTAGES):
        return False
    work.update(state=State.WAITING, attempts=F("attempts") - 1, **_release_fields(describe(error)))
    return True


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _release_fields(error: str) -> dict[str, object]:
    # PostgreSQL stores neither a NUL nor half a surrogate pair, and an error may quote anything.
    storable = error.replace("\0", "").encode(errors="replace").decode()
    return {
        "lease_token": None,
        "due_at": from_now(settings.SWEEP_SECONDS),
        "error": storable[:LONGEST_ERROR],
    }
