"""Reminders of the deadline, and the mail with a team's scores.

Each team is marked in the transaction that writes its mail, so the mail goes once.
"""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from submissions.domain.mail import notifications
from submissions.domain.rules.schedule import team_deadline
from submissions.models import Approval, Entry, Membership, Round, Run, Team

REMINDER_LEAD = timedelta(hours=24)


def sweep() -> None:
    now = timezone.now()
    teams = Team.objects.filter(
        Exists(Membership.objects.filter(team=OuterRef("pk"))),
        approval=Approval.APPROVED,
        bakeoff__is_published=True,
    ).select_related("bakeoff")
    _remind(teams, now)
    _send_scores(teams, now)


def is_deadline_near(team: Team, now: datetime) -> bool:
    deadline = team_deadline(team)
    remind_from = max(team.bakeoff.test_release, deadline - REMINDER_LEAD)
    return remind_from <= now <= deadline


def _remind(teams: QuerySet[Team], now: datetime) -> None:
    """A team is reminded again of each new deadline, whether the schedule moved or the team got an extension."""
    candidates = teams.filter(
        Exists(Entry.objects.filter(team=OuterRef("pk"), has_left=False)),
        bakeoff__deadline__lte=now + REMINDER_LEAD,
        bakeoff__scores_release__gte=now,
    ).exclude(extended_to=None, reminded_of=F("bakeoff__deadline"))
    for team in candidates:
        deadline = team_deadline(team)
        if team.reminded_of == deadline or not is_deadline_near(team, now):
            continue
        with transaction.atomic():
            if Team.objects.filter(pk=team.pk, reminded_of=team.reminded_of).update(reminded_of=deadline):
                notifications.reminder(team, now)


def _send_scores(teams: QuerySet[Team], now: datetime) -> None:
    """A team's mail waits until all its runs are scored."""
    runs = Run.objects.live().filter(entry__team=OuterRef("pk"), round=Round.EVALUATION)
    due = teams.filter(
        Exists(runs), ~Exists(runs.unfinished()), scores_mailed=False, bakeoff__scores_release__lte=now
    )
    for team in due:
        with transaction.atomic():
            if Team.objects.filter(pk=team.pk, scores_mailed=False).update(scores_mailed=True):
                notifications.scores(team, now)
