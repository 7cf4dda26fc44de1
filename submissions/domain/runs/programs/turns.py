"""Whose turn it is on the workers that run organizers' own scorers.

A corpus has three lanes, and each does one thing at a time. So a slow corpus leaves workers to the others, an
interval holds up no score, and nothing that a team can time waits for the hidden units of a live share.
"""

import time
import uuid
from enum import StrEnum
from typing import Any, NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from scoring.stats import jackknife
from submissions.domain.background import leases, wakeups
from submissions.domain.common import sandboxing
from submissions.models import Corpus, Edition, EditionFile, Part, Remainder, Role, Run, State
from submissions.models.datasets.edition import of_other_versions

TASK = "score_with_program"
FIRST_SCORINGS = 2  # The scorer's check may have to run too.
INTERVAL_SCORINGS = jackknife.GROUPS + 1  # On a single core they come one after another.


class Lane(StrEnum):
    SCORES = "scores"
    INTERVALS = "intervals"
    HIDDEN = "hidden"  # The scores and the intervals of a live share's final part.


class Turn(NamedTuple):
    lane: Lane
    corpus_id: int
    time_limit: int


class Claim(NamedTuple):
    pk: int  # Of a run in the lane of scores, and otherwise of a remainder.
    token: uuid.UUID


def corpora_with_scorer() -> QuerySet[Corpus]:
    return Corpus.objects.filter(
        pk__in=EditionFile.objects.filter(role=Role.SCORER).values("edition__corpus")
    )


def seconds_for(lane: Lane, time_limit: int) -> float:
    """Celery's soft limit. The worker may have to install the scorer's packages first."""
    scorings = FIRST_SCORINGS if lane == Lane.SCORES else INTERVAL_SCORINGS
    of_scorer = scorings * sandboxing.limits(time_limit).seconds
    return float(of_scorer + settings.PACKAGES_SECONDS + settings.SCORING_SECONDS)


def remainders_in_force() -> QuerySet[Remainder]:
    """Those of replaced data stay, since a correction can be undone."""
    return Remainder.objects.filter(Q(edition__is_current=True) | Q(edition__whole__is_current=True))


def ready() -> list[Turn]:
    """The free lanes in which something waits. Scores come first, and then whoever was served longest ago."""
    turns = []
    for lane in Lane:
        busy = _in_lane(lane).filter(state=State.RUNNING).values("of_corpus")
        waiting = _waiting(lane).exclude(of_corpus__in=busy).values("of_corpus")
        corpora = Corpus.objects.filter(pk__in=waiting).values_list("pk", "time_limit")
        turns += [Turn(lane, *corpus) for corpus in corpora]
    served_at = cache.get_many(list(map(_key, turns))) if len(turns) > 1 else {}
    return sorted(turns, key=lambda turn: (turn.lane != Lane.SCORES, served_at.get(_key(turn), 0)))


def claim(turn: Turn) -> Claim | None:
    """None if another worker was first."""
    with transaction.atomic():
        # Without this lock, two workers could each find the lane free.
        list(Corpus.objects.select_for_update(no_key=True).filter(pk=turn.corpus_id).values_list("pk"))
        if _in_lane(turn.lane).filter(of_corpus=turn.corpus_id, state=State.RUNNING).exists():
            return None
        waiting = _waiting(turn.lane).filter(of_corpus=turn.corpus_id)
        first = waiting.values_list("pk", flat=True).first()
        unclaimed = waiting.model.objects.filter(pk=first, state=State.WAITING)
        token = leases.claim(unclaimed, settings.LEASE_SECONDS)
    if first is None or token is None:
        return None
    cache.set(_key(turn), time.time(), timeout=None)
    return Claim(first, token)


def wake() -> None:
    """A message for each free lane. It names no work, only the seconds that Celery allows for it."""
    for turn in ready()[: settings.SCORER_WORKERS]:
        seconds = seconds_for(turn.lane, turn.time_limit)
        wakeups.send(TASK, [seconds], settings.SCORERS_QUEUE, seconds)


def _in_lane(lane: Lane) -> QuerySet[Any]:
    if lane == Lane.SCORES:
        runs = Run.objects.scorable().filter(entry__corpus__in=corpora_with_scorer())
        in_order = runs.order_by("attempts", F("turn_at").asc(nulls_last=True), "pk")
        return in_order.annotate(of_corpus=F("entry__corpus"))
    is_hidden = Q(edition__part=Part.FINAL)
    remainders = remainders_in_force().filter(is_hidden if lane == Lane.HIDDEN else ~is_hidden)
    # An upgrade scores these runs afresh.
    remainders = remainders.exclude(edition__in=Edition.objects.filter(of_other_versions()))
    return remainders.order_by("-lacks_score", "attempts", "pk").annotate(of_corpus=F("edition__corpus"))


def _waiting(lane: Lane) -> QuerySet[Any]:
    return _in_lane(lane).filter(Q(error="") | Q(due_at__lte=timezone.now()), state=State.WAITING)


def _key(turn: Turn) -> str:
    return f"scorer-turn:{turn.corpus_id}:{turn.lane}"
