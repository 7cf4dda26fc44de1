"""A run's way from received to scored.

A message names no run. The worker that it wakes takes the run whose turn is first, so the order is the
database's. Runs that come in bulk have no turn, and go to the background worker. Those of an organizer's own
scorer have workers of their own, and `programs/turns.py` has their order.
"""

import logging
import time
import uuid
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone, translation

from scoring import File, Refusal, Result, Scorer, ScorerFailed
from scoring.tasks import find_task
from submissions.domain.background import leases, wakeups
from submissions.domain.common import languages, sandboxing
from submissions.domain.datasets import parts, scorers
from submissions.domain.mail import notifications
from submissions.domain.ratings import run_keys
from submissions.domain.runs.programs import failures, remainders, running, turns
from submissions.models import Edition, Run, Score, State, Team
from submissions.models.runs.run import RunQuerySet
from submissions.models.stored_file import Damaged

logger = logging.getLogger(__name__)

Results = dict[Edition, Result]  # Under the whole edition, or under each part of it.

TASK = "score_next"
MOST_WAKEUPS = 16  # At one time. Each worker then sends another, until no run waits.


def next_turn(team: Team) -> datetime:
    """Each run that a team has waiting puts its next one further back, so a flood delays only its own team."""
    waiting = Run.objects.unfinished().filter(entry__team=team)
    last_turn: datetime | None = waiting.aggregate(turn=Max("turn_at"))["turn"]
    now = timezone.now()
    if last_turn is None:
        return now
    return max(now, last_turn + timedelta(seconds=settings.SCORING_SECONDS))


def wake_for(run: Run) -> None:
    if run.entry.corpus.task_class.takes_scorer:
        transaction.on_commit(turns.wake, robust=True)
    else:
        wake(in_bulk=run.turn_at is None)


def wake(in_bulk: bool) -> None:
    wakeups.wake(TASK, in_bulk, background=in_bulk)


def score_next(in_bulk: bool) -> None:
    """Score the first run that no other worker claims, and send a message for the next."""
    # `ready` is slow to build, so this rougher query says whether to look. A needless message ends here.
    waiting = Run.objects.filter(state=State.WAITING, turn_at__isnull=in_bulk)
    if not waiting.exists():
        return
    candidates = ready(in_bulk).values_list("pk", flat=True)
    while run_id := candidates.first():
        if token := claim(run_id):
            attempt(run_id, token)
            if waiting.exists():
                wake(in_bulk)
            return


def score(run_id: int, *, take_over: bool = False) -> bool:
    """Make one attempt, unless the run is finished or, without `take_over`, another worker has it."""
    if not scorable_here([run_id]):
        return False
    token = claim(run_id, take_over=take_over)
    if token is None:
        return False
    # Commands take runs over, and must not wait out an outage, so for them every attempt counts.
    attempt(run_id, token, counts_outages=take_over)
    return True


def scorable_here(run_ids: list[int]) -> list[int]:
    """The runs of an organizer's own scorer wait while there is no sandbox."""
    tasks = dict(Run.objects.scorable().filter(pk__in=run_ids).values_list("pk", "entry__corpus__task"))
    return [pk for pk, task in tasks.items() if not (find_task(task).takes_scorer and sandboxing.problem())]


def attempt(run_id: int, token: uuid.UUID, *, counts_outages: bool = False) -> None:
    leased = Run.objects.filter(pk=run_id, lease_token=token)
    start = time.perf_counter()
    try:
        run = Run.objects.select_related("entry__corpus__bakeoff").get(pk=run_id)
        edition = run.entry.corpus.editions.get(split=run.in_round.data, is_current=True)
        if run.entry.corpus.task_class.takes_scorer:
            with leases.renewing(leased, settings.LEASE_SECONDS):
                results = _first_result(run, edition)
        else:
            results = results_of(run, edition)
        finish(run_id, token, edition, results, time.perf_counter() - start)
    except running.CheckRefused as refusal:
        failures.refused(leased, refusal)
    except ScorerFailed as failure:
        failures.crashed(leased, failure)
    except Damaged as damage:
        leases.postpone_for_outage(leased, damage)
        if counts_outages:  # A command cannot wait for the repair, and the run must not fail for it.
            raise
    except Exception as error:
        logger.exception("Scoring run %s failed", run_id)
        if counts_outages or not leases.postpone_for_outage(leased, error):
            _end_failed_attempts(leased, leases.describe(error))


