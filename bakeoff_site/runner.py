"""Runs a process of each role as its children, and stops them all together."""

import logging
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from billiard.util import set_pdeathsig  # type: ignore[attr-defined]

from bakeoff_site import roles

logger = logging.getLogger(__name__)

HOST = "127.0.0.1"
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GRACE_SECONDS = 8
START_SECONDS = 60


class StartFailure(Exception):
    pass


def is_free(port: int) -> bool:
    # The web server shares its port among its workers, so it would share it with another site unasked.
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


class Processes:
    def __init__(self, port: int) -> None:
        self.port = port
        self.children: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str) -> None:
        self.children[name] = subprocess.Popen(
            roles.command(name, HOST, self.port),
            stdin=subprocess.DEVNULL,
            env=roles.environment(BAKEOFF_URL=f"http://{HOST}:{self.port}"),
            process_group=0,  # Not a session: Linux shares cores among those whatever their niceness.
            preexec_fn=_stop_with_parent,
        )

    def check(self) -> None:
        for name, child in self.children.items():
            if child.poll() is not None:
                raise StartFailure(f"The {name} process stopped with the exit code {child.returncode}.")

    def wait_for_web_server(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            self.check()
            with suppress(OSError), socket.create_connection((HOST, self.port), timeout=1):
                return
            time.sleep(0.05)
        raise StartFailure(f"The web server did not listen within {START_SECONDS} seconds.")

    def keep_alive(self) -> NoReturn:
        while True:
            time.sleep(1)
            for name, child in list(self.children.items()):
                if child.poll() is not None:
                    logger.warning(
                        "The %s process stopped with the exit code %s. Restarting it.", name, child.returncode
                    )
                    _kill_group(child)
                    self.start(name)

    def stop(self, is_scoring: Callable[[], bool]) -> None:
        """Let requests and runs in hand finish. An idle worker is not waited for: it takes seconds to notice."""
        for child in self.children.values():
            child.terminate()
        others = [
            child for name, child in self.children.items() if name not in (roles.WORKER, roles.BACKGROUND)
        ]
        deadline = time.monotonic() + GRACE_SECONDS
        try:
            while time.monotonic() < deadline and (
                any(child.poll() is None for child in others) or is_scoring()
            ):
                time.sleep(0.05)
        finally:
            for child in self.children.values():
                _kill_group(child)
                child.wait()


@contextmanager
def running(port: int, is_scoring: Callable[[], bool]) -> Iterator[Processes]:
    """Start everything. Leaving the block, by Ctrl-C, a signal or an error, stops everything."""
    processes = Processes(port)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    try:
        for name in roles.ROLES:
            processes.start(name)
        yield processes
    except KeyboardInterrupt:
        pass
    finally:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        processes.stop(is_scoring)


def _stop_with_parent() -> None:
    """On Linux, a child stops even if this process is killed outright."""
    with suppress(OSError):
        set_pdeathsig(signal.SIGTERM)


def _kill_group(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
