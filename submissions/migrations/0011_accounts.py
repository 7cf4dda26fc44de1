"""Mends what 0.1.0 left behind: accounts with no address, and invitations from people who have gone."""

from typing import Any

from django.db import migrations
from django.utils import timezone


def restore_addresses(apps: Any, schema_editor: Any) -> None:
    """A change of address without mail dropped the old one, and left the new one waiting for ever."""
    users = apps.get_model("auth", "User").objects
    addresses = apps.get_model("account", "EmailAddress").objects
    emptied = list(users.filter(email="").values_list("pk", flat=True))
    # Of two people who asked for one address, the first gets it.
    for asked_for in addresses.filter(user__in=emptied).order_by("pk"):
        if not users.filter(email__iexact=asked_for.email).exists():
            users.filter(pk=asked_for.user_id, email="").update(email=asked_for.email)
    for user in users.filter(pk__in=emptied):
        user.email = user.email or f"account-{user.pk}@address.invalid"
        user.save(update_fields=["email"])
        addresses.filter(user=user).exclude(email=user.email).delete()
        addresses.update_or_create(user=user, email=user.email, defaults={"primary": True})
    _name_actors(apps, users.filter(pk__in=emptied))


def _name_actors(apps: Any, mended: Any) -> None:
    """The log has no name for what these people did meanwhile. It gets one where only one of them could have acted."""
    for entry in apps.get_model("submissions", "LogEntry").objects.filter(actor=""):
        organizers = entry.bakeoff.organizers.all()
        candidates = mended.filter(pk__in=organizers) | mended.filter(is_superuser=True)
        if entry.team_id:
            candidates |= mended.filter(pk__in=entry.team.memberships.values("user"))
        if len(candidates) == 1:
            entry.actor = candidates[0].email
            entry.save(update_fields=["actor"])


def cancel_orphaned_invitations(apps: Any, schema_editor: Any) -> None:
    """Only the log says who sent an invitation, and whether an organizer has gone since."""
    now = timezone.now()
    invitations = apps.get_model("submissions", "OrganizerInvitation").objects
    for invitation in invitations.filter(invited_by=None, expires_at__gt=now):
        log = invitation.bakeoff.log
        sent = log.filter(text=f"Invited {invitation.email} to be an organizer.").order_by("pk").last()
        if sent is None:
            continue
        later_removals = log.filter(pk__gt=sent.pk, text__startswith="Removed the organizer ")
        if sent.actor.startswith("deleted account ") or later_removals.exists():
            invitation.delete()
            text = f"Cancelled the invitation of {invitation.email}, which may have come from a former organizer."
            log.create(at=now, actor="the server's operator", text=text)


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0010_rulings"),
        ("account", "0009_emailaddress_unique_primary_email"),
    ]

    operations = [
        migrations.RunPython(restore_addresses, migrations.RunPython.noop),
        migrations.RunPython(cancel_orphaned_invitations, migrations.RunPython.noop),
    ]
