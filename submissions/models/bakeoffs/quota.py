from django.db import models

from submissions.models.bakeoffs.round import LONGEST_SLUG


class SpecialQuota(models.Model):
    """A round's quota for one corpus, one track or both, in place of the round's own."""

    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="special_quotas")
    corpus = models.ForeignKey("Corpus", models.CASCADE, null=True, related_name="+")
    track = models.SlugField(db_index=False, blank=True)
    round = models.CharField(max_length=LONGEST_SLUG)
    daily = models.PositiveIntegerField(null=True)
    total = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        track = f"{self.track} track" if self.track else "all tracks"
        corpus = self.corpus.full_title if self.corpus else "All corpora"
        return f"{corpus}, {track}, {self.round} round"
