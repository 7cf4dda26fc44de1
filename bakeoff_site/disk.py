"""Files that appear whole or not at all, and are on disk before anyone is told of them."""

import errno
import fcntl
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import FileSystemStorage

RESERVE_BYTES = 64 * 2**20
DRAFT_SUFFIX = ".bakeoff"  # It tells our drafts from other files in a folder that is not ours.


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read it. An earlier file of that name stays until the new one is on disk."""
    remove_abandoned_drafts(path.parent)
    with _drafted(path) as stream:
        yield stream


def remove_abandoned_drafts(folder: Path, suffix: str = DRAFT_SUFFIX) -> None:
    """Those of killed writers. A writer locks its draft before the first byte."""
    for draft in folder.glob(f".draft-*{suffix}"):
        with suppress(OSError), draft.open("rb+") as stream:
            status = os.fstat(stream.fileno())
            if status.st_size or status.st_mtime < time.time() - 60:
                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
                draft.unlink()


@contextmanager
def _drafted(path: Path) -> Iterator[IO[bytes]]:
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-", suffix=DRAFT_SUFFIX)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            with suppress(OSError):  # Where nothing can be locked, no draft is removed either.
                fcntl.flock(stream, fcntl.LOCK_EX)
            yield stream
            stream.flush()
            os.fsync(descriptor)
            Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def write_durably(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with whole_file(path) as stream:
        stream.write(data)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Let one process at a time through."""
    with path.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def locked_if_free(path: Path) -> Iterator[bool]:
    """As `locked`, but it does not wait. It yields whether it has the lock."""
    with path.open("a") as lock:
        is_free = False
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_free = True
        yield is_free


def stored_secret(path: Path, strength: int = 50) -> str:
    """A random secret that is made on first use, and then the same for every process."""
    with locked(path.with_name(".secrets.lock")):
        if not path.exists():
            write_durably(path, secrets.token_urlsafe(strength).encode())
    return path.read_text().strip()


class DurableStorage(FileSystemStorage):
    def _save(self, name: str, content: Any) -> str:
        # The reserve lets the database and the queue go on, so runs that have a receipt are still scored.
        Path(self.location).mkdir(mode=0o700, parents=True, exist_ok=True)
        if content.size and shutil.disk_usage(self.location).free < content.size + RESERVE_BYTES:
            raise OSError(errno.ENOSPC, f"Less than {RESERVE_BYTES // 2**20} MB would be left on the disk")
        path = Path(self.path(name))
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with _drafted(path) as stream:  # The scheduler removes abandoned drafts from this large folder.
            stream.writelines(content.chunks())
        return name

    def is_ours(self, name: str) -> bool:
        """Whether Bakeoff wrote it. No other program writes in this folder."""
        return True
