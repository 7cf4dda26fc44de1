"""How workers share rows.

A worker claims a row with a lease and a token, and its result is stored only if the token still holds.
The sweep requeues whatever is overdue. So messages may be lost or repeated, and workers may die.
"""

import uuid
from datetime import datetime, timedelta
from typing import TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from submissions.models import State
from submissions.models.background.work import Work

Row = TypeVar("Row", bound=Work)

MOST_ATTEMPTS = 3
LOST = "The worker died or ran out of time."
OUTAGES = (OperationalError, InterfaceError, ConnectionError)  # Of the database or the bucket.


def from_now(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def claim(rows: QuerySet[Row], seconds: float) -> uuid.UUID | None:
    token = uuid.uuid4()
    claimed = rows.update(
        state=State.RUNNING, lease_token=token, due_at=from_now(seconds), attempts=F("attempts") + 1
    )
    return token if claimed else None


def overdue(rows: QuerySet[Row]) -> QuerySet[Row]:
    return rows.filter(state=State.RUNNING, due_at__lte=timezone.now())


def end_failed_attempt(rows: QuerySet[Row], error: str) -> list[Row]:
    """End a failed attempt. The sweep retries each row, except those returned: it was their last."""
    released = _released(error)
    spent = rows.filter(attempts__gte=MOST_ATTEMPTS)
    failed = [row for row in spent if spent.filter(pk=row.pk).update(state=State.FAILED, **released)]
    rows.filter(attempts__lt=MOST_ATTEMPTS).update(state=State.WAITING, **released)
    return failed


def postpone_for_outage(rows: QuerySet[Row], error: Exception) -> bool:
    """An outage is no fault of the row's, so the attempt does not count, however long it lasts."""
    if not connection.in_atomic_block:  # It may be broken, or a time limit may have cut a query short.
        connection.close()
    if isinstance(error, OUTAGES):
        rows.update(state=State.WAITING, attempts=F("attempts") - 1, **_released(describe(error)))
    return isinstance(error, OUTAGES)


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _released(error: str) -> dict[str, object]:
    # PostgreSQL stores neither a NUL nor half a surrogate pair, and an error may quote anything.
    storable = error.replace("\0", "").encode(errors="replace").decode()[:2000]
    return {"lease_token": None, "due_at": from_now(settings.SWEEP_SECONDS), "error": storable}
