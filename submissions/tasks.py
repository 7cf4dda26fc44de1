from bakeoff_site.celery import app
from submissions.domain import mail, queue


@app.task(name=queue.TASK)
def score_run(run_id: int) -> None:
    queue.score(run_id)


@app.task(name=mail.TASK)
def send_mail(mail_id: int) -> None:
    mail.send(mail_id)


@app.task(name="sweep")
def sweep() -> None:
    queue.sweep()
    mail.sweep()
