"""What many tests do between their requests: let the workers catch up, and read a table."""

from submissions import tasks
from submissions.domain.results.analyses import analysis_queue
from submissions.exchange import loading
from submissions.models import Job, Run, State
from tests.site.browser import Browser


def work():
    """Do what the workers would: every waiting job, run and analysis."""
    while job := Job.objects.filter(state=State.WAITING).order_by("pk").first():
        tasks.run_job(job.pk)
    loading.score_here(list(Run.objects.values_list("pk", flat=True)))
    while analysis_queue.ready().exists():
        tasks.analyse_next()


def table(track="closed", round="evaluation", corpus="ws/news"):
    """The rows of a public table, as the API gives them."""
    address = f"/api/v1/bakeoffs/spring/results/{corpus}/{track}"
    return Browser().get(address, {"round": round}).json()["runs"]
