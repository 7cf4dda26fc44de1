"""What the site writes to teams and organizers. The texts are in templates/mail."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.template.loader import render_to_string

from submissions.domain import history, mail, schedule
from submissions.domain.quotas import Allowance
from submissions.domain.visibility import Viewer
from submissions.models import Announcement, Approval, Bakeoff, OrganizerInvitation, Round, Run, Team


def write(bakeoff: Bakeoff, recipients: Iterable[str], subject: str, template: str, **context: Any) -> None:
    if recipients := list(recipients):
        body = render_to_string(
            f"mail/{template}.txt", {"bakeoff": bakeoff, "site": settings.SITE_URL} | context
        )
        mail.post(recipients, f"[{bakeoff.title}] {subject}", body, bakeoff)


def to_team(team: Team, subject: str, template: str, **context: Any) -> None:
    members = team.memberships.values_list("user__email", flat=True)
    write(team.bakeoff, members, subject, template, team=team, **context)


def to_organizers(bakeoff: Bakeoff, subject: str, template: str, **context: Any) -> None:
    # A bakeoff that was loaded from the command line has only the site's administrators.
    organizers = bakeoff.organizers.all() or User.objects.filter(is_superuser=True)
    write(bakeoff, (user.email for user in organizers), subject, template, **context)


def receipt(run: Run, allowance: Allowance) -> None:
    team, subject = run.entry.team, f"Receipt for {run.round} run {run.label}: {run.entry.title}"
    members = team.memberships.all()
    if run.round == Round.PRACTICE:  # These come by the dozen, so teammates are spared them.
        members = members.filter(user=run.uploaded_by)
    recipients = members.values_list("user__email", flat=True)
    write(team.bakeoff, recipients, subject, "receipt", run=run, team=team, allowance=allowance)


def run_failed(run: Run) -> None:
    to_team(run.entry.team, f"We could not score {run.round} run {run.label}", "run_failed", run=run)
    to_organizers(run.entry.corpus.bakeoff, "A run could not be scored", "run_failed_organizers", run=run)


def ruling(run: Run, text: str) -> None:
    to_team(
        run.entry.team, f"About {run.round} run {run.label}: {run.entry.title}", "ruling", run=run, text=text
    )


def reminder(team: Team, now: datetime) -> None:
    viewer = Viewer.of_team(team, now)
    deadline = schedule.team_deadline(team)
    as_set = schedule.spell(deadline, zone=team.bakeoff.zones.get("deadline", "UTC"))
    histories = history.of(viewer, viewer.entries)
    to_team(team, f"The deadline is {as_set}", "reminder", deadline=deadline, histories=histories)


def scores(team: Team, now: datetime) -> None:
    viewer = Viewer.of_team(team, now)
    to_team(team, "Your scores", "scores", histories=history.of(viewer, viewer.entries), viewer=viewer)


def approval_wanted(team: Team) -> None:
    to_organizers(team.bakeoff, f"{team} asks to take part", "approval_wanted", team=team)


def approval(team: Team) -> None:
    verdict = "approved" if team.approval == Approval.APPROVED else "not approved"
    to_team(team, f"Your team is {verdict}", "approval")


def member_joined(team: Team, user: User) -> None:
    to_team(team, f"{user.email} has joined your team", "member_joined", email=user.email)


def announcement(news: Announcement) -> None:
    members = User.objects.filter(
        memberships__team__in=news.bakeoff.teams.exclude(approval=Approval.DECLINED)
    ).values_list("email", flat=True)
    write(news.bakeoff, members, news.title, "announcement", announcement=news)


def organizer_invitation(invitation: OrganizerInvitation, sender: User) -> None:
    subject = "You are invited to be an organizer"
    write(invitation.bakeoff, [invitation.email], subject, "invitation", invitation=invitation, sender=sender)