def _first_result(run: Run, whole: Edition) -> Results:
    """Of an organizer's own scorer: without an interval, and only on the live share if there is one."""
    running.prepare(whole)
    if run.notices:  # One of them may say that its upload could not wait for the scorer's check.
        with translation.override(languages.of_uploader(run)):
            running.check(run, whole)
    first = parts.scored_under(whole, run.in_round)[0]
    return {first: running.result(run, first, with_interval=False)}


def results_of(run: Run, whole: Edition) -> Results:
    """Notices are stored as text, so they are written in the language of the person who sent the run."""
    scorer = scorers.scorer(whole)
    editions = parts.scored_under(whole, run.in_round)
    file = run_keys.read(run, whole)
    with translation.override(languages.of_uploader(run)):
        # The run may have been admitted under another set of answers, or before there was one.
        try:
            return _score_under(editions, scorers.naming_strays(scorer, whole), file)
        except Refusal as refusal:
            results = _score_under(editions, scorer, file)  # Strays alone do not keep a run from its score.
            for result in results.values():
                result.notices.append(refusal.cause)
            return results


def _score_under(editions: list[Edition], scorer: Scorer, file: File) -> Results:
    if not editions[0].part:
        return dict(zip(editions, scorer.score([file]), strict=True))
    results = {}
    outcomes = scorer.score_parts(file, [scorers.share_of(part) for part in editions])
    for part, outcome in zip(editions, outcomes, strict=True):
        if isinstance(outcome, Exception):
            raise outcome
        results[part] = outcome
    return results


def claim(run_id: int, *, take_over: bool = False) -> uuid.UUID | None:
    claimable = Run.objects.unfinished() if take_over else Run.objects.filter(state=State.WAITING)
    return leases.claim(claimable.filter(pk=run_id), settings.LEASE_SECONDS)


def finish(run_id: int, token: uuid.UUID, edition: Edition, results: Results, seconds: float) -> None:
    """Store the scores, if the lease still holds and no correction has replaced the edition."""
    fields = {under: Score.fields_of(result) for under, result in results.items()}
    leased = Run.objects.filter(pk=run_id, lease_token=token)
    with transaction.atomic():
        still_current = Edition.objects.select_for_update(no_key=True).filter(pk=edition.pk, is_current=True)
        if not still_current.exists():
            start_over(leased)
        elif leased.update(state=State.DONE, lease_token=None, error="", scoring_seconds=seconds):
            for under, defaults in fields.items():
                Score.objects.get_or_create(run_id=run_id, edition=under, defaults=defaults)
            if edition.corpus.task_class.takes_scorer:
                remainders.add(Run.objects.get(pk=run_id), edition)
            logger.info("scored", extra={"run": run_id, "milliseconds": round(seconds * 1000)})


def start_over(runs: RunQuerySet) -> None:
    """Queue runs afresh. Those that were waiting keep their turns, and a worker that has one loses its lease."""
    # The ids are read first, since the updates could change what the query matches.
    runs = Run.objects.filter(pk__in=list(runs.values_list("pk", flat=True)))
    runs.filter(state__in=[State.DONE, State.FAILED]).update(turn_at=None)
    if runs.update(state=State.WAITING, lease_token=None, attempts=0, error="", failure=""):
        _wake_for_waiting()


def sweep() -> None:
    _end_failed_attempts(leases.overdue(Run.objects.all()), leases.WORKER_LOST)
    remainders.sweep()
    _wake_for_waiting()


def ready(in_bulk: bool) -> RunQuerySet:
    """The waiting runs in order. Retries come last, so that a run which hangs does not keep others waiting twice."""
    is_due = Q(error="") | Q(due_at__lte=timezone.now())
    runs = Run.objects.scorable().exclude(entry__corpus__in=turns.corpora_with_scorer())
    waiting = runs.filter(is_due, state=State.WAITING, turn_at__isnull=in_bulk)
    # So do runs that met an outage, or many that need a damaged file would keep all others waiting.
    return waiting.alias(is_fresh=Q(error="")).order_by("-is_fresh", "attempts", "turn_at", "pk")


def _wake_for_waiting() -> None:
    for in_bulk in (False, True):
        for _ in range(ready(in_bulk)[:MOST_WAKEUPS].count()):
            wake(in_bulk)
    turns.wake()


def _end_failed_attempts(runs: QuerySet[Run], error: str) -> None:
    if runs.exists():  # Mostly there are none, and SQLite's write lock is then not taken.
        with transaction.atomic():
            for run in leases.end_failed_attempt(runs, error):
                notifications.run_failed(run)
