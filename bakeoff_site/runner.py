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

from bakeoff_site import roles

logger = logging.getLogger(__name__)

HOST = "127.0.0.1"
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GRACE_SECONDS = 8
START_SECONDS = 60


class StartFailure(Exception):
    pass


def is_free(port: int) -> bool:
    # The web server binds with SO_REUSEPORT, so it would not notice another site on the same port.
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


class Processes:
    def __init__(self, port: int) -> None:
        self.port = port
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        self.guards: dict[str, subprocess.Popen[bytes] | None] = {}

    def start(self, name: str) -> None:
        self.children[name] = subprocess.Popen(
            roles.command(name, HOST, self.port),
            stdin=subprocess.DEVNULL,
            env=roles.environment(BAKEOFF_URL=f"http://{HOST}:{self.port}"),
            # A new session would defeat `nice`, since Linux shares the cores equally among sessions.
            process_group=0,
        )
        self.guards[name] = _guard(self.children[name])

    def kill(self, name: str) -> None:
        child, guard = self.children[name], self.guards.pop(name, None)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()
        if guard:
            guard.communicate()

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
                    self.kill(name)
                    self.start(name)

    def stop(self, is_scoring: Callable[[], bool]) -> None:
        """Let current requests and scoring finish. An idle worker is killed, since it takes seconds to stop."""
        for child in self.children.values():
            child.terminate()
        awaited = [child for name, child in self.children.items() if name not in roles.WORKERS]

        def is_busy() -> bool:
            return any(child.poll() is None for child in awaited) or is_scoring()

        deadline = time.monotonic() + GRACE_SECONDS
        try:
            while time.monotonic() < deadline and is_busy():
                time.sleep(0.05)
        finally:
            for name in self.children:
                self.kill(name)


@contextmanager
def running(port: int, is_scoring: Callable[[], bool]) -> Iterator[Processes]:
    """Start everything. Leaving the block, by Ctrl-C, a signal or an error, stops everything."""
    processes = Processes(port)
    for stop_signal in STOP_SIGNALS:
        signal.signal(stop_signal, signal.default_int_handler)
    try:
        for name in roles.ROLES:
            processes.start(name)
        yield processes
    except KeyboardInterrupt:
        pass
    finally:
        for stop_signal in STOP_SIGNALS:
            signal.signal(stop_signal, signal.SIG_IGN)
        processes.stop(is_scoring)


def _guard(child: subprocess.Popen[bytes]) -> subprocess.Popen[bytes] | None:
    """A shell that stops the child once our pipe closes, as it does when this process is killed outright.

    It joins the child's group, which keeps the child's id from being given to another process.
    """
    command = ["/bin/sh", "-c", 'read -r line; kill "$0" 2>/dev/null', str(child.pid)]
    try:
        return subprocess.Popen(command, stdin=subprocess.PIPE, process_group=child.pid)
    except PermissionError:  # The child has ended, and its group with it.
        return None
