"""Reminders of an official round's deadline, and the mail with a team's scores once they are released.

Each team is marked in the transaction that writes its mail, so the mail goes once.
"""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from submissions.domain.mail import notifications
from submissions.domain.rules.schedule import END_OF_TIME, team_deadline
from submissions.models import Approval, Membership, Round, RoundMail, Run, State, Team
from submissions.models.bakeoffs.round import NEVER

REMINDER_LEAD = timedelta(hours=24)


def sweep() -> None:
    now = timezone.now()
    rounds = Round.objects.filter(bakeoff__is_published=True).select_related("bakeoff")
    for round in rounds.exclude(closes=NEVER):
        has_members = Exists(Membership.objects.filter(team=OuterRef("pk")))
        teams = round.bakeoff.teams.filter(has_members, approval=Approval.APPROVED)
        if round.holds_scores and round.scores_at <= now:
            _send_scores(round, teams, now)
        if round.is_official and (round.closes_at or END_OF_TIME) <= now + REMINDER_LEAD:
            _remind(round, teams, now)


def near_deadline(team: Team, round: Round, now: datetime) -> datetime | None:
    deadline = team_deadline(team, round)
    if deadline and max(round.opens_at, deadline - REMINDER_LEAD) <= now <= deadline:
        return deadline
    return None


def mail_scores_again(run: Run) -> None:
    RoundMail.objects.filter(team=run.entry.team_id, round=run.round).update(scores_mailed=False)


def _remind(round: Round, teams: QuerySet[Team], now: datetime) -> None:
    """A team is reminded again of each new deadline, whether the schedule moved or the team got an extension."""
    closes = round.closes_at or END_OF_TIME
    if round.holds_scores and now > round.scores_at:
        return
    is_extended = Q(extensions__has_key=round.slug)
    was_reminded = Exists(_records(round).filter(reminded_of=closes))
    for team in teams.filter(is_extended if now > closes else is_extended | ~was_reminded):
        deadline = near_deadline(team, round, now)
        entries = team.entries.filter(has_left=False).select_related("corpus")
        if deadline is None or not any(round.covers(entry.corpus) for entry in entries):
            continue
        with transaction.atomic():
            if _record(team, round).exclude(reminded_of=deadline).update(reminded_of=deadline):
                notifications.reminder(team, round, deadline, now)


def _send_scores(round: Round, teams: QuerySet[Team], now: datetime) -> None:
    """A team's mail waits until all its runs are scored, with their intervals."""
    runs = Run.objects.live().filter(entry__team=OuterRef("pk"), round=round.slug)
    is_in_force = Q(remainders__edition__is_current=True) | Q(remainders__edition__whole__is_current=True)
    unfinished = runs.filter(Q(state__in=[State.WAITING, State.RUNNING]) | is_in_force)
    was_mailed = Exists(_records(round).filter(scores_mailed=True))
    for team in teams.filter(~was_mailed, Exists(runs), ~Exists(unfinished)):
        with transaction.atomic():
            if _record(team, round).filter(scores_mailed=False).update(scores_mailed=True):
                notifications.scores(team, round, now)


def _records(round: Round) -> QuerySet[RoundMail]:
    """For a subquery of teams."""
    return RoundMail.objects.filter(team=OuterRef("pk"), round=round.slug)


def _record(team: Team, round: Round) -> QuerySet[RoundMail]:
    record, _ = team.round_mails.get_or_create(round=round.slug)
    return RoundMail.objects.filter(pk=record.pk)
