from django.db import models
from django.urls import reverse
from django.utils.translation import gettext, pgettext

CLOSED_TRACK = "closed"
OPEN_TRACK = "open"


def track_name(track: str) -> str:
    """A track that the organizers have named keeps its name in every language."""
    translated = {CLOSED_TRACK: pgettext("track", "closed"), OPEN_TRACK: pgettext("track", "open")}
    return translated.get(track, track)


class Entry(models.Model):
    """A team's registration for a corpus and a track."""

    team = models.ForeignKey("Team", models.CASCADE, related_name="entries")
    corpus = models.ForeignKey("Corpus", models.CASCADE, related_name="entries")
    track = models.SlugField(db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)
    has_left = models.BooleanField(default=False)  # The entry stays, with its runs and its used attempts.
    extra_attempts = models.JSONField(default=dict)  # By round, as granted by the organizers.
    primary_labels = models.JSONField(default=dict)  # By round: the id of the run that it has chosen.

    class Meta:
        ordering = ["corpus_id", "track"]
        constraints = [models.UniqueConstraint(fields=["team", "corpus", "track"], name="one_entry")]

    def __str__(self) -> str:
        return f"{self.team} in {self.corpus}, {self.track} track"

    def get_absolute_url(self) -> str:
        return reverse(
            "entry", args=[self.corpus.bakeoff.slug, self.corpus.task, self.corpus.slug, self.track]
        )

    @property
    def title(self) -> str:
        return gettext("%(corpus)s, %(track)s track") % {
            "corpus": self.corpus.full_title,
            "track": track_name(self.track),
        }

    @property
    def needs_declaration(self) -> bool:
        return self.track == OPEN_TRACK
