"""The command line of each kind of process."""

import os
import sys
from pathlib import Path

from django.conf import settings

WEB, WORKER, BACKGROUND, SCHEDULER = ROLES = ("web", "worker", "background", "scheduler")
WEB_GRACE_SECONDS = 2
# Most only hold a waiting upload. One that finds none free gets its time of receipt late, and keeps readers out.
WEB_THREADS = 200
# -P keeps a stray module in the current folder from being imported.
PYTHON = [sys.executable, "-P", "-m"]


def command(role: str, host: str, port: int, processes: int = 2) -> list[str]:
    worker = [
        *(*PYTHON, "celery", "--app=bakeoff_site.celery", "--quiet", "worker", f"--concurrency={processes}"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]
    return {
        WEB: [
            *(*PYTHON, "granian", "bakeoff_site.wsgi:application", "--interface=wsgi"),
            *(
                f"--host={host}",
                f"--port={port}",
                f"--workers={processes}",
                f"--blocking-threads={WEB_THREADS}",
            ),
            *("--respawn-failed-workers", f"--workers-kill-timeout={WEB_GRACE_SECONDS}"),
            *("--log-level=error", f"--log-config={Path(__file__).with_name('granian_log.json')}"),
        ],
        WORKER: [*worker, f"--queues={settings.RUNS_QUEUE}"],
        # Long jobs get a core only when no upload or reader wants it.
        BACKGROUND: ["nice", "-n", "10", *worker, f"--queues={settings.BACKGROUND_QUEUE}"],
        SCHEDULER: [*PYTHON, "django", "scheduler", "--skip-checks"],
    }[role]


def environment(**defaults: str) -> dict[str, str]:
    # Each process scores on one core: BLAS threads would only contend for them.
    own = {"OPENBLAS_NUM_THREADS": "1", "CELERY_SKIP_CHECKS": "1", **defaults}
    return own | {name: value for name, value in os.environ.items() if value or name not in own}
