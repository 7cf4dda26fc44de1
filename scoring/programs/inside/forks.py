"""Runs a scorer in a fork, as if it were a process of its own."""

import atexit
import gc
import io
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

HERE = Path(__file__).parent


def in_fork(work: Callable[[], None], seconds: float) -> int:
    """The exit status, which is a signal's number negated if one ended it."""
    _flush(sys.stdout, sys.stderr)
    if not (child := os.fork()):
        _leave(_status_of(work, seconds))
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _status_of(work: Callable[[], None], seconds: float) -> int:
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        work()
    except BaseException as error:
        has_failed = not isinstance(error, SystemExit) or error.code not in (None, 0)
        if has_failed:
            print_error()
        return int(has_failed)
    return 0


def _leave(status: int) -> NoReturn:
    """As Python's own exit does, but without taking the libraries apart. Many programs never close their scores."""
    try:
        for thread in threading.enumerate():
            if not thread.daemon and thread is not threading.current_thread():
                thread.join()
        atexit._run_exitfuncs()
        _flush(*(found for found in gc.get_objects() if issubclass(type(found), io.IOBase)))
        _flush(sys.stdout, sys.stderr)
    finally:
        os._exit(status)


def _flush(*streams: Any) -> None:
    for stream in streams:
        with suppress(Exception):
            stream.flush()


def print_error() -> None:
    """Without the driver's frames, which mean nothing to the scorer's author."""
    error = sys.exception()
    assert error
    _flush(sys.stdout)
    if isinstance(error, SystemExit):
        print(error.code if isinstance(error.code, str) else f"Exit status {error.code}", file=sys.stderr)
    else:
        frames = error.__traceback__
        while frames and Path(frames.tb_frame.f_code.co_filename).parent == HERE:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
    _flush(sys.stderr)
