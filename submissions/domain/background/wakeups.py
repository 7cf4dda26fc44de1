"""Messages to the workers. The database owns all state, so a lost message only delays work."""

import logging

from celery import current_app
from django.conf import settings
from django.db import transaction

logger = logging.getLogger(__name__)


def wake(task: str, argument: int, *, background: bool) -> None:
    send(task, [argument], settings.BACKGROUND_QUEUE if background else settings.RUNS_QUEUE)


def send(task: str, arguments: list[int], queue: str) -> None:
    """Once the current transaction has committed, ask a worker to look for work."""

    def send_now() -> None:
        try:
            current_app.send_task(task, arguments, queue=queue, retry=False, ignore_result=True)
        except Exception as error:
            logger.warning("The broker took no message for %s; the sweep will retry: %r", task, error)

    transaction.on_commit(send_now)
