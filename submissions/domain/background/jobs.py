"""Long work on the worker, which reports its progress. Every job is safe to repeat."""

import logging
import uuid
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from scoring import Refusal
from submissions.domain.background import leases
from submissions.domain.background.wakeups import wake
from submissions.models import Bakeoff, Job, State

logger = logging.getLogger(__name__)

TASK = "run_job"


class LeaseLost(Exception):
    """The job was dropped, or another worker has it now."""


class Progress:
    """Counts the steps of some work. This base class stores nothing, and is for work outside a job."""

    def __init__(self) -> None:
        self.done = 0
        self.expected = 0

    def expect(self, steps: int) -> None:
        self.expected += steps

    def begin(self, step: str) -> None:
        self.done += 1


class JobProgress(Progress):
    """Stores each step for the organizers to see, and renews the lease with it."""

    def __init__(self, job_id: int, token: uuid.UUID) -> None:
        super().__init__()
        self.leased = Job.objects.filter(pk=job_id, lease_token=token)

    def begin(self, step: str) -> None:
        is_renewed = self.leased.update(
            step=step[:300],
            steps_done=self.done,
            steps=max(self.expected, self.done + 1),
            due_at=leases.from_now(settings.JOB_STEP_SECONDS),
        )
        if not is_renewed:
            raise LeaseLost
        super().begin(step)


Handler = Callable[[Job, Progress], None]


def start(kind: Job.Kind, bakeoff: Bakeoff | None, user: User | None, **arguments: Any) -> Job:
    job = Job.objects.create(
        kind=kind, bakeoff=bakeoff, user=user, arguments=arguments, due_at=_next_wakeup()
    )
    wake(TASK, job.pk, background=True)
    return job


def waiting() -> QuerySet[Job]:
    return Job.objects.filter(state=State.WAITING)


def run(job_id: int, handlers: Mapping[str, Handler]) -> None:
    token = leases.claim(waiting().filter(pk=job_id), settings.JOB_STEP_SECONDS)
    if token is None:
        return
    progress = JobProgress(job_id, token)
    try:
        if job := progress.leased.first():
            handlers[job.kind](job, progress)
    except LeaseLost:
        pass
    except Refusal as refusal:
        progress.leased.update(state=State.FAILED, lease_token=None, error=str(refusal))
    except Exception as error:
        logger.exception("Job %s failed", job_id)
        if not leases.postpone_for_outage(progress.leased, error):
            leases.end_failed_attempt(progress.leased, f"The fault is the site's. {leases.describe(error)}")
    else:
        progress.leased.update(state=State.DONE, lease_token=None, error="")


def sweep() -> None:
    """Take back the jobs of dead workers, and send another message for each job that still waits."""
    leases.end_failed_attempt(leases.overdue(Job.objects.all()), leases.WORKER_LOST)
    due = waiting().filter(due_at__lte=timezone.now())
    for job_id in list(due.order_by("pk").values_list("pk", flat=True)):
        if due.filter(pk=job_id).update(due_at=_next_wakeup()):
            wake(TASK, job_id, background=True)


def _next_wakeup() -> datetime:
    """When to send another message for a job that no worker has claimed."""
    return leases.from_now(2 * settings.SWEEP_SECONDS)
