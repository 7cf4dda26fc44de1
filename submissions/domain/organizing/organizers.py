"""Who may create a bakeoff, and who organizes one."""

from datetime import timedelta

from django.contrib.auth.models import AnonymousUser, Permission, User
from django.db import transaction

from scoring import Refusal
from submissions.domain.mail import notifications
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import OrganizerInvitation

INVITATION_LIFETIME = timedelta(days=7)


def may_create(user: User | AnonymousUser) -> bool:
    return user.has_perm("submissions.add_bakeoff")


def creation_permission() -> Permission:
    return Permission.objects.get_by_natural_key("add_bakeoff", "submissions", "bakeoff")


def may_send_data(user: User | AnonymousUser) -> bool:
    """Corpora are larger than runs, so these people have a higher limit on uploads."""
    return user.is_authenticated and (may_create(user) or user.organized_bakeoffs.exists())


@transaction.atomic
def invite(organizer: Viewer, email: str) -> OrganizerInvitation:
    """The person must follow a link, since anyone may have signed up under an unverified address."""
    bakeoff = organizer.bakeoff
    email = email.lower()
    if bakeoff.organizers.filter(email=email).exists():
        raise Refusal(f"{email} is an organizer already.")
    bakeoff.invitations.filter(email=email).delete()
    invitation = bakeoff.invitations.create(email=email, expires_at=organizer.now + INVITATION_LIFETIME)
    audit_log.record(organizer, f"Invited {email} to be an organizer.")
    notifications.organizer_invitation(invitation, organizer.account)
    return invitation


@transaction.atomic
def accept(invited: Viewer, invitation: OrganizerInvitation) -> None:
    if invited.account.email.lower() != invitation.email:
        raise Refusal(f"This invitation is for {invitation.email}. Sign in or sign up with that address.")
    deleted, _ = invitation.delete()
    if deleted:
        invited.bakeoff.organizers.add(invited.account)
        audit_log.record(invited, "Became an organizer.")


@transaction.atomic
def cancel(organizer: Viewer, invitation: OrganizerInvitation) -> None:
    invitation.delete()
    audit_log.record(organizer, f"Cancelled the invitation of {invitation.email}.")


@transaction.atomic
def remove(organizer: Viewer, user: User) -> None:
    organizer.bakeoff.organizers.remove(user)
    if not (organizer.bakeoff.organizers.exists() or organizer.user.is_superuser):
        raise Refusal("A bakeoff needs an organizer. Invite another before you go.")
    audit_log.record(organizer, f"Removed the organizer {user.email}.")
