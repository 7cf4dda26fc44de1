"""Messages to the workers. The database owns all state, so a lost message only delays work."""

import logging
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import transaction

from submissions.domain.common import redis_outages

logger = logging.getLogger(__name__)


def wake(task: str, argument: int, *, background: bool) -> None:
    send(task, [argument], settings.BACKGROUND_QUEUE if background else settings.RUNS_QUEUE)


def send(task: str, arguments: list[float], queue: str, seconds: float | None = None) -> None:
    """Once the current transaction has committed, ask a worker to look for work.

    `seconds` takes the place of the task's own time limit.
    """
    limits: dict[str, Any] = {}
    if seconds:
        grace = settings.CELERY_TASK_TIME_LIMIT - settings.CELERY_TASK_SOFT_TIME_LIMIT
        limits = {"soft_time_limit": seconds, "time_limit": seconds + grace}

    def send_now() -> None:
        try:
            with redis_outages.skipping():
                current_app.send_task(task, arguments, queue=queue, retry=False, ignore_result=True, **limits)
        except Exception as error:
            logger.warning("The broker took no message for %s; the sweep will retry: %r", task, error)

    transaction.on_commit(send_now)
