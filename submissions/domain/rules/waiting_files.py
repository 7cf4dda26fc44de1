"""Files that arrived in time, but wait for their team to say what they are.

Each counts from its arrival. So that nobody parks files to choose from later, it holds an attempt while it
waits, and must be placed soon after its round closes.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import QuerySet

from submissions.domain.rules import schedule
from submissions.models import Entry, Round, Team, Upload, UploadPart

GRACE = timedelta(hours=1)
LONGEST_WAIT = timedelta(days=30)  # In a round that never closes.

Held = Counter[tuple[int, str]]  # Attempts, by entry and round.


def answer_deadline(team: Team, round: Round) -> datetime | None:
    """The hour ends early if scores are released within it. None for a round that never closes."""
    closes = schedule.team_deadline(team, round)
    if closes is None:
        return None
    return min(closes + GRACE, schedule.longest_extension(round) or schedule.END_OF_TIME)


def can_answer(team: Team, round: Round, now: datetime) -> bool:
    deadline = answer_deadline(team, round)
    return deadline is None or now <= deadline


def has_expired(upload: Upload, now: datetime) -> bool:
    deadline = answer_deadline(upload.team, upload.in_round)
    return now > (deadline or upload.created_at + LONGEST_WAIT)


def of_team(team: Team, now: datetime) -> QuerySet[UploadPart]:
    """Those that can still be placed."""
    rounds = [round.slug for round in team.bakeoff.rounds if can_answer(team, round, now)]
    return UploadPart.objects.filter(upload__team=team, upload__round__in=rounds, waiting_bytes__gt=0)


def held_attempts(entries: Sequence[Entry], now: datetime) -> Held:
    """The entries are all of one team."""
    if not entries:
        return Counter()
    waiting = of_team(entries[0].team, now).filter(held_entry__in=entries)
    return Counter(waiting.values_list("held_entry", "upload__round"))
