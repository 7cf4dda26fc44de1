"""What the site writes to teams and organizers. The texts are in templates/mail."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from submissions.domain.common import languages
from submissions.domain.common.languages import ENGLISH, deferred
from submissions.domain.mail import outbox
from submissions.domain.results import team_runs
from submissions.domain.results.team_runs import TeamRun
from submissions.domain.rules import schedule
from submissions.domain.rules.quotas import Allowance
from submissions.domain.rules.visibility import Viewer
from submissions.models import (
    Announcement,
    Approval,
    Bakeoff,
    Entry,
    Failure,
    OrganizerInvitation,
    Round,
    Run,
    Split,
    Team,
)

# Only organizers get these.
ENGLISH_ONLY = {"approval_wanted", "invitation", "run_failed_organizers", "organizer/hidden_failure"}


def write(bakeoff: Bakeoff, recipients: Iterable[str], subject: str, template: str, **context: Any) -> None:
    """Each recipient gets the mail in their own language, so a translatable subject must be `deferred`."""
    context |= {"bakeoff": bakeoff, "site": settings.SITE_URL}
    for language, addresses in languages.group_by_language(recipients).items():
        with translation.override(ENGLISH if template in ENGLISH_ONLY else language):
            body = render_to_string(f"mail/{template}.txt", context)
            # Mail programs decode what follows "=?", so a team's name could smuggle in any text.
            full_subject = f"[{bakeoff.title}] {subject}".replace("=?", "= ?")
            outbox.enqueue(addresses, full_subject, body, bakeoff)


def to_team(team: Team, subject: str, template: str, **context: Any) -> None:
    members = team.memberships.values_list("user__email", flat=True)
    write(team.bakeoff, members, subject, template, team=team, **context)


def reaches(team: Team) -> bool:
    """Whether mail to the team goes to anyone."""
    return bool(settings.SMTP) and team.memberships.exists()


def to_organizers(bakeoff: Bakeoff, subject: str, template: str, **context: Any) -> None:
    # A bakeoff that was loaded from the command line has only the site's administrators.
    organizers = bakeoff.organizers.all() or User.objects.filter(is_superuser=True)
    write(bakeoff, (user.email for user in organizers), subject, template, **context)


def receipt(run: Run, allowance: Allowance) -> None:
    team = run.entry.team
    subject = _subject_about(run, gettext_noop("Receipt for %(round)s run %(label)s: %(entry)s"))
    members = team.memberships.all()
    # Trials come by the dozen, so teammates are spared them.
    if run.in_round.data == Split.DEVELOPMENT and not run.in_round.is_official:
        members = members.filter(user=run.uploaded_by)
    recipients = members.values_list("user__email", flat=True)
    replaced = team_runs.replaced_runs(run.entry.runs.filter(round=run.round, label=run.label))
    about_run = {"run": run, "replaced": replaced.get(run.pk), "is_superseded": run in replaced.values()}
    write(team.bakeoff, recipients, subject, "receipt", team=team, allowance=allowance, **about_run)


def run_failed(run: Run) -> None:
    subject = _subject_about(run, gettext_noop("We could not score %(round)s run %(label)s"))
    to_team(run.entry.team, subject, "run_failed", run=run, cause=deferred(lambda: team_runs.why_failed(run)))
    if run.failure != Failure.REFUSED:
        to_organizers(run.entry.corpus.bakeoff, "A run could not be scored", "run_failed_organizers", run=run)


def failed_on_hidden_units(run: Run) -> None:
    subject = "A run could not be scored on the hidden units"
    to_organizers(run.entry.corpus.bakeoff, subject, "organizer/hidden_failure", run=run)


def ruling(run: Run, text: str) -> None:
    subject = _subject_about(run, gettext_noop("About %(round)s run %(label)s: %(entry)s"))
    to_team(run.entry.team, subject, "ruling", run=run, text=text)


def reminder(team: Team, round: Round, deadline: datetime, now: datetime) -> None:
    zone = round.zone_of("closes")
    subject = deferred(
        lambda: gettext("The deadline is %(time)s") % {"time": schedule.format_time(deadline, zone=zone)}
    )
    entries = _runs_in(Viewer.of_team(team, now), round)
    to_team(team, subject, "reminder", round=round, deadline=deadline, entries=entries)


def scores(team: Team, round: Round, now: datetime) -> None:
    viewer = Viewer.of_team(team, now)
    entries = _runs_in(viewer, round)
    to_team(
        team, deferred(lambda: gettext("Your scores")), "scores", round=round, entries=entries, viewer=viewer
    )


def _runs_in(member: Viewer, round: Round) -> list[tuple[Entry, list[TeamRun], TeamRun | None]]:
    """Each entry that the round has, with its live runs and the one that counts."""
    entries = [entry for entry in member.entries if round.covers(entry.corpus)]
    histories = team_runs.of_entries(member, entries)
    return [(history.entry, history.in_round(round), history.primary(round)) for history in histories]


def approval_wanted(team: Team) -> None:
    to_organizers(team.bakeoff, f"{team} asks to take part", "approval_wanted", team=team)


def approval(team: Team) -> None:
    subject = deferred(
        lambda: gettext("Your team is approved") if team.is_approved else gettext("Your team is not approved")
    )
    to_team(team, subject, "approval")


def member_joined(team: Team, user: User) -> None:
    subject = deferred(lambda: gettext("%(email)s has joined your team") % {"email": user.email})
    to_team(team, subject, "member_joined", email=user.email)


def new_contact(team: Team, user: User) -> None:
    subject = deferred(lambda: gettext("You are your team's primary contact now"))
    write(team.bakeoff, [user.email], subject, "new_contact", team=team)


def announcement(news: Announcement) -> int:
    """Returns how many people will get it."""
    teams = news.bakeoff.teams.exclude(approval=Approval.DECLINED)
    members = User.objects.filter(memberships__team__in=teams).values_list("email", flat=True)
    write(news.bakeoff, members, news.title, "announcement", announcement=news)
    return len(members) if settings.SMTP else 0


def organizer_invitation(invitation: OrganizerInvitation, sender: User) -> None:
    subject = "You are invited to be an organizer"
    write(invitation.bakeoff, [invitation.email], subject, "invitation", invitation=invitation, sender=sender)


def _subject_about(run: Run, message: str) -> str:
    def subject() -> str:
        return gettext(message) % {
            "round": run.in_round.name,
            "label": run.label,
            "entry": run.entry.title,
        }

    return deferred(subject)
