import hashlib
from pathlib import PurePosixPath
from typing import IO, TypedDict

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import models

from scoring import File

NAME_LENGTH = 200


class FileFields(TypedDict):
    file_name: str
    sha256: str
    size: int


def digest(file: File) -> str:
    return hashlib.sha256(file.data).hexdigest()


def store(file: File) -> FileFields:
    """Keep a file under its hash, so that it is stored once and no user's text enters a path."""
    sha256 = digest(file)
    if not default_storage.exists(sha256):
        default_storage.save(sha256, ContentFile(file.data))
    return {"file_name": short_name(file), "sha256": sha256, "size": len(file.data)}


def short_name(file: File) -> str:
    return "".join(char for char in PurePosixPath(file.name).name if char.isprintable())[-NAME_LENGTH:]


class StoredFile(models.Model):
    """A record that points to a file in private storage."""

    file_name = models.CharField(max_length=NAME_LENGTH)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()

    class Meta:
        abstract = True

    @property
    def stored(self) -> FileFields:
        """The fields with which another record can point to the same file."""
        return {"file_name": self.file_name, "sha256": self.sha256, "size": self.size}

    def open(self) -> IO[bytes]:
        return default_storage.open(self.sha256)

    def read(self) -> File:
        with self.open() as stream:
            return File(self.file_name, stream.read())
