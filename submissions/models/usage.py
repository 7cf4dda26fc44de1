"""What teams have fetched and checked."""

from django.db import models


class Fetch(models.Model):
    """A file that a team has downloaded, so that the team can be told when the file changes."""

    team = models.ForeignKey("Team", models.CASCADE, related_name="fetches")
    corpus = models.ForeignKey("Corpus", models.CASCADE, related_name="fetches")
    key = models.CharField(max_length=50)
    sha256 = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "corpus", "key"], name="latest_fetch")]

    def __str__(self) -> str:
        return self.key


class FreeCheck(models.Model):
    """Kept for an hour, for the rate limit."""

    team = models.ForeignKey("Team", models.CASCADE, related_name="free_checks")
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"check by {self.team}"
