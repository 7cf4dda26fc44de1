"""Reminders of an official round's deadline, and the mail with a team's scores once they are released.

Each team is marked in the transaction that writes its mail, so the mail goes once.
"""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from submissions.domain.mail import notifications
from submissions.domain.rules.schedule import END_OF_TIME, team_deadline
from submissions.models import Approval, Edition, Membership, Round, RoundMail, Run, State, Team
from submissions.models.bakeoffs.round import NEVER
from submissions.models.datasets.edition import IN_FORCE

REMINDER_LEAD = timedelta(hours=24)


def sweep() -> None:
    """A round with nothing left to mail costs no query of its own."""
    now = timezone.now()
    rounds = Round.objects.filter(bakeoff__is_published=True).exclude(closes=NEVER).select_related("bakeoff")
    owed = _owed_scores(OuterRef(OuterRef("slug"))).filter(bakeoff=OuterRef("bakeoff"))
    extended_teams = defaultdict(list)
    for team in _reachable_teams().exclude(extensions={}).select_related("bakeoff"):
        extended_teams[team.bakeoff_id].append(team)
    for round in rounds.annotate(owes_scores=Exists(owed)):
        if round.owes_scores and round.holds_scores and round.scores_at <= now:
            _send_scores(round, now)
        is_closing = now <= (round.closes_at or END_OF_TIME) <= now + REMINDER_LEAD
        is_closing_for_a_team = any(
            near_deadline(team, round, now) for team in extended_teams[round.bakeoff_id]
        )
        if round.is_official and (is_closing or is_closing_for_a_team):
            _remind(round, now)


def near_deadline(team: Team, round: Round, now: datetime) -> datetime | None:
    deadline = team_deadline(team, round)
    if deadline and max(round.opens_at, deadline - REMINDER_LEAD) <= now <= deadline:
        return deadline
    return None


def mail_scores_again(run: Run) -> None:
    RoundMail.objects.filter(team=run.entry.team_id, round=run.round).update(scores_mailed=False)


def _remind(round: Round, now: datetime) -> None:
    """A team is reminded again of each new deadline, whether the schedule moved or the team got an extension."""
    closes = round.closes_at or END_OF_TIME
    if round.holds_scores and now > round.scores_at:
        return
    is_extended = Q(extensions__has_key=round.slug)
    was_reminded = Exists(_records(round.slug).filter(reminded_of=closes))
    teams = _reachable_teams().filter(bakeoff=round.bakeoff)
    for team in teams.filter(is_extended if now > closes else is_extended | ~was_reminded):
        deadline = near_deadline(team, round, now)
        entries = team.entries.filter(has_left=False).select_related("corpus")
        if deadline is None or not any(round.covers(entry.corpus) for entry in entries):
            continue
        with transaction.atomic():
            if _record(team, round).exclude(reminded_of=deadline).update(reminded_of=deadline):
                notifications.reminder(team, round, deadline, now)


def _send_scores(round: Round, now: datetime) -> None:
    """A team's mail waits until all its runs are scored, with their intervals."""
    has_remainder = Q(remainders__edition__in=Edition.objects.filter(IN_FORCE))
    unfinished = _runs(round.slug).filter(Q(state__in=[State.WAITING, State.RUNNING]) | has_remainder)
    for team in _owed_scores(round.slug).filter(~Exists(unfinished), bakeoff=round.bakeoff):
        with transaction.atomic():
            if _record(team, round).filter(scores_mailed=False).update(scores_mailed=True):
                notifications.scores(team, round, now)


def _reachable_teams() -> QuerySet[Team]:
    has_members = Exists(Membership.objects.filter(team=OuterRef("pk")))
    return Team.objects.filter(has_members, approval=Approval.APPROVED)


def _owed_scores(round_slug: str | OuterRef) -> QuerySet[Team]:
    was_mailed = Exists(_records(round_slug).filter(scores_mailed=True))
    return _reachable_teams().filter(~was_mailed, Exists(_runs(round_slug)))


def _runs(round_slug: str | OuterRef) -> QuerySet[Run]:
    """For a subquery of teams."""
    return Run.objects.live().filter(entry__team=OuterRef("pk"), round=round_slug)


def _records(round_slug: str | OuterRef) -> QuerySet[RoundMail]:
    """For a subquery of teams."""
    return RoundMail.objects.filter(team=OuterRef("pk"), round=round_slug)


def _record(team: Team, round: Round) -> QuerySet[RoundMail]:
    record, _ = team.round_mails.get_or_create(round=round.slug)
    return RoundMail.objects.filter(pk=record.pk)
