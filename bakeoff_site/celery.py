"""The Celery app, and what each worker process does when it starts.

Such a process is forked on Linux. On macOS it is spawned, and then inherits nothing that its parent has set up.
"""

import logging
import os
import resource
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from celery import Celery, signals
from celery.app import trace
from django.conf import settings
from django.db import close_old_connections

logger = logging.getLogger(__name__)

MEMORY_CHECK_SECONDS = 0.05


class App(Celery):
    use_fast_trace_task: bool  # Whether this process is prepared for tasks.

    def __reduce__(self) -> Any:
        """A spawned process imports this app by its name. Celery would build a second one there."""
        return "app"


# Celery puts the current folder first on Python's path, where someone's scoring.py would replace our package.
search_path = sys.path.copy()
app = App("bakeoff")
sys.path[:] = search_path

app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # So that `celery.current_app` is this app in every thread.
app.autodiscover_tasks(["submissions"])


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery sets up its own unless this signal has a receiver."""


@signals.task_prerun.connect
def check_the_connection(**_: Any) -> None:
    """Drop a broken or old database connection, as Django does before a request."""
    close_old_connections()


@signals.worker_process_init.connect
def find_the_tasks(**_: Any) -> None:
    """Celery takes every process to be forked, and a spawned one would fail each task."""
    if not app.use_fast_trace_task:
        trace.setup_worker_optimizations(app)


@signals.worker_process_init.connect
def limit_memory(**_: Any) -> None:
    """A run that needs more gets a MemoryError, before the kernel kills some other process for it."""
    with suppress(ValueError, OSError):  # The system has a lower limit already.
        resource.setrlimit(resource.RLIMIT_DATA, (settings.WORKER_BYTES, settings.WORKER_BYTES))
    if sys.platform != "linux":  # Only Linux counts mapped memory, which is most of it, against that limit.
        threading.Thread(target=end_above_memory, args=[settings.WORKER_BYTES], daemon=True).start()


def end_above_memory(most_bytes: int) -> None:
    unit = 1 if sys.platform == "darwin" else 1024
    while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit <= most_bytes:
        time.sleep(MEMORY_CHECK_SECONDS)
    logger.error("A worker's process needs more memory than BAKEOFF_WORKER_MB allows, and ends.")
    os._exit(1)
