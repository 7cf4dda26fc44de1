from django.db import models
from django.urls import reverse


class Entry(models.Model):
    """A team's registration for a corpus and a track."""

    team = models.ForeignKey("Team", models.CASCADE, related_name="entries")
    corpus = models.ForeignKey("Corpus", models.CASCADE, related_name="entries")
    track = models.SlugField(db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)
    licence_accepted_at = models.DateTimeField(null=True)
    primary_label = models.CharField(max_length=8, blank=True)  # Blank: the latest evaluation run is primary.

    class Meta:
        ordering = ["corpus_id", "track"]
        constraints = [models.UniqueConstraint(fields=["team", "corpus", "track"], name="one_entry")]

    def __str__(self) -> str:
        return f"{self.team} in {self.corpus}, {self.track} track"

    def get_absolute_url(self) -> str:
        return reverse(
            "entry", args=[self.corpus.bakeoff.slug, self.corpus.task, self.corpus.slug, self.track]
        )
