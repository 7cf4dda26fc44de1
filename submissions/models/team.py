from django.conf import settings
from django.db import models


class Team(models.Model):
    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="teams")
    name = models.CharField(max_length=80)
    name_key = models.TextField()  # The name without differences of case, width or spacing.
    affiliation = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bakeoff", "name_key"], name="team_name")]

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    bakeoff = models.ForeignKey(
        "Bakeoff", models.CASCADE, related_name="+"
    )  # The team's, for the constraint.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bakeoff", "user"], name="one_team_a_bakeoff")]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"
