"""Organizers' decisions about a team or an account: approval, ranking, extensions, attempts and activation."""

from datetime import UTC, datetime
from functools import partial

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext, ngettext

from scoring import Refusal
from scoring.refusal import count
from submissions.domain.common.languages import ENGLISH, deferred, in_language
from submissions.domain.mail import notifications, outbox
from submissions.domain.rules import audit_log, quotas, schedule
from submissions.domain.rules.schedule import format_time, team_deadline
from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import registration
from submissions.models import Admission, Approval, Bakeoff, Entry, Round, Run, Team


@transaction.atomic
def approve(organizer: Viewer, team: Team) -> None:
    if _set_approval(team, Approval.APPROVED):
        audit_log.record(organizer, f"Approved {team}.", team=team, admission=Admission.APPROVAL)
        notifications.approval(team)


@transaction.atomic
def decline(organizer: Viewer, team: Team, reason: str) -> None:
    if Run.objects.live().official().filter(entry__team=team, is_disqualified=False).exists():
        raise Refusal("The team has official runs. Disqualify them first, so that the tables say why.")
    if _set_approval(team, Approval.DECLINED, reason):
        audit_log.record(organizer, f"Declined {team}: {reason}", team=team)
        notifications.approval(team)


@transaction.atomic
def set_exclusion(organizer: Viewer, teams: list[Team], note: str) -> list[Team]:
    """Leave teams out of the official ranking or, with no note, rank them again. Returns those that it changes."""
    changed = []
    for team in teams:
        if_different = Team.objects.filter(pk=team.pk).exclude(exclusion_note=note)
        if if_different.update(exclusion_note=note):
            changed.append(team)
            _log_and_tell(organizer, team, deferred(partial(_exclusion_text, team, note)))
    if not changed:
        raise Refusal("These teams have this note already." if note else "None of these teams is left out.")
    return changed


@transaction.atomic
def extend(organizer: Viewer, team: Team, round: Round, until: datetime, reason: str) -> None:
    if round.closes_at is None:
        raise Refusal(f"The {round.name} round never closes, so it has no deadline to extend.")
    longest = schedule.longest_extension(round)
    if longest and until > longest:
        released = "scores" if round.holds_scores else "the table or the truth"
        raise Refusal(f"No extension can run past the release of {released}, on {format_time(longest)}.")
    if until <= max(round.closes_at, organizer.now):
        raise Refusal("An extension must end in the future, and after the general deadline.")
    _set_extension(organizer, team, round, until, reason)


@transaction.atomic
def end_extension(organizer: Viewer, team: Team, round: Round, reason: str) -> None:
    """Runs that came under it stay."""
    if not Team.objects.filter(pk=team.pk, extensions__has_key=round.slug).exists():
        raise Refusal("The team has no extension.")
    _set_extension(organizer, team, round, None, reason)


@transaction.atomic
def grant_attempts(organizer: Viewer, entries: list[Entry], round: Round, number: int, reason: str) -> None:
    team = entries[0].team
    closes = team_deadline(team, round)
    if closes and organizer.now > closes:
        raise Refusal(
            f"The {round.name} round closed for this team on {format_time(closes)}, so it could not use an attempt. "
            "Grant an extension first, or upload the run for the team."
        )
    limited = [entry for entry in entries if _has_limit(entry, round)]
    if not limited:
        raise Refusal(
            f"The team has no {round.name} round there, or no limit in it, so an attempt would give it nothing."
        )
    for entry in limited:
        quotas.add_extra_attempts(registration.lock(entry), round.slug, number)

    def message() -> str:
        return ngettext(
            "%(team)s gets %(number)s extra %(round)s attempt for %(entries)s. Reason: %(reason)s",
            "%(team)s gets %(number)s extra %(round)s attempts for %(entries)s. Reason: %(reason)s",
            number,
        )

    _log_and_tell(
        organizer, team, deferred(lambda: message() % _attempt_details(limited, round, number, reason))
    )


