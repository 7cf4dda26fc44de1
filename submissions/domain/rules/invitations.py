"""An organizer's invitation lasts only while its sender is an organizer."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff


@transaction.atomic
def cancel_from(actor: Viewer, sender: User) -> None:
    """An invitation with no recorded sender may be theirs, so it goes too."""
    still_valid = actor.bakeoff.invitations.filter(expires_at__gt=actor.now)
    for invitation in still_valid.filter(Q(invited_by=sender) | Q(invited_by=None)).order_by("pk"):
        origin = "came" if invitation.invited_by_id else "may have come"
        invitation.delete()
        text = f"Cancelled the invitation of {invitation.email}, which {origin} from {sender.email}."
        audit_log.record(actor, text)


def cancel_everywhere_from(user: User, now: datetime) -> None:
    """For someone who leaves the site. An administrator may have invited people to any bakeoff."""
    bakeoffs = Bakeoff.objects.all()
    if not user.is_superuser:
        bakeoffs = bakeoffs.filter(Q(organizers=user) | Q(invitations__invited_by=user)).distinct()
    for bakeoff in bakeoffs:
        cancel_from(Viewer(bakeoff, user, now), user)
