"""Writing zips."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from submissions.models import StoredFile

Files = Iterable[tuple[str, bytes]]
Members = Iterable[tuple[str, bytes | StoredFile]]

CHUNK_BYTES = 2**18
PACKED_SUFFIXES = (".whl", ".zip", ".gz", ".bz2", ".xz")


def write(files: Files) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.compresslevel = _level(name)
            archive.writestr(name, content)
    return data.getvalue()


def stream(members: Members) -> Iterator[bytes]:
    """A zip in pieces, so that neither it nor any stored file is ever whole in memory.

    The files are checked before this returns, while a response can still be an error and not half a zip.
    """
    for _name, content in members if isinstance(members, Sequence) else ():
        if isinstance(content, StoredFile):
            content.open().close()
    return _pieces(members)


def _pieces(members: Members) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.compresslevel = _level(name)
            if isinstance(content, bytes):
                archive.writestr(name, content)
                yield pipe.take()
                continue
            with content.open() as source, archive.open(name, "w") as target:
                while chunk := source.read(CHUNK_BYTES):
                    target.write(chunk)
                    yield pipe.take()
    yield pipe.take()


def _level(name: str) -> int:
    """Packing a packed file again takes time and saves nothing."""
    return 0 if name.lower().endswith(PACKED_SUFFIXES) else 3


class _Pipe(io.RawIOBase):
    """It cannot seek, so zipfile puts each member's size after its content."""

    def __init__(self) -> None:
        self.written: list[bytes] = []

    def write(self, data: Any) -> int:
        self.written.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        data = b"".join(self.written)
        self.written.clear()
        return data
