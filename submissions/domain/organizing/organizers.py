"""Who may create a bakeoff, and who organizes one."""

from datetime import timedelta

from django.contrib.auth.models import AnonymousUser, Permission, User
from django.db import transaction

from scoring import Refusal
from submissions.domain.mail import notifications
from submissions.domain.rules import audit_log, invitations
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
    expires_at = organizer.now + INVITATION_LIFETIME
    invitation = bakeoff.invitations.create(email=email, expires_at=expires_at, invited_by=organizer.account)
    audit_log.record(organizer, f"Invited {email} to be an organizer.")
    notifications.organizer_invitation(invitation, organizer.account)
    return invitation


def accept(invited: Viewer, invitation: OrganizerInvitation) -> None:
    address = invited.account.email.lower()
    if not address or address != invitation.email:
        raise Refusal(f"This invitation is for {invitation.email}. Sign in or sign up with that address.")
    sender = invitation.invited_by
    if sender and not Viewer(invited.bakeoff, sender, invited.now).is_organizer:
        # No page takes an administrator's rights away, so the site learns of it only here.
        invitations.cancel_from(invited.as_public(), sender)
        raise Refusal("Whoever invited you is no longer an organizer. Ask one who is for a new invitation.")
    _use(invited, invitation)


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
    invitations.cancel_from(organizer, user)


@transaction.atomic
def _use(invited: Viewer, invitation: OrganizerInvitation) -> None:
    deleted, _ = invitation.delete()
    if deleted:
        invited.bakeoff.organizers.add(invited.account)
        audit_log.record(invited, "Became an organizer.")
    elif not invited.is_organizer:
        raise Refusal("This invitation has been cancelled. Ask an organizer for a new one.")
