from django.conf import settings
from django.db import models
from django.urls import reverse


class Bakeoff(models.Model):
    """One shared task, with its schedule, rules and organizers."""

    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)  # Markdown, as the rules are.
    rules = models.TextField(blank=True)
    tracks = models.JSONField()
    quotas = models.JSONField(default=dict)  # By round, where they differ from the defaults.
    organizers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="organized_bakeoffs")
    is_published = models.BooleanField(default=False)
    approve_by_hand = models.BooleanField(default=False)
    anonymous = models.BooleanField(default=False)  # Teams are shown as site numbers.
    anonymous_until = models.DateTimeField(null=True)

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
        return reverse("bakeoff", args=[self.slug])
