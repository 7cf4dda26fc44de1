from typing import Any

from celery import signals
from django.conf import settings

from bakeoff_site.celery import app
from submissions.domain.background import jobs
from submissions.domain.common import sandboxing
from submissions.domain.corrections import applying, proposals, upgrade_queue
from submissions.domain.results import truth_audit
from submissions.domain.results.analyses import analysis_queue
from submissions.domain.runs import extra_rows, scoring_queue
from submissions.domain.runs.programs import turns, worker
from submissions.exchange import importing
from submissions.models import Job
from submissions.publishing import export_files
from submissions.watchdog import Watchdog

app.steps["worker"].add(Watchdog)

HANDLERS: dict[str, jobs.Handler] = {
    Job.Kind.IMPORT: importing.work,
    Job.Kind.PREPARE: upgrade_queue.afterwards(proposals.prepare),
    Job.Kind.APPLY: upgrade_queue.afterwards(proposals.finish_applying),
    Job.Kind.TELL: applying.tell_teams,
    Job.Kind.MAP: upgrade_queue.afterwards(extra_rows.work),
    Job.Kind.INSPECT: upgrade_queue.afterwards(truth_audit.work),
    Job.Kind.EXPORT: upgrade_queue.afterwards(export_files.work),
    Job.Kind.UPGRADE: upgrade_queue.work,
}


@app.task(name=scoring_queue.TASK)
def score_next(in_bulk: bool) -> None:
    scoring_queue.score_next(in_bulk)


@app.task(name=turns.TASK)
def score_with_program(seconds: float) -> None:
    worker.work_next(seconds)


@signals.celeryd_after_setup.connect
def try_the_sandbox(instance: Any, **_: Any) -> None:
    """Before the worker forks, so that no run waits for each of its processes to test it."""
    if settings.SCORERS_QUEUE in instance.app.amqp.queues.consume_from:
        sandboxing.problem_here()


@app.task(name=jobs.TASK, soft_time_limit=settings.JOB_SECONDS, time_limit=settings.JOB_SECONDS * 5 // 4)
def run_job(job_id: int) -> None:
    jobs.run(job_id, HANDLERS)


@app.task(
    name=analysis_queue.TASK,
    soft_time_limit=settings.ANALYSIS_SECONDS,
    time_limit=settings.ANALYSIS_SECONDS * 5 // 4,
)
def analyse_next() -> None:
    analysis_queue.analyse_next()
