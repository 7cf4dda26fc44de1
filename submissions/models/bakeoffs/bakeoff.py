import secrets
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models

if TYPE_CHECKING:
    from submissions.models.bakeoffs.round import Round


def new_seed() -> str:
    return secrets.token_hex(16)


class Bakeoff(models.Model):
    """One shared task, with its schedule, rules and organizers."""

    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)  # Markdown, as the rules are.
    rules = models.TextField(blank=True)
    tracks = models.JSONField()
    organizers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="organized_bakeoffs")
    is_published = models.BooleanField(default=False)
    approve_by_hand = models.BooleanField(default=False)
    anonymous = models.BooleanField(default=False)  # Teams are shown as site numbers.
    anonymous_until = models.DateTimeField(null=True)
    live_seed = models.CharField(max_length=64, default=new_seed)  # Secret: it chooses the live shares.
    is_seed_given = models.BooleanField(default=False)  # By a manifest. The site then never draws another.

    # The schedule. Rounds can follow its dates.
    registration_opens = models.DateTimeField()
    training_release = models.DateTimeField()
    test_release = models.DateTimeField()
    deadline = models.DateTimeField()
    scores_release = models.DateTimeField()
    results_public = models.DateTimeField()
    truth_release = models.DateTimeField(null=True)
    # The time zone in which each date was set. It is empty until an organizer sets the schedule.
    zones = models.JSONField(default=dict)

    # What manifests have set, by which a later load tells their changes from those made on the site.
    loaded_values = models.JSONField(null=True)

    class Meta:
        ordering = ["-deadline", "slug"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        """Reversing it would be slow for each row of a table, and would make an export import every view."""
        return f"/b/{self.slug}/"

    @property
    def rounds(self) -> list["Round"]:
        """In the order in which they open. They are fetched once for each instance."""
        fetched = getattr(self, "_prefetched_objects_cache", {}).get("round_rows")
        if fetched is None:  # Asking Django takes long even when it has them, and a page asks many times.
            models.prefetch_related_objects([self], "round_rows")
            fetched = self.round_rows.all()
        return sorted(fetched, key=lambda round: round.opens_at)

    @property
    def official_rounds(self) -> list["Round"]:
        return [round for round in self.rounds if round.is_official]

    def find_round(self, slug: str) -> "Round | None":
        return next((round for round in self.rounds if round.slug == slug), None)

    def round(self, slug: str) -> "Round":
        """For a slug that is stored, and so names a round."""
        found = self.find_round(slug)
        assert found, slug
        return found
