"""Workers and the scheduler have no port to probe, so they show at each sweep that they are alive.

A health check reads the age of a file that they touch. Docker only marks a container that fails it, so a process
whose beats stop also ends itself, and whatever started it starts it again.
"""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from bakeoff_site import variables

logger = logging.getLogger(__name__)

_has_beaten = threading.Event()


def beat() -> None:
    _has_beaten.set()
    if path := variables.text("BAKEOFF_HEARTBEAT"):
        with suppress(OSError):  # The health check then fails, and the work goes on.
            Path(path).touch()


def end_when_stuck(is_busy: Callable[[], bool] = lambda: False) -> None:
    """A busy worker gets the time of a whole job: it has no beat while Redis is down, and its job goes on."""
    threading.Thread(target=_watch, args=[is_busy], daemon=True).start()


def _watch(is_busy: Callable[[], bool]) -> None:
    silent_seconds = 0.0  # Counted by sleeps, so that the time for which a machine was suspended is left out.
    while silent_seconds < settings.STUCK_SECONDS + (settings.JOB_SECONDS if is_busy() else 0):
        time.sleep(settings.SWEEP_SECONDS)
        silent_seconds = 0 if _has_beaten.is_set() else silent_seconds + settings.SWEEP_SECONDS
        _has_beaten.clear()
    logger.error("This process has been stuck for %d s. It ends, to be started again.", silent_seconds)
    os._exit(1)
