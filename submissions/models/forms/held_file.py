import uuid

from django.conf import settings
from django.db import models

from submissions.models.stored_file import NAME_LENGTH


class HeldFile(models.Model):
    """A file of a refused form, which waits a short while for the next try. Backups leave its bytes out."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    # The record outlives its account until the scheduler has deleted the bytes.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="held_files")
    file_name = models.CharField(max_length=NAME_LENGTH)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64, default="")
    created_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.file_name

    @property
    def storage_name(self) -> str:
        return f"held-{self.id.hex}"
