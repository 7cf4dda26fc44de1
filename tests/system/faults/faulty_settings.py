"""The site's own settings, with a scorer that misbehaves on a file that is named after a fault."""

import ctypes
import signal
import time

from bakeoff_site.settings import *  # noqa: F403
from bakeoff_site.settings import WORKER_BYTES
from scoring import Scorer


def crash():
    ctypes.CDLL(None).abort()


def hang():
    time.sleep(600)


def freeze():
    """Hang, and ignore the signal by which Celery enforces the soft time limit."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
    hang()


def exhaust():
    bytearray(2 * WORKER_BYTES)


FAULTS = {"crash": crash, "hang": hang, "freeze": freeze, "exhaust": exhaust}
honest_score = Scorer.score


def faulty_score(self, runs):
    if runs and runs[0].name in FAULTS:
        FAULTS[runs[0].name]()
    return honest_score(self, runs)


Scorer.score = faulty_score
