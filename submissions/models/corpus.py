from typing import TYPE_CHECKING

from django.db import models

from scoring.tasks import AnyTask, find_task

if TYPE_CHECKING:
    from submissions.models.edition import Edition


class Corpus(models.Model):
    """The data of one task in one bakeoff."""

    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="corpora")
    task = models.SlugField(db_index=False)
    slug = models.SlugField(db_index=False)
    title = models.CharField(max_length=200)
    licence = models.TextField(blank=True)
    withhold_development = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["bakeoff", "task", "slug"], name="corpus_address")]

    def __str__(self) -> str:
        return f"{self.task}/{self.slug}"

    @property
    def task_class(self) -> type[AnyTask]:
        return find_task(self.task)

    @property
    def task_title(self) -> str:
        return self.task_class.title

    def edition(self, split: str) -> "Edition | None":
        return next((e for e in self.editions.all() if e.is_current and e.split == split), None)
