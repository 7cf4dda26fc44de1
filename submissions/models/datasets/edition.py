from collections.abc import Mapping
from functools import cached_property

from django.db import models
from django.utils.translation import pgettext_lazy

from scoring.tasks import find_task
from scoring.tasks.base import Metric, Statistics, ranking_metric
from scoring.tasks.parts.counting import without_false_words
from submissions.models.datasets.columns_field import ColumnsField, SharedColumns
from submissions.models.stored_file import StoredFile


class Split(models.TextChoices):
    DEVELOPMENT = "development", pgettext_lazy("split", "Development")
    TEST = "test", pgettext_lazy("split", "Test")


def split_name(split: str) -> str:
    """The split's name in lower case, for use within a sentence."""
    return Split(split).label.lower()


class Part(models.TextChoices):
    LIVE = "live"
    FINAL = "final"


class Role(models.TextChoices):
    TRUTH = "truth"
    TRAINING = "training"
    DOCUMENTS = "documents"
    SOURCE = "source"  # An input that the organizers provide, as they provided it.
    RATINGS = "ratings"  # As `scoring.ratings.stored` writes them. Nobody can download them.
    INPUT = "input"
    SAMPLE = "sample"
    KEYS = "keys"  # JSON from the truth's ids to those of the input, where they differ.
    SCORER = "scorer"  # An organizer's own: a Python file or a zip.
    REQUIREMENTS = "requirements"  # The packages of that scorer, if they are given beside it.
    TRIAL = "trial"  # The run on which that scorer is tried.
    CHOICE = "choice"  # A part's only file: which rows are live. It is as secret as the seed.


IN_FORCE = models.Q(is_current=True) | models.Q(whole__is_current=True)
# A condition on scores. Each run has one such.
IS_FINAL_SCORE = models.Q(edition__is_current=True) | models.Q(
    edition__whole__is_current=True, edition__part=Part.FINAL
)


def final_under(whole: "Edition", path: str = "edition") -> models.Q:
    """A condition for the final scores under one edition: its own, or its final part's. The path leads to it."""
    return models.Q(**{path: whole}) | models.Q(**{f"{path}__whole": whole, f"{path}__part": Part.FINAL})


def of_other_versions() -> models.Q:
    """A condition on editions, as `Edition.is_outdated` is of one."""
    tasks = (
        Edition.objects.filter(is_current=True).order_by().values_list("corpus__task", flat=True).distinct()
    )
    condition = models.Q(pk__in=[])
    for task in tasks:
        condition |= models.Q(corpus__task=task) & ~models.Q(scorer_version=find_task(task).version)
    return condition


class Edition(models.Model):
    """A corpus's files, options and scorer version, frozen. Only scores of one edition are ranked together."""

    corpus = models.ForeignKey("Corpus", models.CASCADE, related_name="editions")
    split = models.CharField(max_length=20, choices=Split)
    is_current = models.BooleanField(default=False)
    fingerprint = models.CharField(max_length=64)  # A hash of the files, options and scorer version.
    created_at = models.DateTimeField(auto_now_add=True)
    replaced_at = models.DateTimeField(null=True)  # When a correction last took it out of force.

    # The two sides of a live share are editions too, with scores of their own. They are in force while
    # their whole is current.
    whole = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    part = models.CharField(max_length=20, choices=Part, blank=True)
    share = models.JSONField(null=True)  # The live share's `fraction`, and whether it goes `by_position`.

    language = models.CharField(max_length=35, blank=True)
    encoding = models.CharField(max_length=35, blank=True)
    options = models.JSONField(default=dict)
    scorer_version = models.PositiveIntegerField()
    # A later version that could not take it over. Its runs then wait until the organizers correct the data.
    refused_by_version = models.PositiveIntegerField(null=True)
    pins = models.TextField(blank=True)  # The version of each package that an organizer's own scorer gets.

    # These derive from the truth, and are as secret as the scores.
    signature = models.TextField()
    columns = ColumnsField()
    unit = models.CharField(max_length=20)
    units = models.PositiveIntegerField()
    effective_units = models.FloatField()
    statistics = models.JSONField(default=list)  # Pairs of key and value, in order.
    warnings = models.JSONField(default=list)  # For organizers only.
    leaks = models.JSONField(default=list)  # What teams' files give away of the truth. For organizers only.
    reading = models.JSONField(null=True)  # How the truth was read, as a `scoring.reading.Reading`.
    trial = models.JSONField(default=dict)  # What the trial of an organizer's own scorer showed.

    # These two derive from the truth too, but teams may know them.
    answer_set = models.JSONField(null=True)  # Of this split's files. Null where answers are open.
    is_rekeyed = models.BooleanField(default=False)  # Whether the input has other ids than the truth.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "split", "fingerprint"], name="edition_content"),
            models.UniqueConstraint(
                fields=["corpus", "split"], condition=models.Q(is_current=True), name="one_current_edition"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.corpus} ({self.split})"

    @property
    def metrics(self) -> list[Metric]:
        if isinstance(self.columns, SharedColumns):
            return list(self.columns.metrics)
        return [Metric(**column) for column in self.columns]

    @property
    def measures(self) -> list[Metric]:
        """The metrics that come from the organizers' ratings."""
        return [Metric(**column) for column in self.columns if column.get("is_rating")]

    @cached_property
    def ranking(self) -> Metric:
        return ranking_metric(self.metrics, self.options.get("rank_by") or self.corpus.task_class.ranking)

    @property
    def shown_statistics(self) -> Statistics:
        return without_false_words(dict(self.statistics), self.language)

    @property
    def is_outdated(self) -> bool:
        """Whether another version of the scorer made it, so that this one cannot work with it."""
        return self.scorer_version != self.corpus.task_class.version

    @property
    def awaits_upgrade(self) -> bool:
        """Whether a successor is on its way, by a later version of the scorer."""
        version = self.corpus.task_class.version
        return self.scorer_version < version and (self.whole or self).refused_by_version != version

    @property
    def margins(self) -> Mapping[str, str]:
        return self.corpus.task_class.margins_for(self.ranking.key)

    @property
    def is_live(self) -> bool:
        return self.part == Part.LIVE

    def find_part(self, part: Part) -> "Edition | None":
        """It is looked for in Python, so that prefetched editions need no query."""
        editions = self.corpus.editions.all()
        return next((found for found in editions if (found.whole_id, found.part) == (self.pk, part)), None)

    def file(self, role: str) -> "EditionFile | None":
        return next((file for file in self.files.all() if file.role == role), None)


class EditionFile(StoredFile):
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="files")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.file_name


class Copy(StoredFile):
    """An edition's file as teams get it: in UTF-8, or in the local encoding."""

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="copies")
    role = models.CharField(max_length=20, choices=Role)
    # A translation or a summary can have several references, and this says which one the file is.
    number = models.PositiveSmallIntegerField(default=1)
    is_local = models.BooleanField(default=False)

    class Meta:
        ordering = ["number", "is_local"]

    def __str__(self) -> str:
        return self.file_name


class Exposure(models.Model):
    """Which files hold an edition's truth. It is kept so that no file is searched twice."""

    edition = models.OneToOneField(Edition, models.CASCADE, related_name="+")
    # By the SHA-256 of each file that was searched: its share of the answers, or 0 if that is not over half.
    shares = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"exposure of {self.edition}"
