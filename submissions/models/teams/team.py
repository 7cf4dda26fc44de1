import secrets
from datetime import datetime

from django.conf import settings
from django.db import models
from django.utils.translation import gettext
from django_countries.fields import CountryField


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Approval(models.TextChoices):
    PENDING = "pending", "Awaiting approval"
    APPROVED = "approved"
    DECLINED = "declined"


class Team(models.Model):
    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="teams")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=80)
    name_key = models.TextField()  # The name without differences of case, width or spacing.
    affiliation = models.CharField(max_length=200, blank=True)
    country = CountryField(blank=True)
    description = models.TextField(blank=True)  # Of its system.
    paper_url = models.URLField(max_length=500, blank=True)
    invitation = models.CharField(max_length=64, default=new_token)
    approval = models.CharField(max_length=20, choices=Approval, default=Approval.APPROVED)
    decline_reason = models.TextField(blank=True)
    # Public. With one, the team is left out of the official ranking.
    exclusion_note = models.TextField(blank=True)
    extensions = models.JSONField(default=dict)  # By round: its own deadline, in ISO 8601.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["bakeoff", "name_key"], name="team_name"),
            models.UniqueConstraint(fields=["bakeoff", "number"], name="team_number"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def site_name(self) -> str:
        return f"Site {self.number}"

    @property
    def is_approved(self) -> bool:
        return self.approval == Approval.APPROVED

    @property
    def shown_exclusion(self) -> str:
        message = gettext("The organizers have left this team out of the official ranking: %(note)s")
        return message % {"note": self.exclusion_note}

    def extended_to(self, round: str) -> datetime | None:
        return datetime.fromisoformat(self.extensions[round]) if round in self.extensions else None


class Membership(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    # A copy of the team's bakeoff, so that a constraint can allow a person one team in each.
    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="+")
    is_contact = models.BooleanField(default=False)

    class Meta:
        ordering = ["-is_contact", "id"]
        constraints = [
            models.UniqueConstraint(fields=["bakeoff", "user"], name="one_team_a_bakeoff"),
            models.UniqueConstraint(fields=["team"], condition=models.Q(is_contact=True), name="one_contact"),
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"
