import zlib

from django.db import models
from django.utils import timezone

from scoring import File
from submissions.models.bakeoffs.round import LONGEST_SLUG, Round
from submissions.models.runs import run_id
from submissions.models.stored_file import NAME_LENGTH


class Upload(models.Model):
    """Files that a team sent together."""

    team = models.ForeignKey("Team", models.CASCADE, related_name="uploads")
    round = models.CharField(max_length=LONGEST_SLUG)
    created_at = models.DateTimeField(default=timezone.now)  # The time of receipt of all its files.

    def __str__(self) -> str:
        return f"upload of {self.team}"

    @property
    def in_round(self) -> Round:
        return self.team.bakeoff.round(self.round)


class UploadPart(models.Model):
    """One file of an upload. It has become a run, was refused, or waits for the team to say what it is."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    file_name = models.CharField(max_length=NAME_LENGTH)
    run = models.ForeignKey("Run", models.CASCADE, null=True, related_name="+")
    message = models.TextField(blank=True)  # The refusal, or the question.

    # Only while it waits: its bytes, and what is known of it so far.
    data = models.BinaryField(default=b"")  # Compressed, if it is shorter than `waiting_bytes`.
    waiting_bytes = models.PositiveIntegerField(default=0)
    entry = models.ForeignKey("Entry", models.SET_NULL, null=True, related_name="+")
    # The entry in which it holds an attempt.
    held_entry = models.ForeignKey("Entry", models.SET_NULL, null=True, related_name="+")
    label = models.CharField(max_length=run_id.LONGEST, blank=True)
    declaration = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.file_name

    @staticmethod
    def packed(file: File) -> bytes:
        """So that the files of a small archive stay small."""
        return min(file.data, zlib.compress(file.data), key=len)

    def read(self) -> File:
        data = bytes(self.data)
        return File(self.file_name, zlib.decompress(data) if len(data) < self.waiting_bytes else data)
