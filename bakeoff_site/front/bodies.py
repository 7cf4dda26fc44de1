"""The bodies of requests, kept while they arrive and until Django has answered."""

import asyncio
import resource
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from django.conf import settings

from bakeoff_site.front import transfers

MEMORY_BYTES = 32 * 2**20  # For all bodies together. The rest are in temporary files.
MOST_BYTES = 8 * 2**30
MOST_BODIES = 2000
WANTED_OPEN_FILES = (65_536, 10_240)  # The second is the most that macOS allows.
OPEN_FILES_A_BODY = 4  # Its socket and its file, and as many again for everything else.


class NotReceivedError(Exception):
    def __init__(self, status: HTTPStatus) -> None:
        self.status = status


@dataclass(eq=False)
class Body:
    file: "tempfile.SpooledTemporaryFile[bytes]"
    size: int = 0
    wait: asyncio.Timeout | None = None  # While it waits for its next bytes.
    is_dropped: bool = False


@dataclass
class Spool:
    """When it is full, the sender who has been silent longest gives way. Only the event loop uses it."""

    most_bodies: int
    most_bytes: int
    size: int = 0
    bodies: set[Body] = field(default_factory=set)
    silent: dict[Body, None] = field(default_factory=dict)  # In the order of their last bytes.

    @classmethod
    def for_this_machine(cls) -> "Spool":
        largest_upload = max(settings.UPLOAD_BYTES, settings.DATA_UPLOAD_BYTES)
        share_of_disk = min(shutil.disk_usage(tempfile.gettempdir()).free // 4, MOST_BYTES)
        most_bodies = min(_allow_many_open_files() // OPEN_FILES_A_BODY, MOST_BODIES)
        return cls(most_bodies, max(share_of_disk, 2 * largest_upload))

    @contextmanager
    def new_body(self) -> Iterator[Body]:
        body = Body(tempfile.SpooledTemporaryFile())  # noqa: SIM115 - Releasing it closes it.
        self.bodies.add(body)
        try:
            self._make_room()
            yield body
        finally:
            self._release(body)

    async def next_piece(self, body: Body, reader: Any) -> bytes:
        """Empty at the body's end."""
        self.silent[body] = None
        piece = b""
        try:
            async with asyncio.timeout(settings.IDLE_SECONDS) as body.wait:
                piece = await transfers.read(reader)
        except TimeoutError:
            if not body.is_dropped:
                raise NotReceivedError(HTTPStatus.REQUEST_TIMEOUT) from None
        finally:
            self.silent.pop(body, None)
        if body.is_dropped:
            raise NotReceivedError(HTTPStatus.TOO_MANY_REQUESTS)
        return piece

    def append(self, body: Body, piece: bytes) -> None:
        body.size += len(piece)
        self.size += len(piece)
        self._make_room()
        try:
            if self.size > MEMORY_BYTES:
                body.file.rollover()
            body.file.write(piece)
            body.file.flush()
        except OSError as error:
            raise NotReceivedError(HTTPStatus.INSUFFICIENT_STORAGE) from error

    def _make_room(self) -> None:
        while len(self.bodies) > self.most_bodies or self.size > self.most_bytes:
            if not self.silent:
                raise NotReceivedError(HTTPStatus.TOO_MANY_REQUESTS)
            body = next(iter(self.silent))
            body.is_dropped = True
            self._release(body)
            if body.wait and not body.wait.expired():
                body.wait.reschedule(0)

    def _release(self, body: Body) -> None:
        if body in self.bodies:
            self.bodies.remove(body)
            self.silent.pop(body, None)
            self.size -= body.size
            with suppress(OSError):  # On a full disk, closing tries the failed write again.
                body.file.close()


def _allow_many_open_files() -> int:
    """Returns the limit. The usual 1,024, or 256 on macOS, would let a few hundred idle sockets stop the site."""
    present, highest = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in WANTED_OPEN_FILES:
        allowed = wanted if highest == resource.RLIM_INFINITY else min(wanted, highest)
        if present == resource.RLIM_INFINITY or present >= allowed:
            return allowed
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, highest))
            return allowed
    return present
