"""Those who are being sent a long answer. Together they get a bounded share of memory, however slowly they read."""

import asyncio
import io
import tempfile
import threading
from collections import Counter
from contextlib import ExitStack, suppress
from typing import IO, Any

from django.conf import settings

from bakeoff_site.front import transfers

MOST_WAITING = 200  # Each holds some pieces, here and in granian: about a quarter of a megabyte.
MOST_HELD_BYTES = 24 * 2**20  # Of whole answers. Further ones wait in temporary files.


class Readers:
    """For the event loop. When too many are waited for, the one who has stood still longest is given up."""

    def __init__(self) -> None:
        self._waits: dict[asyncio.Timeout, None] = {}  # In the order of their last bytes.

    async def write(self, writer: Any, piece: bytes) -> None:
        async with asyncio.timeout(settings.IDLE_SECONDS) as wait:
            self._waits[wait] = None
            try:
                self._make_room()
                await transfers.write(writer, piece)
            finally:
                self._waits.pop(wait, None)

    def _make_room(self) -> None:
        while len(self._waits) > MOST_WAITING:
            longest = next(iter(self._waits))
            del self._waits[longest]
            if not longest.expired():
                longest.reschedule(0)


class HeldContent(io.BytesIO):
    """It copies nothing, and the readers of one kept answer count once."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._key = (id(content), len(content))
        _held[self._key] += 1

    def close(self) -> None:
        with _held_lock:
            if not self.closed:
                _held[self._key] -= 1
                if not _held[self._key]:
                    del _held[self._key]
            super().close()


_held: Counter[tuple[int, int]] = Counter()  # The readers of each content, by its identity and size.
_held_lock = threading.RLock()


def park(content: bytes) -> IO[bytes]:
    """Where an answer waits for its reader."""
    with _held_lock:
        sizes = (size for _, size in {*_held, (id(content), len(content))})
        if sum(sizes) <= MOST_HELD_BYTES:
            return HeldContent(content)
    with suppress(OSError), ExitStack() as on_failure:  # A full disk must not stop readers.
        file = on_failure.enter_context(tempfile.TemporaryFile())
        file.write(content)
        file.seek(0)
        on_failure.pop_all()
        return file
    with _held_lock:
        return HeldContent(content)
