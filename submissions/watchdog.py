"""Ends a worker that gets no messages although work is waiting, so that it is started afresh.

Celery can come out of a restart of Redis with a connection that it never reads again.
"""

import logging
import os
from typing import Any

from celery import bootsteps
from celery.worker import state
from django.conf import settings
from django.db import Error, connection

from bakeoff_site import heartbeat
from submissions.domain.background import jobs
from submissions.domain.results.analyses import analysis_queue
from submissions.domain.runs import scoring_queue
from submissions.domain.runs.programs import turns

logger = logging.getLogger(__name__)

# Each sweep sends messages for waiting work, so a healthy worker is not idle for long.
MOST_IDLE_SWEEPS = 5


class Watchdog(bootsteps.StartStopStep):
    requires = ("celery.worker.components:Timer",)
    tasks_taken = 0
    idle_sweeps = 0

    def start(self, worker: Any) -> None:
        queues = set(worker.app.amqp.queues.consume_from)
        worker.timer.call_repeatedly(settings.SWEEP_SECONDS, self.look, [queues])
        heartbeat.end_when_stuck(is_busy=lambda: bool(state.active_requests))

    def look(self, queues: set[str]) -> None:
        heartbeat.beat()
        taken_before = self.tasks_taken
        self.tasks_taken = state.all_total_count[0]
        is_idle = self.tasks_taken == taken_before and not state.active_requests
        if is_idle and _has_work(queues):
            self.idle_sweeps += 1
        else:
            self.idle_sweeps = 0
        # A message that has come may be waiting for a spawned process, which first imports the site.
        starting_seconds = settings.CELERY_WORKER_PROC_ALIVE_TIMEOUT if state.reserved_requests else 0
        if self.idle_sweeps > MOST_IDLE_SWEEPS + starting_seconds / settings.SWEEP_SECONDS:
            logger.error("Work is waiting and no message comes. The worker ends, to be started again.")
            os._exit(1)  # No task is running, and an orderly shutdown would use the broken connection.


def _has_work(queues: set[str]) -> bool:
    is_background = settings.BACKGROUND_QUEUE in queues
    try:
        if settings.ANALYSES_QUEUE in queues:
            return analysis_queue.ready().exists()
        if settings.SCORERS_QUEUE in queues:
            return bool(turns.ready()) or jobs.waiting().filter(jobs.WITH_SCORER).exists()
        has_jobs = is_background and jobs.waiting().exclude(jobs.WITH_SCORER).exists()
        return has_jobs or scoring_queue.ready(is_background).exists()
    except Error:
        return False
    finally:
        connection.close()  # This process forks, and its children must not share a connection.
