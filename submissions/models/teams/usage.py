"""What teams have fetched and sent."""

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


class Use(models.Model):
    """An upload or a free check, kept while it counts towards a rate limit."""

    class Kind(models.TextChoices):
        CHECK = "check"
        UPLOAD = "upload"

    team = models.ForeignKey("Team", models.CASCADE, related_name="uses")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.CHECK)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.kind} by {self.team}"
