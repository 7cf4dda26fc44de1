"""The command line of each kind of process."""

import os
import sys
from pathlib import Path

from django.conf import settings

WEB = "web"
WORKER = "worker"
BACKGROUND = "background"
ANALYSES = "analyses"
SCORERS = "scorers"
SCHEDULER = "scheduler"
WORKERS: tuple[str, ...] = (WORKER, BACKGROUND, ANALYSES, SCORERS)
ROLES = (WEB, *WORKERS, SCHEDULER)

USUAL_PROCESSES = 2
WEB_GRACE_SECONDS = 2
WEB_THREADS = 32
WEB_BACKLOG = 4096  # Connections, and then requests, that may arrive at one moment.
WEB_BUFFER_BYTES = 2**16  # Of each connection. It also bounds the head of a request.
# -P keeps a stray module in the current folder from being imported.
PYTHON = [sys.executable, "-P", "-m"]


def command(role: str, host: str, port: int, processes: int | None = None) -> list[str]:
    processes = processes or (settings.SCORER_WORKERS if role == SCORERS else USUAL_PROCESSES)
    return {
        WEB: _web_server(host, port, processes),
        WORKER: _worker(settings.RUNS_QUEUE, processes),
        # Long jobs get a core only when no upload or reader wants it.
        BACKGROUND: ["nice", "-n", "10", *_worker(settings.BACKGROUND_QUEUE, processes)],
        # Any visitor can ask for an analysis, so these have a worker of their own, where they hold nothing up.
        ANALYSES: ["nice", "-n", "10", *_worker(settings.ANALYSES_QUEUE, processes)],
        # Organizers' own scorers may be slow. They yield the cores to the others, and so do their sandboxes.
        SCORERS: ["nice", "-n", "5", *_worker(settings.SCORERS_QUEUE, processes)],
        SCHEDULER: [*PYTHON, "django", "scheduler", "--skip-checks"],
    }[role]


def environment(**defaults: str) -> dict[str, str]:
    """This process's variables, with a default for each that is unset or empty."""
    # Each process scores on one core: BLAS threads would only contend for them.
    defaults = {"OPENBLAS_NUM_THREADS": "1", "CELERY_SKIP_CHECKS": "1"} | defaults
    unset = {name: value for name, value in defaults.items() if not os.environ.get(name)}
    return dict(os.environ) | unset


def _web_server(host: str, port: int, processes: int) -> list[str]:
    return [
        *PYTHON,
        "granian",
        "bakeoff_site.front.rsgi:application",
        "--interface=rsgi",
        "--py-runtime=threading",
        f"--blocking-threads={WEB_THREADS}",
        "--no-ws",
        "--http=1",  # While granian waits to learn the version, it never gives up on a silent connection.
        f"--http1-buffer-size={WEB_BUFFER_BYTES}",
        f"--host={host}",
        f"--port={port}",
        f"--workers={processes}",
        f"--backlog={WEB_BACKLOG}",
        f"--backpressure={WEB_BACKLOG}",
        "--respawn-failed-workers",
        f"--workers-kill-timeout={WEB_GRACE_SECONDS}",
        "--log-level=error",
        f"--log-config={Path(__file__).with_name('granian_log.json')}",
    ]


def _worker(queue: str, processes: int) -> list[str]:
    return [
        *PYTHON,
        "celery",
        "--app=bakeoff_site.celery",
        "--quiet",
        "worker",
        f"--concurrency={processes}",
        "--without-gossip",
        "--without-mingle",
        "--without-heartbeat",
        f"--queues={queue}",
    ]
