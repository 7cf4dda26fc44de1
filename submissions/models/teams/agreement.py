from typing import Self

from django.db import models


class AgreementQuerySet(models.QuerySet["Agreement"]):
    def barring(self) -> Self:
        """A team that has declared earlier use of a corpus is left out of its official tables."""
        return self.exclude(earlier_use="")


class Agreement(models.Model):
    """What a team has accepted and declared about a corpus, in whichever tracks."""

    team = models.ForeignKey("Team", models.CASCADE, related_name="agreements")
    corpus = models.ForeignKey("Corpus", models.CASCADE, related_name="agreements")
    licence = models.TextField(blank=True)  # As accepted, so that a changed licence needs accepting again.
    accepted_at = models.DateTimeField(null=True)
    earlier_use = models.TextField(blank=True)  # How it has used the corpus before, in its own words.

    objects = AgreementQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "corpus"], name="one_agreement")]

    def __str__(self) -> str:
        return f"{self.team} on {self.corpus}"
