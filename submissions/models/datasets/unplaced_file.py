from django.db import models

from submissions.models.stored_file import StoredFile

PATH_LENGTH = 500


class UnplacedFile(StoredFile):
    """A file that came with those of many corpora, and that no corpus has yet."""

    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="unplaced_files")
    task = models.SlugField(db_index=False)
    path = models.CharField(max_length=PATH_LENGTH)
    pattern = models.CharField(max_length=PATH_LENGTH)  # Its path, with * for its corpus.
    slug = models.SlugField(db_index=False, blank=True)
    purpose = models.CharField(max_length=30, blank=True)  # Such as "test-truth".
    is_settled = models.BooleanField(default=False)  # Otherwise the two above are only suggestions.
    obstacle = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.path
