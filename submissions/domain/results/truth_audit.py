"""For organizers: likely errors in the truth, and runs of different teams that are nearly the same.

Every run is read for it, so a worker does it on request.
"""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from scoring.analysis import Analyst
from scoring.consensus import Consensus
from scoring.tasks.reviews.base import Line, Mistake
from submissions.domain.background import jobs
from submissions.domain.caching.by_content import code_version
from submissions.domain.datasets import scorers
from submissions.domain.rules import audit_log, participation
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Job, Run, Split, State
from submissions.models.datasets.edition import final_under

MOST_SUSPECTS = 200
MOST_TWINS = 200


def latest(corpus: Corpus) -> Job | None:
    """None too if it was made before a correction or an upgrade."""
    job = _jobs(corpus).order_by("pk").last()
    edition = corpus.edition(Split.TEST)
    if job and job.is_done and not (edition and _is_made_for(job, edition)):
        return None
    return job


def is_current(job: Job, edition: Edition) -> bool:
    """Whether the job read the edition and the runs that are in force now."""
    run_ids = _runs(edition).values_list("pk", flat=True)
    return bool(job.result["inputs"] == _inputs(edition, run_ids))


@transaction.atomic
def start(organizer: Viewer, corpus: Corpus) -> None:
    """Organizers who ask at the same moment share one job."""
    Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
    if _jobs(corpus).filter(state__in=[State.WAITING, State.RUNNING]).exists():
        return
    _jobs(corpus).delete()
    jobs.start(Job.Kind.INSPECT, corpus.bakeoff, organizer.account, corpus=corpus.pk)
    audit_log.record(organizer, f"Had the runs of {corpus} inspected.")


def work(job: Job, progress: jobs.Progress) -> None:
    edition = Edition.objects.filter(
        corpus=job.arguments["corpus"], split=Split.TEST, is_current=True
    ).first()
    if edition is None:  # The corpus has been removed.
        return
    runs = list(_runs(edition))
    progress.expect(len(runs) + 2)
    progress.begin("Reading the truth")
    analyst = scorers.analyst(edition)
    consensus = Consensus(analyst.rows)
    for number, run in enumerate(runs, 1):
        progress.begin(f"Reading run {number:,} of {len(runs):,}")
        consensus.add(run.entry.team_id, analyst.review(run.read()))

    progress.begin("Comparing the runs")
    suspects = consensus.suspects()
    twin_pairs = consensus.twins()
    votes_by_suspect = dict(suspects[:MOST_SUSPECTS])
    quotations = _quotations(analyst, runs, votes_by_suspect)
    result = {
        "inputs": _inputs(edition, [run.pk for run in runs]),
        "code_version": code_version(),
        "voters": consensus.voters,
        "suspect_count": len(suspects),
        "suspects": [
            mistake._asdict() | {"votes": votes, "lines": quotations[mistake]}
            for mistake, votes in votes_by_suspect.items()
        ],
        "twin_count": len(twin_pairs),
        "twins": [
            asdict(pair) | {"first": runs[pair.first].pk, "second": runs[pair.second].pk}
            for pair in twin_pairs[:MOST_TWINS]
        ],
    }
    Job.objects.filter(pk=job.pk).update(result=result)


def twins(job: Job) -> list[dict[str, Any]]:
    """The job's pairs of nearly equal runs, with the runs in place of their numbers."""
    pairs = job.result["twins"]
    run_ids = {pair["first"] for pair in pairs} | {pair["second"] for pair in pairs}
    runs = Run.objects.select_related("entry__team").in_bulk(run_ids)
    return [pair | {"first": runs[pair["first"]], "second": runs[pair["second"]]} for pair in pairs]


def delete_old() -> None:
    """Those that `latest` no longer gives."""
    finished = Job.objects.filter(kind=Job.Kind.INSPECT, state=State.DONE)
    in_force = Edition.objects.filter(split=Split.TEST, is_current=True)
    for job in list(finished):
        edition = in_force.filter(corpus=job.arguments["corpus"]).first()
        if not (edition and _is_made_for(job, edition)):
            job.delete()


def _is_made_for(job: Job, edition: Edition) -> bool:
    is_of_this_code = job.result.get("code_version") == code_version()
    return bool(is_of_this_code and job.result["inputs"][0] == edition.fingerprint)


def _quotations(
    analyst: Analyst, runs: list[Run], mistakes: Iterable[Mistake]
) -> dict[Mistake, list[Line] | None]:
    """Each mistake's sentence, as the first run that makes the mistake has it."""
    quotations: dict[Mistake, list[Line] | None] = dict.fromkeys(mistakes)
    for run in runs:
        unquoted = {mistake for mistake, lines in quotations.items() if not lines}
        if not unquoted:  # Most runs make these mistakes, so this comes after one or two.
            break
        review = analyst.review(run.read())
        if review.show:
            for mistake in unquoted.intersection(review.mistakes):
                quotations[mistake] = review.show(mistake.row)
    return quotations


def _jobs(corpus: Corpus) -> QuerySet[Job]:
    return corpus.bakeoff.jobs.filter(kind=Job.Kind.INSPECT, arguments__corpus=corpus.pk)


def _runs(edition: Edition) -> QuerySet[Run]:
    """The best come first, so that each team votes with its best run."""
    runs = participation.official_runs(edition.corpus.bakeoff)
    final = final_under(edition, "scores__edition")
    return runs.filter(final).select_related("entry").order_by("-scores__value", "pk")


def _inputs(edition: Edition, run_ids: Iterable[int]) -> list[Any]:
    return [edition.fingerprint, *run_ids]
