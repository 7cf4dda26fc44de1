"""Upgrading in the background, one corpus after another, while the site serves the old scores.

One job at a time leaves the worker's other process to the organizers. The scores that a job has stored are kept, so
one that is killed or gives way is resumed.
"""

import logging
import time
from functools import wraps

from django.db.models import QuerySet
from django.utils import timezone

from submissions.domain.background import jobs
from submissions.domain.corrections import upgrading
from submissions.models import Bakeoff, Corpus, Job, Run, Score, State

logger = logging.getLogger(__name__)

LOOK_SECONDS = 2  # How often a job looks for uploads that wait in other corpora.
UNFINISHED = [State.WAITING, State.RUNNING]
AFTER_THE_UPGRADE = "Waiting until the runs are rescored for the new release"


class _GiveWay(jobs.Interruption):
    """Uploads wait for another corpus, and none for this one."""


class _ProgressThatGivesWay(jobs.Progress):
    def __init__(self, of_job: jobs.Progress, corpus: Corpus) -> None:
        super().__init__()
        self.of_job = of_job
        self.corpus = corpus
        self.looked_at = time.monotonic()

    def expect(self, steps: int) -> None:
        self.of_job.expect(steps)

    def begin(self, step: str) -> None:
        self.of_job.begin(f"{self.corpus}: {step}")
        if time.monotonic() - self.looked_at >= LOOK_SECONDS:
            self.looked_at = time.monotonic()
            awaited = _with_uploads(_in_lane(self.corpus.task_class.takes_scorer))
            if awaited and self.corpus not in awaited:
                raise _GiveWay


def begin() -> None:
    """At a start of the site. What was killed or has failed goes on at once."""
    _jobs().exclude(state=State.DONE).update(state=State.DONE, lease_token=None)
    advance()


def has_begun() -> bool:
    return _jobs().exists()


def advance(ending: Job | None = None) -> None:
    """Start the next corpus's job. Organizers' own scorers have a lane apart, since their sandbox may be off."""
    if not upgrading.outdated():
        if has_begun():
            _jobs().delete()
        return
    under_way = _jobs().filter(state__in=UNFINISHED, error="")
    busy_lanes = {"runs_scorer" in job.arguments for job in under_way if job != ending}
    for runs_scorer in {False, True} - busy_lanes:
        if corpora := _in_lane(runs_scorer):
            _start(_most_urgent(corpora))


def work(job: Job, progress: jobs.Progress) -> None:
    if corpus := Corpus.objects.filter(pk=job.arguments["corpus"]).first():
        _count_only_idle_attempts(job, corpus)
        try:
            giving_way = _ProgressThatGivesWay(progress, corpus)
            for line in upgrading.upgrade(corpus, giving_way, job.arguments["last_run"]):
                logger.info("%s Corpora left: %s.", line, len(upgrading.outdated_corpora()))
        except _GiveWay:
            pass
    Job.objects.filter(pk=job.pk).update(error="")  # That of an earlier attempt.
    advance(ending=job)


def due(bakeoff: Bakeoff) -> list[Corpus]:
    """The corpora that are still to come. One whose job has failed waits for the next start of the site."""
    failed = {job.arguments["corpus"] for job in _jobs().filter(state=State.FAILED)}
    return [corpus for corpus in upgrading.outdated_corpora(bakeoff) if corpus.pk not in failed]


def jobs_of(bakeoff: Bakeoff) -> QuerySet[Job]:
    return _jobs().filter(bakeoff=bakeoff).exclude(state=State.DONE)


def afterwards(handler: jobs.Handler) -> jobs.Handler:
    """For a job that reads the truth or adds scores, which the old editions no longer allow."""

    @wraps(handler)
    def waiting(job: Job, progress: jobs.Progress) -> None:
        if job.bakeoff and due(job.bakeoff):
            raise jobs.NotYet(AFTER_THE_UPGRADE)
        handler(job, progress)

    return waiting


def _jobs() -> QuerySet[Job]:
    return Job.objects.filter(kind=Job.Kind.UPGRADE)


def _start(corpus: Corpus) -> None:
    last_run = upgrading.last_run_before()
    runs_scorer = corpus.task_class.takes_scorer
    jobs.start(Job.Kind.UPGRADE, corpus.bakeoff, None, runs_scorer, corpus=corpus.pk, last_run=last_run)


def _in_lane(runs_scorer: bool) -> list[Corpus]:
    """A corpus whose job has met a fault, such as a damaged file, is retried apart and holds up no other."""
    stuck = {job.arguments["corpus"] for job in _jobs().exclude(state=State.DONE).exclude(error="")}
    corpora = [corpus for corpus in upgrading.outdated_corpora() if corpus.pk not in stuck]
    return [corpus for corpus in corpora if corpus.task_class.takes_scorer == runs_scorer]


def _with_uploads(corpora: list[Corpus]) -> list[Corpus]:
    """The longest wait comes first."""
    waiting = Run.objects.unfinished().filter(entry__corpus__in=corpora).exclude(turn_at=None).order_by("pk")
    by_id = {corpus.pk: corpus for corpus in corpora}
    return [by_id[pk] for pk in dict.fromkeys(waiting.values_list("entry__corpus", flat=True))]


def _most_urgent(corpora: list[Corpus]) -> Corpus:
    """One for which uploads wait, or else one whose bakeoff's deadline is nearest."""
    if awaited := _with_uploads(corpora):
        return awaited[0]
    now = timezone.now()
    return min(
        corpora, key=lambda corpus: (corpus.bakeoff.deadline < now, abs(corpus.bakeoff.deadline - now))
    )


def _count_only_idle_attempts(job: Job, corpus: Corpus) -> None:
    """A large corpus may outlast a job's time limit many times over."""
    scores = Score.objects.filter(edition__corpus=corpus).count()
    if scores > job.result.get("scores", 0):
        Job.objects.filter(pk=job.pk).update(attempts=1, result={"scores": scores})
