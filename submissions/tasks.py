from django.conf import settings

from bakeoff_site.celery import app
from submissions.domain import corrections, extra_rows, insights, jobs, queue, revisions
from submissions.exchange import exports, importing
from submissions.models import Job
from submissions.watchdog import Watchdog

app.steps["worker"].add(Watchdog)

HANDLERS: dict[str, jobs.Handler] = {
    Job.Kind.IMPORT: importing.work,
    Job.Kind.PREPARE: revisions.prepare,
    Job.Kind.APPLY: revisions.finish_applying,
    Job.Kind.TELL: corrections.tell_teams,
    Job.Kind.MAP: extra_rows.work,
    Job.Kind.INSPECT: insights.work,
    Job.Kind.EXPORT: exports.work,
}


@app.task(name=queue.TASK)
def score_next(in_bulk: bool) -> None:
    queue.score_next(in_bulk)


@app.task(name=jobs.TASK, soft_time_limit=settings.JOB_SECONDS, time_limit=settings.JOB_SECONDS * 5 // 4)
def run_job(job_id: int) -> None:
    jobs.run(job_id, HANDLERS)
