"""For organizers: likely errors in the truth, and runs of different teams that are nearly the same.

Every run is read for it, so a worker does it on request.
"""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from scoring.consensus import Consensus
from submissions.domain.background import jobs
from submissions.domain.datasets import scorers
from submissions.domain.rules import audit_log, participation
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Job, Run, Split

MOST_SUSPECTS = 200
MOST_TWINS = 200


def latest(corpus: Corpus) -> Job | None:
    return (
        corpus.bakeoff.jobs.filter(kind=Job.Kind.INSPECT, arguments__corpus=corpus.pk).order_by("pk").last()
    )


def is_current(job: Job, edition: Edition) -> bool:
    return bool(job.result["inputs"] == _inputs(edition, _runs(edition).values_list("pk", flat=True)))


@transaction.atomic
def start(organizer: Viewer, corpus: Corpus) -> None:
    corpus.bakeoff.jobs.filter(kind=Job.Kind.INSPECT, arguments__corpus=corpus.pk).delete()
    jobs.start(Job.Kind.INSPECT, corpus.bakeoff, organizer.account, corpus=corpus.pk)
    audit_log.record(organizer, f"Had the runs of {corpus} inspected.")


def work(job: Job, progress: jobs.Progress) -> None:
    for edition in Edition.objects.filter(corpus=job.arguments["corpus"], split=Split.TEST, is_current=True):
        runs = list(_runs(edition))
        progress.expect(len(runs) + 2)
        progress.begin("Reading the truth")
        analyst = scorers.analyst(edition)
        consensus = Consensus(analyst.rows)
        for number, run in enumerate(runs, 1):
            progress.begin(f"Reading run {number:,} of {len(runs):,}")
            consensus.add(run.entry.team_id, analyst.review(run.read()))
        progress.begin("Comparing the runs")
        suspects, twins = consensus.suspects(), consensus.twins()

        shown = dict.fromkeys(mistake for mistake, _ in suspects[:MOST_SUSPECTS])
        for run in runs:  # Each suspect is shown as the first run that has it; that takes one or two.
            if all(shown.values()):
                break
            review = analyst.review(run.read())
            for mistake in shown.keys() & set(review.mistakes):
                shown[mistake] = shown[mistake] or (review.show and review.show(mistake.row))
        result = {
            "inputs": _inputs(edition, (run.pk for run in runs)),
            "voters": consensus.voters,
            "suspect_count": len(suspects),
            "suspects": [
                own._asdict() | {"votes": votes, "lines": shown[own]}
                for own, votes in suspects[:MOST_SUSPECTS]
            ],
            "twin_count": len(twins),
            "twins": [
                asdict(own) | {"first": runs[own.first].pk, "second": runs[own.second].pk}
                for own in twins[:MOST_TWINS]
            ],
        }
        Job.objects.filter(pk=job.pk).update(result=result)


def twins(job: Job) -> list[dict[str, Any]]:
    found = job.result["twins"]
    runs = Run.objects.select_related("entry__team").in_bulk(
        {own[side] for own in found for side in ("first", "second")}
    )
    return [own | {side: runs[own[side]] for side in ("first", "second")} for own in found]


def _runs(edition: Edition) -> QuerySet[Run]:
    """The best come first, so that each team votes with its best run."""
    runs = participation.official_runs(edition.corpus.bakeoff).filter(scores__edition=edition)
    return runs.select_related("entry").order_by("-scores__value", "pk")


def _inputs(edition: Edition, run_ids: Iterable[int]) -> list[Any]:
    return [edition.fingerprint, *run_ids]
