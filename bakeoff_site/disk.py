"""Files that appear whole or not at all, and are on disk before anyone is told of them."""

import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage


def write_durably(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(data)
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


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Let one process at a time through."""
    with path.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def stored_secret(path: Path, strength: int = 50) -> str:
    """A random secret that is made on first use, and then the same for every process."""
    with locked(path.with_name(".secrets.lock")):
        if not path.exists():
            write_durably(path, secrets.token_urlsafe(strength).encode())
    return path.read_text().strip()


class DurableStorage(FileSystemStorage):
    def _save(self, name: str, content: Any) -> str:
        write_durably(Path(self.path(name)), content.read())
        return name