@transaction.atomic
def take_back_attempts(
    organizer: Viewer, entries: list[Entry], round: Round, number: int, reason: str
) -> None:
    """Only granted attempts that are still unused."""
    for entry in map(registration.lock, entries):
        unused = quotas.allowance(entry, round, organizer.now).extra
        if unused < number:
            raise Refusal(f"{entry.title} has {count(unused, f'unused extra {round.name} attempt')}.")
        quotas.add_extra_attempts(entry, round.slug, -number)

    def message() -> str:
        return ngettext(
            "%(team)s loses %(number)s extra %(round)s attempt for %(entries)s. Reason: %(reason)s",
            "%(team)s loses %(number)s extra %(round)s attempts for %(entries)s. Reason: %(reason)s",
            number,
        )

    text = deferred(lambda: message() % _attempt_details(entries, round, number, reason))
    _log_and_tell(organizer, entries[0].team, text)


def unverified_sign_ups(bakeoff: Bakeoff) -> QuerySet[EmailAddress]:
    return _never_verified().filter(user__in=bakeoff.sign_ups.values("user")).order_by("pk")


@transaction.atomic
def activate(organizer: Viewer, email: str) -> None:
    """Take an address as verified. Its owner still needs the password that they chose."""
    address = _never_verified().filter(email=email.lower()).first()
    if address is None or not address.set_verified():
        raise Refusal("No account with that address is waiting for its mail.")
    text = f"Activated the account {address.email}."
    audit_log.record(organizer, text, person=address.user, admission=Admission.ACTIVATION)


@transaction.atomic
def resend_mail(organizer: Viewer) -> None:
    number = outbox.try_again(outbox.failed(organizer.bakeoff))
    audit_log.record(organizer, f"Had {count(number, 'failed mail')} tried again.")


def _set_extension(organizer: Viewer, team: Team, round: Round, until: datetime | None, reason: str) -> None:
    team.extensions = Team.objects.select_for_update(no_key=True).get(pk=team.pk).extensions
    team.extensions.pop(round.slug, None)
    if until:
        team.extensions[round.slug] = until.astimezone(UTC).isoformat()
    team.save(update_fields=["extensions"])
    deadline = team_deadline(team, round) or schedule.END_OF_TIME

    def text() -> str:
        details = {"team": team, "round": round.name, "time": format_time(deadline), "reason": reason}
        return gettext("The %(round)s deadline of %(team)s is now %(time)s. Reason: %(reason)s") % details

    _log_and_tell(organizer, team, deferred(text))


def _exclusion_text(team: Team, note: str) -> str:
    if not note:
        return gettext("%(team)s is in the official ranking again.") % {"team": team}
    return gettext(
        "%(team)s is left out of the official ranking. Its runs stay listed, with this public note: %(note)s"
    ) % {"team": team, "note": note}


def _has_limit(entry: Entry, round: Round) -> bool:
    has_round = round in entry.corpus.rounds
    return has_round and quotas.quota(entry.corpus, entry.track, round) != quotas.Quota()


def _attempt_details(entries: list[Entry], round: Round, number: int, reason: str) -> dict[str, object]:
    return {
        "team": entries[0].team,
        "number": f"{number:,}",
        "round": round.name,
        "entries": "; ".join(entry.title for entry in entries),
        "reason": reason,
    }


def _never_verified() -> QuerySet[EmailAddress]:
    addresses: QuerySet[EmailAddress] = EmailAddress.objects.filter(verified=False, primary=True)
    return addresses


def _set_approval(team: Team, approval: Approval, reason: str = "") -> bool:
    """Returns whether it changed."""
    team.approval = approval
    team.decline_reason = reason
    if_different = Team.objects.filter(pk=team.pk).exclude(approval=approval)
    return bool(if_different.update(approval=approval, decline_reason=reason))


def _log_and_tell(organizer: Viewer, team: Team, text: str) -> None:
    audit_log.record(organizer, in_language(ENGLISH, text), team=team)
    notifications.to_team(team, deferred(lambda: gettext("A change for your team")), "grant", text=text)
