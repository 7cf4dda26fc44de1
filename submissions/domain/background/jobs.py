"""Long work on the worker, which reports its progress. Every job is safe to repeat."""

import logging
import uuid
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from scoring import Refusal
from submissions.domain.background import leases, wakeups
from submissions.models import Bakeoff, Job, State

logger = logging.getLogger(__name__)

TASK = "run_job"
# Jobs that run an organizer's own scorer go to its workers. Only so many at once, which leaves room for runs.
MOST_WITH_SCORER = 2
WITH_SCORER = Q(arguments__has_key="runs_scorer")


class Interruption(Exception):
    """It ends an attempt through no fault of the work."""


class LeaseLost(Interruption):
    """The job was dropped, or another worker has it now."""


class NotYet(Interruption):
    """The job must wait, and uses no attempt. The message says for what."""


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


def start(
    kind: Job.Kind, bakeoff: Bakeoff | None, user: User | None, runs_scorer: bool = False, **arguments: Any
) -> Job:
    if runs_scorer:
        arguments["runs_scorer"] = True
    job = Job.objects.create(
        kind=kind, bakeoff=bakeoff, user=user, arguments=arguments, due_at=_next_wakeup()
    )
    _wake(job.pk, runs_scorer)
    return job


def waiting() -> QuerySet[Job]:
    return Job.objects.filter(state=State.WAITING)


def run(job_id: int, handlers: Mapping[str, Handler]) -> None:
    claimable = waiting().filter(pk=job_id)
    runs_scorer = claimable.filter(WITH_SCORER).exists()
    if runs_scorer and Job.objects.filter(WITH_SCORER, state=State.RUNNING).count() >= MOST_WITH_SCORER:
        return
    token = leases.claim(claimable, settings.JOB_STEP_SECONDS)
    if token is None:
        return
    progress = JobProgress(job_id, token)
    try:
        if job := progress.leased.first():
            # A step with such a scorer takes as long as its corpus's time limit lets it.
            with (
                leases.renewing(progress.leased, settings.JOB_STEP_SECONDS) if runs_scorer else nullcontext()
            ):
                handlers[job.kind](job, progress)
    except LeaseLost:
        pass
    except NotYet as reason:
        progress.leased.update(
            state=State.WAITING,
            lease_token=None,
            attempts=F("attempts") - 1,
            step=str(reason),
            due_at=_next_wakeup(),
        )
        return
    except Refusal as refusal:
        progress.leased.update(state=State.FAILED, lease_token=None, error=str(refusal))
    except Exception as error:
        logger.exception("Job %s failed", job_id)
        if not leases.postpone_for_outage(progress.leased, error):
            leases.end_failed_attempt(progress.leased, f"The fault is the site's. {leases.describe(error)}")
    else:
        progress.leased.update(state=State.DONE, lease_token=None, error="")
    if runs_scorer and (following := waiting().filter(WITH_SCORER, error="").order_by("pk").first()):
        _wake(following.pk, runs_scorer)


def sweep() -> None:
    """Take back the jobs of dead workers, and send another message for each job that still waits."""
    leases.end_failed_attempt(leases.overdue(Job.objects.all()), leases.WORKER_LOST)
    due = waiting().filter(due_at__lte=timezone.now())
    for job_id, arguments in list(due.order_by("pk").values_list("pk", "arguments")):
        if due.filter(pk=job_id).update(due_at=_next_wakeup()):
            _wake(job_id, "runs_scorer" in arguments)


def _wake(job_id: int, runs_scorer: bool) -> None:
    if runs_scorer:
        wakeups.send(TASK, [job_id], settings.SCORERS_QUEUE, settings.SCORER_JOB_SECONDS)
    else:
        wakeups.wake(TASK, job_id, background=True)


def _next_wakeup() -> datetime:
    """When to send another message for a job that no worker has claimed."""
    return leases.from_now(2 * settings.SWEEP_SECONDS)
