"""Messages to the workers. The database owns all state, so a lost message only delays work."""

import logging

from django.db import transaction

from bakeoff_site.celery import app

logger = logging.getLogger(__name__)


def wake(task: str, row: int) -> None:
    """Once the current transaction has committed, ask a worker to look at a row."""

    def send() -> None:
        try:
            app.send_task(task, [row], retry=False, ignore_result=True)
        except Exception as error:
            logger.warning("The broker took no message for %s %s; the sweep will retry: %r", task, row, error)

    transaction.on_commit(send)
