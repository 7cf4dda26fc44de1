from django.db import models

from submissions.models.datasets.edition import Edition, Role, Split
from submissions.models.stored_file import StoredFile


class Revision(models.Model):
    """New files or options for a corpus. It exists until it is applied or dropped."""

    corpus = models.OneToOneField("Corpus", models.CASCADE, related_name="+")
    language = models.CharField(max_length=35, blank=True)
    encoding = models.CharField(max_length=35, blank=True)
    options = models.JSONField(default=dict)
    job = models.ForeignKey("Job", models.SET_NULL, null=True, related_name="+")  # Its latest job.
    editions = models.ManyToManyField(Edition, related_name="+")  # What it would make current.
    misfits = models.JSONField(default=list)  # Pairs: a run that cannot be scored on the new data, and why.
    reading = models.JSONField(null=True)  # How its test truth was read, even if that was then refused.

    def __str__(self) -> str:
        return f"revision of {self.corpus}"


class RevisionFile(StoredFile):
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="files")
    split = models.CharField(max_length=20, choices=Split)
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.file_name
