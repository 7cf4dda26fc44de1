from django.conf import settings

from bakeoff_site.celery import app
from submissions.domain import extra_rows, insights, jobs, mail, queue, revisions, timed_mail
from submissions.exchange import exports, importing
from submissions.models import Job

HANDLERS: dict[str, jobs.Handler] = {
    Job.Kind.IMPORT: importing.work,
    Job.Kind.PREPARE: revisions.prepare,
    Job.Kind.APPLY: revisions.finish_applying,
    Job.Kind.MAP: extra_rows.work,
    Job.Kind.INSPECT: insights.work,
    Job.Kind.EXPORT: exports.work,
}


@app.task(name=queue.TASK)
def score_run(run_id: int) -> None:
    queue.score(run_id)


@app.task(name=jobs.TASK, soft_time_limit=settings.JOB_SECONDS, time_limit=settings.JOB_SECONDS * 5 // 4)
def run_job(job_id: int) -> None:
    jobs.run(job_id, HANDLERS)


@app.task(name=mail.TASK)
def send_mail(mail_id: int) -> None:
    mail.send(mail_id)


@app.task(name="sweep")
def sweep() -> None:
    queue.sweep()
    jobs.sweep()
    mail.sweep()
    timed_mail.sweep()
