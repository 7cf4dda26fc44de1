from typing import TYPE_CHECKING

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext

from scoring.tasks import AnyTask, find_task
from submissions.models.stored_file import StoredFile

if TYPE_CHECKING:
    from submissions.models.bakeoffs.round import Round
    from submissions.models.datasets.edition import Edition

USUAL_TIME_LIMIT = 60


class Corpus(models.Model):
    """The data of one task in one bakeoff."""

    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="corpora")
    task = models.SlugField(db_index=False)
    slug = models.SlugField(db_index=False)
    title = models.CharField(max_length=200)
    licence = models.TextField(blank=True)
    guidelines = models.TextField(blank=True)  # Markdown.
    data_link = models.URLField(max_length=500, blank=True)  # A third party hands out the data there.
    link_has_test = models.BooleanField(default=False)  # The link leads to the test data too.
    withhold_development = models.BooleanField(default=False)
    special_tracks = models.JSONField(default=list)  # In place of the bakeoff's, unless it is empty.
    columns = models.JSONField(
        default=list, blank=True
    )  # Keys of the tables' metrics. With none, the task decides.
    # For an organizer's own scorer: its seconds for one run, and whether the starter kit may have it.
    time_limit = models.PositiveIntegerField(default=USUAL_TIME_LIMIT)
    share_scorer = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["bakeoff", "task", "slug"], name="corpus_address")]

    def __str__(self) -> str:
        return f"{self.task}/{self.slug}"

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.bakeoff.slug, self.task, self.slug])

    @property
    def tracks(self) -> list[str]:
        return list(self.special_tracks or self.bakeoff.tracks)

    @property
    def task_class(self) -> type[AnyTask]:
        return find_task(self.task)

    @property
    def task_title(self) -> str:
        return gettext(self.task_class.title)

    @property
    def full_title(self) -> str:
        if self.task_class.takes_scorer:  # The task's title says who scores it, and not what it is.
            return self.title
        return gettext("%(task)s: %(corpus)s") % {"task": self.task_title, "corpus": self.title}

    @property
    def correction_title(self) -> str:
        return gettext("Correction to %(corpus)s") % {"corpus": self.full_title}

    @property
    def language(self) -> str:
        return next((edition.language for edition in self.editions.all() if edition.is_current), "")

    @property
    def rounds(self) -> list["Round"]:
        """Those that have it, and for which it has data."""
        return [round for round in self.bakeoff.rounds if round.covers(self) and self.edition(round.data)]

    @property
    def main_round(self) -> "Round | None":
        """The one whose table an address without a round gives. A later round never takes its place."""
        rounds = self.rounds
        return next((round for round in rounds if round.is_official), rounds[0] if rounds else None)

    def edition(self, split: str) -> "Edition | None":
        """The current one. It is looked for in Python, so that prefetched editions need no query."""
        for edition in self.editions.all():
            if edition.is_current and edition.split == split:
                return edition
        return None


class GuidelinesFile(StoredFile):
    """A corpus's annotation guidelines as a document, often a PDF."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="guidelines_file")

    def __str__(self) -> str:
        return self.file_name


class ExtraFile(StoredFile):
    """A file of any kind that teams get with the training data. No score depends on it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="extra_files")

    class Meta:
        ordering = ["file_name"]
        constraints = [models.UniqueConstraint(fields=["corpus", "file_name"], name="extra_file_name")]

    def __str__(self) -> str:
        return self.file_name
