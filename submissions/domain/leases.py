"""How workers share rows.

A worker claims a row with a lease and a token, and its result is stored only if the token still holds.
The sweep requeues whatever is overdue. So messages may be lost or repeated, and workers may die.
"""

import uuid
from datetime import datetime, timedelta
from typing import TypeVar

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from submissions.domain.wakeups import wake
from submissions.models import State
from submissions.models.work import Work

Row = TypeVar("Row", bound=Work)

MOST_ATTEMPTS = 3
LOST = "The worker died or ran out of time."


def after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def next_reminder() -> datetime:
    """When to send another message for a row that no worker has claimed."""
    return after(2 * settings.SWEEP_SECONDS)


def claim(rows: QuerySet[Row], seconds: float) -> uuid.UUID | None:
    token = uuid.uuid4()
    claimed = rows.update(
        state=State.SCORING, lease_token=token, due_at=after(seconds), attempts=F("attempts") + 1
    )
    return token if claimed else None


def overdue(rows: QuerySet[Row]) -> QuerySet[Row]:
    return rows.filter(state=State.SCORING, due_at__lte=timezone.now())


def give_back(rows: QuerySet[Row], error: str) -> list[Row]:
    """End a failed attempt. The sweep retries each row, except those returned: it was their last."""
    released = {"lease_token": None, "due_at": timezone.now(), "error": error}
    spent = rows.filter(attempts__gte=MOST_ATTEMPTS)
    failed = [row for row in spent if spent.filter(pk=row.pk).update(state=State.FAILED, **released)]
    rows.filter(attempts__lt=MOST_ATTEMPTS).update(state=State.RECEIVED, **released)
    return failed


def wake_waiting(rows: QuerySet[Row], task: str) -> None:
    waiting = rows.filter(state=State.RECEIVED, due_at__lte=timezone.now())
    for row_id in list(waiting.order_by("pk").values_list("pk", flat=True)):
        if waiting.filter(pk=row_id).update(due_at=next_reminder()):
            wake(task, row_id)
