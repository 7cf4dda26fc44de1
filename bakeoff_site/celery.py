"""The Celery app, and what each worker process does when it starts."""

import resource
import sys
from contextlib import suppress
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections

# Celery puts the current folder first on Python's path, where someone's scoring.py would replace our package.
search_path = sys.path.copy()
app = Celery("bakeoff")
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
def limit_memory(**_: Any) -> None:
    """A run that needs more gets a MemoryError, before the kernel kills some other process for it."""
    with suppress(ValueError, OSError):  # The system has a lower limit already.
        resource.setrlimit(resource.RLIMIT_DATA, (settings.WORKER_BYTES, settings.WORKER_BYTES))
