from django.db import models


class Custody(models.Model):
    """The one row that ties this database to its stored files."""

    token = models.CharField(max_length=32, blank=True)  # The storage has a copy, unless another has used it.
    is_interrupted = models.BooleanField(default=True)  # Since the files were last listed.
    reported_damage = models.JSONField(default=list)  # The hashes of which administrators have been told.

    def __str__(self) -> str:
        return "custody of the stored files"


class ListedFile(models.Model):
    """A file that was in the storage when it was last listed."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    unused_since = models.DateTimeField(null=True)
    is_foreign = models.BooleanField(default=False)  # Another database or program may need it.

    def __str__(self) -> str:
        return self.sha256
