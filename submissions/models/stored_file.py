"""Files are stored under their SHA-256, and no byte of one is used until all of it has been checked."""

import errno
import hashlib
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import PurePosixPath
from typing import IO, TypedDict

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import models

from scoring import File
from submissions.models.storage.custody import ListedFile

logger = logging.getLogger(__name__)

NAME_LENGTH = 200
CHUNK_BYTES = 2**18
# A damaged file gets an empty namesake in this folder. A row would be rolled back with the work that failed.
DAMAGE_NOTES = "damaged"
UNREADABLE = (errno.EIO, errno.EACCES, errno.EISDIR, errno.EBADMSG)
PROBE = File("probe", b"Bakeoff can write here.\n")


class FileFields(TypedDict):
    file_name: str
    sha256: str
    size: int


class Damaged(ConnectionError):
    """A stored file is lost, or has other bytes. It is an outage: work that needs the file waits for its repair."""

    def __init__(self, sha256: str) -> None:
        super().__init__(f"The stored file {sha256} is lost or damaged. `bakeoff-site files` can repair it.")
        self.sha256 = sha256


def digest(file: File) -> str:
    return hashlib.sha256(file.data).hexdigest()


def store(file: File) -> FileFields:
    """Keep a file under its hash, so that it is stored once and no user's text enters a path."""
    sha256 = digest(file)
    # This comes first: it stops a deletion of the same bytes, or waits until that is over.
    unused = ListedFile.objects.filter(pk=sha256).exclude(unused_since=None)
    if unused.exists():  # Mostly it does not, and SQLite's write lock is then not taken.
        unused.update(unused_since=None)
    _write(sha256, file)
    return {"file_name": short_name(file), "sha256": sha256, "size": len(file.data)}


def try_writing() -> None:
    """It needs no database."""
    _write(digest(PROBE), PROBE)


def _write(sha256: str, file: File) -> None:
    if not is_intact(sha256):
        default_storage.save(sha256, ContentFile(file.data))
        forget_damage(sha256)


def open_checked(sha256: str) -> IO[bytes]:
    """A stream that can seek. The file is checked before this returns, and is never whole in memory."""
    with _noting_damage(sha256):
        return _open_intact(sha256)


def read_checked(sha256: str) -> bytes:
    with _noting_damage(sha256), _lost_as_damaged(sha256), default_storage.open(sha256) as stream:
        data: bytes = stream.read()
        if hashlib.sha256(data).hexdigest() != sha256:
            raise Damaged(sha256)
    return data


def is_intact(sha256: str) -> bool:
    """It tells nobody, since the file may never have been stored."""
    try:
        _open_intact(sha256).close()
    except Damaged:
        return False
    return True


def noted_as_damaged() -> set[str]:
    try:
        _, names = default_storage.listdir(DAMAGE_NOTES)
    except FileNotFoundError:
        return set()
    return {name for name in names if not name.startswith(".")}


def note_damage(sha256: str) -> None:
    with suppress(OSError):  # The next reading tries again.
        default_storage.save(f"{DAMAGE_NOTES}/{sha256}", ContentFile(b""))


def forget_damage(sha256: str) -> None:
    with suppress(OSError):  # The scheduler checks each noted file again.
        default_storage.delete(f"{DAMAGE_NOTES}/{sha256}")


def _open_intact(sha256: str) -> IO[bytes]:
    with _lost_as_damaged(sha256), ExitStack() as on_failure:
        stream: IO[bytes] = on_failure.enter_context(default_storage.open(sha256))
        found = hashlib.sha256()
        while chunk := stream.read(CHUNK_BYTES):
            found.update(chunk)
        if found.hexdigest() != sha256:
            raise Damaged(sha256)
        stream.seek(0)
        on_failure.pop_all()
    return stream


@contextmanager
def _lost_as_damaged(sha256: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if isinstance(error, FileNotFoundError) or error.errno in UNREADABLE:
            raise Damaged(sha256) from error
        raise


@contextmanager
def _noting_damage(sha256: str) -> Iterator[None]:
    try:
        yield
    except Damaged as damage:
        logger.error("%s", damage)
        note_damage(sha256)
        raise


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
        return open_checked(self.sha256)

    def read(self) -> File:
        return File(self.file_name, read_checked(self.sha256))
