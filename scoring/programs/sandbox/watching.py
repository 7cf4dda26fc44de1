"""Starts a process, feeds it and collects what it prints, until it ends or passes a limit."""

import contextlib
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from scoring.programs.sandbox.limits import Limit, Limits

SECONDS_BETWEEN_LOOKS = 0.02
CHUNK_BYTES = 2**16

# Ends its own process group when its input closes, as that does when its parent is killed.
GUARD = ["/bin/sh", "-c", "read -r _; kill -s KILL 0"]


@contextlib.contextmanager
def guarded(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Starts `command` in a new process group, which ends with this block or with this process.

    Bubblewrap's --die-with-parent is not enough: it misses a sandbox that is still being set up.
    """
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(GUARD, stdin=pipe, env={}, process_group=0) as guard,
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, process_group=guard.pid, **options
        ) as process,
    ):
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(guard.pid, signal.SIGKILL)
            process.kill()  # It may have left the group.


def watch(
    process: subprocess.Popen[bytes],
    stdin: bytes,
    limits: Limits,
    exceeded: Callable[[], Limit | None] = lambda: None,
) -> tuple[bytes, bytes, Limit | None]:
    """Its stdout, its stderr and the limit that it passed."""
    assert process.stdin and process.stdout and process.stderr
    printed = {process.stdout.fileno(): bytearray(), process.stderr.fileno(): bytearray()}
    room = limits.output_bytes
    unsent = memoryview(stdin)
    deadline = time.monotonic() + limits.seconds
    next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
    limit: Limit | None = None

    with selectors.DefaultSelector() as pipes:
        os.set_blocking(process.stdin.fileno(), False)
        pipes.register(process.stdin, selectors.EVENT_WRITE)
        for pipe in printed:
            pipes.register(pipe, selectors.EVENT_READ)

        while limit is None:
            ended = process.poll() is not None
            # With its pipes closed, a process is about to end.
            ready = pipes.select(0 if ended else SECONDS_BETWEEN_LOOKS if pipes.get_map() else 0.001)
            if ended and not ready:
                break
            for key, _ in ready:
                if key.fd not in printed:
                    unsent = _send(key.fd, unsent)
                    if not unsent:
                        pipes.unregister(process.stdin)
                        process.stdin.close()
                elif chunk := os.read(key.fd, CHUNK_BYTES):
                    printed[key.fd] += chunk[: max(room, 0)]
                    room -= len(chunk)
                else:
                    pipes.unregister(key.fd)

            if room < 0:
                limit = "output"
            elif time.monotonic() > deadline:
                limit = "time"
            elif not ended and time.monotonic() > next_look:
                limit = exceeded()
                next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS

    stdout, stderr = map(bytes, printed.values())
    return stdout, stderr, limit


def _send(pipe: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(pipe, unsent[:CHUNK_BYTES]) :]
    except BrokenPipeError:
        return unsent[:0]
