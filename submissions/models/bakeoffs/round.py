"""A time in which teams send runs, with the rules for those runs and their table."""

from datetime import datetime
from typing import TYPE_CHECKING

from django.db import models
from django.utils.translation import pgettext

from submissions.models.datasets.edition import Edition, Part, Split

if TYPE_CHECKING:
    from submissions.models.datasets.corpus import Corpus

LONGEST_SLUG = 20

# A round's moment is a time in ISO 8601, one of these two words, or a date of the schedule, which it then follows.
AT_ONCE = "at_once"
NEVER = "never"
SCHEDULE_DATES = ("training_release", "test_release", "deadline", "scores_release", "results_public")
MOMENTS = ("opens", "closes", "scores", "table")

# The titles that the shapes give. The catalogues translate them, and a sentence has them in lower case.
USUAL_TITLES = {
    "Practice": lambda: pgettext("round", "Practice"),
    "Evaluation": lambda: pgettext("round", "Evaluation"),
    "Post": lambda: pgettext("round", "Post"),
    "Development": lambda: pgettext("round", "Development"),
    "Test": lambda: pgettext("round", "Test"),
    "Benchmark": lambda: pgettext("round", "Benchmark"),
}


class Counts(models.TextChoices):
    PRIMARY = "primary", "The one that it chooses, or else its latest"
    BEST = "best", "Its best"
    LATEST = "latest", "Its latest"


class Round(models.Model):
    """Runs, uploads and quotas name their round by its slug, which therefore never changes."""

    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="round_rows")
    slug = models.SlugField(max_length=LONGEST_SLUG, db_index=False)
    title = models.CharField(max_length=60)
    corpora = models.JSONField(default=list)  # Each as TASK/SLUG. With none, it has all.
    data = models.CharField(max_length=20, choices=Split, default=Split.TEST)
    is_official = models.BooleanField(default=False)  # Its tables are the bakeoff's results.

    opens = models.CharField(max_length=40)
    closes = models.CharField(max_length=40, default=NEVER)
    scores = models.CharField(max_length=40, default=AT_ONCE)  # When a team sees its own.
    table = models.CharField(max_length=40, default=AT_ONCE)  # When everyone sees the table.
    zones = models.JSONField(default=dict)  # The time zone in which each of these was set.

    counts = models.CharField(max_length=20, choices=Counts, default=Counts.PRIMARY)
    daily = models.PositiveIntegerField(null=True)
    total = models.PositiveIntegerField(null=True)
    # This share of the test units gives a live table, and the others give the final one.
    live_share = models.FloatField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["bakeoff", "slug"], name="round_address")]

    def __str__(self) -> str:
        return self.slug

    @property
    def label(self) -> str:
        translate = USUAL_TITLES.get(self.title)
        return translate() if translate else self.title

    @property
    def name(self) -> str:
        """For use within a sentence."""
        return self.label.lower() if self.title in USUAL_TITLES else self.title

    @property
    def opens_at(self) -> datetime:
        moment = self.time_of("opens")
        assert moment
        return moment

    @property
    def closes_at(self) -> datetime | None:
        return self.time_of("closes")

    @property
    def scores_at(self) -> datetime:
        return self.time_of("scores") or self.opens_at

    @property
    def table_at(self) -> datetime | None:
        return self.time_of("table")

    @property
    def holds_scores(self) -> bool:
        return self.scores != AT_ONCE

    @property
    def lets_choose(self) -> bool:
        """Whether a team can name the run that counts. The best on a live share need not be the best on the rest."""
        hides_final_scores = self.live_share is not None and self.holds_scores
        return self.counts == Counts.PRIMARY or (self.counts == Counts.BEST and hides_final_scores)

    def time_of(self, moment: str) -> datetime | None:
        """None means never."""
        value: str = getattr(self, moment)
        if value == NEVER:
            return None
        if value == AT_ONCE:
            return self.opens_at
        if value in SCHEDULE_DATES:
            followed: datetime = getattr(self.bakeoff, value)
            return followed
        return datetime.fromisoformat(value)

    def zone_of(self, moment: str) -> str:
        value = getattr(self, moment)
        zone = self.bakeoff.zones.get(value) if value in SCHEDULE_DATES else self.zones.get(moment)
        return str(zone or "UTC")

    def covers(self, corpus: "Corpus") -> bool:
        return not self.corpora or str(corpus) in self.corpora

    def shares_truth_with(self, other: "Round") -> bool:
        has_all = not self.corpora or not other.corpora
        return self.data == other.data and (has_all or not set(self.corpora).isdisjoint(other.corpora))

    def final_edition(self, whole: Edition) -> Edition | None:
        """What the round's final scores are taken on."""
        return whole.find_part(Part.FINAL) if self.live_share else whole

    def live_edition(self, whole: Edition) -> Edition | None:
        return whole.find_part(Part.LIVE) if self.live_share else None
