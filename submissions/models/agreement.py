from django.db import models


class Agreement(models.Model):
    """What a team has accepted and declared about a corpus, in whichever tracks."""

    team = models.ForeignKey("Team", models.CASCADE, related_name="agreements")
    corpus = models.ForeignKey("Corpus", models.CASCADE, related_name="agreements")
    licence = models.TextField(blank=True)  # As accepted, so that a changed licence needs accepting again.
    accepted_at = models.DateTimeField(null=True)
    earlier_use = models.TextField(blank=True)  # Any text bars the team from the official table.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "corpus"], name="one_agreement")]

    def __str__(self) -> str:
        return f"{self.team} on {self.corpus}"
