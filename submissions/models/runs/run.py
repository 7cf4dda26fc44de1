from collections.abc import Sequence
from functools import cache
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models.lookups import Exact
from django.urls import reverse

from submissions.models.background.work import State, Work
from submissions.models.bakeoffs.round import LONGEST_SLUG, Round
from submissions.models.datasets.edition import Edition, Split, of_other_versions
from submissions.models.runs import run_id
from submissions.models.runs.score import Score
from submissions.models.stored_file import StoredFile


class Failure(models.TextChoices):
    """Why an organizer's own scorer gave a run no score."""

    REFUSED = "refused"  # By its check, which the upload could not wait for.
    CRASHED = "crashed"  # Against the truth. That says something of the truth, so it uses an attempt.
    EXCUSED = "excused"  # It crashed, and the organizers have given the attempt back.


CRASHES = (Failure.CRASHED, Failure.EXCUSED)


def in_round_with(**fields: object) -> models.Exists:
    """A condition on runs."""
    its_round = {"bakeoff": models.OuterRef("entry__team__bakeoff"), "slug": models.OuterRef("round")}
    return models.Exists(Round.objects.filter(**its_round, **fields))


@cache
def _is_superseded() -> models.Exists:
    """A condition on runs. Building it takes longer than a small table's query."""
    received_at = models.OuterRef("received_at")
    came_later = models.Q(received_at__gt=received_at)
    came_later |= models.Q(received_at=received_at, pk__gt=models.OuterRef("pk"))
    same_id = {field: models.OuterRef(field) for field in ("entry", "round", "label")}
    # This condition is inside the subquery, since an OR around it would keep PostgreSQL from using a join.
    can_be_superseded: Exact[bool] = Exact(models.Value(False), models.OuterRef("is_disqualified"))
    return models.Exists(Run.objects.counted().filter(came_later, can_be_superseded, **same_id))


class RunQuerySet(models.QuerySet["Run"]):
    def counted(self) -> Self:
        """The runs that can be in a table and supersede earlier ones. `Run.is_counted` says the same of one."""
        return self.filter(~models.Q(state=State.FAILED) | models.Q(is_disqualified=True), is_void=False)

    def using_attempts(self) -> Self:
        """`Run.uses_attempt` says the same of one."""
        return self.counted() | self.filter(failure=Failure.CRASHED, is_void=False)

    def unfinished(self) -> Self:
        return self.filter(state__in=[State.WAITING, State.RUNNING])

    def scorable(self) -> Self:
        """The unfinished runs, less those that wait for an upgrade, or for a correction of data that it refused."""
        runs = self.unfinished()
        outdated = Edition.objects.filter(of_other_versions(), is_current=True)
        for split in Split:
            corpora = outdated.filter(split=split).values("corpus")
            runs = runs.exclude(in_round_with(data=split), entry__corpus__in=corpora)
        return runs

    def official(self) -> Self:
        return self.filter(in_round_with(is_official=True))

    def on(self, split: str) -> Self:
        """Those of the rounds that use the development data, or the test data."""
        return self.filter(in_round_with(data=split))

    def scored_under(self, wholes: Sequence[Edition]) -> Self:
        """Those with a score under one of these editions, or under its parts."""
        under = models.Q(edition__in=wholes) | models.Q(edition__whole__in=wholes)
        return self.filter(pk__in=Score.objects.filter(under).values("run"))

    def live(self) -> Self:
        """The counted runs that are neither withdrawn, nor superseded by one with the same id that came later.

        A disqualified run is always live, so that nothing takes it and its notes out of the table.
        """
        stays = models.Q(withdrawn_at=None) | models.Q(is_disqualified=True)
        return self.counted().filter(stays, ~_is_superseded())


class Run(StoredFile, Work):
    """One uploaded file. The file and its receipt time never change."""

    entry = models.ForeignKey("Entry", models.PROTECT, related_name="runs")
    round = models.CharField(max_length=LONGEST_SLUG)
    label = models.CharField(max_length=run_id.LONGEST)  # The run's id as users see it: a, b, …
    received_at = models.DateTimeField()
    uploaded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    declaration = models.TextField(blank=True)  # The external resources that it used.
    is_automatic = models.BooleanField(default=False)  # As its team has affirmed.
    is_extra = models.BooleanField(default=False)  # It used a granted attempt, and none of the quota.
    notices = models.JSONField(default=list)  # Warnings from the check against the input.
    withdrawn_at = models.DateTimeField(null=True)
    is_disqualified = models.BooleanField(default=False)
    is_by_organizers = models.BooleanField(default=False)  # They uploaded it, or a manifest listed it.
    is_void = models.BooleanField(default=False)  # The organizers have taken their upload back.
    is_misfit = models.BooleanField(default=False)  # It failed because it does not fit corrected data.
    failure = models.CharField(max_length=20, choices=Failure, blank=True)
    is_track_fixed = models.BooleanField(default=False)  # Organizers have moved it, so its team cannot.
    # Where its team had it, while the organizers have it in another track. Moving it back restores this.
    home_track = models.SlugField(blank=True, db_index=False)
    home_label = models.CharField(max_length=run_id.LONGEST, blank=True)
    turn_at = models.DateTimeField(null=True)  # Its place in the queue, or None if it came in bulk.
    scoring_seconds = models.FloatField(null=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["entry", "round", "label"])]

    def __str__(self) -> str:
        return f"{self.round} run {self.label} of {self.entry}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.entry.corpus.bakeoff.slug, self.pk])

    @property
    def in_round(self) -> Round:
        return self.entry.corpus.bakeoff.round(self.round)

    def is_live_now(self) -> bool:
        """It asks the database, since a later run may have superseded this one."""
        return Run.objects.live().filter(pk=self.pk).exists()

    @property
    def awaits_upgrade(self) -> bool:
        edition = self.entry.corpus.edition(self.in_round.data)
        return bool(edition and edition.awaits_upgrade)

    @property
    def is_counted(self) -> bool:
        """A run that failed does not count. But a failure does not lift a disqualification."""
        return not self.is_void and (self.is_disqualified or not self.has_failed)

    @property
    def uses_attempt(self) -> bool:
        """Every failure is free, except a crash against the truth."""
        return self.is_counted or (self.failure == Failure.CRASHED and not self.is_void)

    @property
    def has_crashed(self) -> bool:
        return self.failure in CRASHES
