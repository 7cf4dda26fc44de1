"""What organizers may do for a team or an account."""

from datetime import datetime

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import QuerySet

from scoring import Refusal
from scoring.refusal import count
from submissions.domain import letters, log, mail, registration
from submissions.domain.schedule import spell, team_deadline
from submissions.domain.visibility import Viewer
from submissions.models import Admission, Approval, Bakeoff, Entry, Round, Run, Team


@transaction.atomic
def approve(organizer: Viewer, team: Team) -> None:
    if _set_approval(team, Approval.APPROVED):
        log.record(organizer, f"Approved {team}.", team=team, admission=Admission.APPROVAL)
        letters.approval(team)


@transaction.atomic
def decline(organizer: Viewer, team: Team, reason: str) -> None:
    if Run.objects.live().filter(entry__team=team, round=Round.EVALUATION, is_disqualified=False).exists():
        raise Refusal("The team has evaluation runs. Disqualify them first, so that the tables say why.")
    if _set_approval(team, Approval.DECLINED, reason):
        log.record(organizer, f"Declined {team}: {reason}", team=team)
        letters.approval(team)


@transaction.atomic
def extend(organizer: Viewer, team: Team, until: datetime | None, reason: str) -> None:
    """Without a time, the extension ends."""
    bakeoff = organizer.bakeoff
    if until and until > bakeoff.scores_release:
        raise Refusal(f"No extension can run past the release of scores, on {spell(bakeoff.scores_release)}.")
    if until and until <= max(bakeoff.deadline, organizer.now):
        raise Refusal("An extension must end in the future, and after the general deadline.")
    team.extended_to = until
    team.save(update_fields=["extended_to"])
    _grant(organizer, team, f"The deadline of {team} is now {spell(team_deadline(team))}", reason)


@transaction.atomic
def grant_attempts(organizer: Viewer, entries: list[Entry], round: Round, number: int, reason: str) -> None:
    for entry in map(registration.lock, entries):
        entry.extra_attempts[round] = entry.extra_attempts.get(round, 0) + number
        entry.save(update_fields=["extra_attempts"])
    team, places = entries[0].team, "; ".join(entry.title for entry in entries)
    _grant(organizer, team, f"{team} gets {count(number, f'extra {round} attempt')} for {places}", reason)


def unverified_sign_ups(bakeoff: Bakeoff) -> QuerySet[EmailAddress]:
    return _never_verified().filter(user__in=bakeoff.sign_ups.values("user")).order_by("pk")


@transaction.atomic
def activate(organizer: Viewer, email: str) -> None:
    """Take an address as verified. Its owner still needs the password that they chose."""
    address = _never_verified().filter(email=email.lower()).first()
    if address is None or not address.set_verified():
        raise Refusal("No account with that address is waiting for its mail.")
    text = f"Activated the account {address.email}."
    log.record(organizer, text, person=address.user, admission=Admission.ACTIVATION)


@transaction.atomic
def resend_mail(organizer: Viewer) -> None:
    number = mail.try_again(mail.failed(organizer.bakeoff))
    log.record(organizer, f"Had {count(number, 'failed mail')} tried again.")


def _never_verified() -> QuerySet[EmailAddress]:
    addresses: QuerySet[EmailAddress] = EmailAddress.objects.filter(verified=False, primary=True)
    return addresses


def _set_approval(team: Team, approval: Approval, reason: str = "") -> bool:
    team.approval, team.decline_reason = approval, reason
    unset = Team.objects.filter(pk=team.pk).exclude(approval=approval)
    return bool(unset.update(approval=approval, decline_reason=reason))


def _grant(organizer: Viewer, team: Team, what: str, reason: str) -> None:
    text = f"{what}. Reason: {reason}"
    log.record(organizer, text, team=team)
    letters.to_team(team, "A change for your team", "grant", text=text)
