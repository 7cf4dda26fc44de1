"""A process that calls functions for the one that started it: to use another core, or to keep memory apart.

It is a plain subprocess, since `multiprocessing` refuses to start one from a worker of Celery.
"""

import os
import pickle
import resource
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self, TypeVar

from django.conf import settings

Outcome = TypeVar("Outcome")

START = f"import django; django.setup(); from {__name__} import serve; serve()"


class ChildLost(Exception):
    """The process ended before it answered."""


class Child:
    """It has the site's settings and a worker's memory limit. It ends with its parent, when its input closes."""

    def __init__(self) -> None:
        # -P keeps a stray module in the current folder from being imported.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: Callable[..., Outcome], *arguments: Any) -> Outcome:
        """One call at a time. The function is a module's, and what it raises is raised here."""
        assert self._process.stdin and self._process.stdout
        call = pickle.dumps((function, arguments))
        try:
            self._process.stdin.write(call)
            self._process.stdin.flush()
            outcome, error = pickle.load(self._process.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            self.close()
            raise ChildLost(f"A child process ended with the status {self._process.returncode}.") from None
        if error:
            raise error
        return outcome  # type: ignore[no-any-return]

    def close(self) -> None:
        self._process.kill()
        with suppress(BrokenPipeError), self._process:  # This closes the pipes, and waits for it.
            pass


def serve() -> None:
    """The child's side."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    with suppress(ValueError, OSError):  # The system has a lower limit already.
        resource.setrlimit(resource.RLIMIT_DATA, (settings.WORKER_BYTES, settings.WORKER_BYTES))
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Whatever is printed must not get between the answers.
    with suppress(EOFError, BrokenPipeError):
        while True:
            answers.write(_answer(*pickle.load(sys.stdin.buffer)))
            answers.flush()


def _answer(function: Callable[..., object], arguments: tuple[object, ...]) -> bytes:
    try:
        return pickle.dumps((function(*arguments), None))
    except Exception as error:
        error.add_note(f"In a child process:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))
