"""People who have been invited to a bakeoff, or have signed up for it."""

from django.conf import settings
from django.db import models

from submissions.models.teams.team import new_token


class OrganizerInvitation(models.Model):
    """A link that makes one person a co-organizer."""

    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="invitations")
    email = models.EmailField()
    token = models.CharField(max_length=64, default=new_token)
    expires_at = models.DateTimeField()
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return self.email


class SignUp(models.Model):
    """An account that was made from a bakeoff's pages. Its organizers see it until its address is verified."""

    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="sign_ups")
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.user.email
