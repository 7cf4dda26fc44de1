"""The site's own settings, with a scorer that misbehaves on runs so named, and a worker that can be deaf."""

import ctypes
import signal
import sys
import time
from queue import Empty

from kombu.transport.filesystem import Channel

from bakeoff_site.settings import *  # noqa: F403
from scoring import Scorer


def hang_past_the_soft_limit():
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
    time.sleep(600)


FAULTS = {
    "crash": lambda: ctypes.CDLL(None).abort(),
    "hang": lambda: time.sleep(600),
    "freeze": hang_past_the_soft_limit,
    "exhaust": lambda: bytearray(2 * WORKER_BYTES),  # noqa: F405
}
honest_score = Scorer.score


def score(self, runs):
    FAULTS.get(runs[0].name if runs else "", lambda: None)()
    return honest_score(self, runs)


Scorer.score = score


def hear_nothing(*_, **__):
    raise Empty


if "--queues=runs" in sys.argv and (deafness := DATA_DIR / "deaf").exists():  # noqa: F405
    deafness.unlink()
    Channel._get = hear_nothing
