from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import pgettext_lazy

from submissions.models.background.work import State, Work
from submissions.models.datasets.edition import Split
from submissions.models.runs import run_id
from submissions.models.stored_file import StoredFile


class Round(models.TextChoices):
    PRACTICE = "practice", pgettext_lazy("round", "Practice")
    EVALUATION = "evaluation", pgettext_lazy("round", "Evaluation")
    POST = "post", pgettext_lazy("round", "Post")

    @property
    def data_split(self) -> Split:
        return Split.DEVELOPMENT if self == Round.PRACTICE else Split.TEST

    @classmethod
    def on(cls, split: str) -> list[Self]:
        return [round for round in cls if round.data_split == split]


def round_name(round: str) -> str:
    """The round's name in lower case, for use within a sentence."""
    return Round(round).label.lower()


class RunQuerySet(models.QuerySet["Run"]):
    def counted(self) -> Self:
        """A failure is our fault, so a failed run uses no quota and supersedes nothing."""
        return self.exclude(state=State.FAILED)

    def unfinished(self) -> Self:
        return self.filter(state__in=[State.WAITING, State.RUNNING])

    def live(self) -> Self:
        """Runs that are not failed, withdrawn or superseded by a later one with the same id."""
        same = {field: models.OuterRef(field) for field in ("entry", "round", "label")}
        later = Run.objects.counted().filter(pk__gt=models.OuterRef("pk"), **same)
        return self.counted().filter(~models.Exists(later), withdrawn_at=None)


class Run(StoredFile, Work):
    """One uploaded file. The file and its receipt time never change."""

    entry = models.ForeignKey("Entry", models.PROTECT, related_name="runs")
    round = models.CharField(max_length=20, choices=Round)
    label = models.CharField(max_length=run_id.LONGEST)  # The run's id as users see it: a, b, …
    received_at = models.DateTimeField()
    uploaded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    declaration = models.TextField(blank=True)  # The external resources that it used.
    is_automatic = models.BooleanField(default=False)  # As its team has affirmed.
    is_extra = models.BooleanField(default=False)  # It used a granted attempt, and none of the quota.
    notices = models.JSONField(default=list)  # Warnings from the check against the input.
    withdrawn_at = models.DateTimeField(null=True)
    is_disqualified = models.BooleanField(default=False)
    is_track_fixed = models.BooleanField(default=False)  # Organizers have moved it, so its team cannot.
    turn_at = models.DateTimeField(null=True)  # Its place in the queue, or None if it came in bulk.
    scoring_seconds = models.FloatField(null=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["entry", "round", "label"])]

    def __str__(self) -> str:
        return f"{self.round} run {self.label} of {self.entry}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.entry.corpus.bakeoff.slug, self.pk])
