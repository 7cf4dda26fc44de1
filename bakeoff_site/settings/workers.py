"""The workers' time and memory limits, and the broker that wakes them."""

from typing import Any

from bakeoff_site import roles, variables
from bakeoff_site.settings.folders import DATA_DIR
from bakeoff_site.settings.limits import SCORER_SECONDS
from bakeoff_site.settings.storage import REDIS_URL

# Every time-out derives from one, so that soft limit < hard limit < lease < visibility timeout.
SCORING_SECONDS = variables.number("BAKEOFF_SCORING_SECONDS", 60)
CELERY_TASK_SOFT_TIME_LIMIT = SCORING_SECONDS
CELERY_TASK_TIME_LIMIT = SCORING_SECONDS * 1.25
LEASE_SECONDS = SCORING_SECONDS * 1.5
JOB_SECONDS = SCORING_SECONDS * 60
JOB_STEP_SECONDS = SCORING_SECONDS * 5  # A job's lease, which each of its steps renews.
ANALYSIS_SECONDS = SCORING_SECONDS * 4  # A breakdown resamples several times as much as a score does.
ANALYSIS_LEASE_SECONDS = ANALYSIS_SECONDS * 1.5
ANALYSIS_WAIT_SECONDS = SCORING_SECONDS / 3  # How long a request of the API waits for the worker.
SWEEP_SECONDS = max(1, SCORING_SECONDS / 12)
STUCK_SECONDS = max(60, SCORING_SECONDS * 5)  # Then a process that makes no sweep ends itself.
WORKER_BYTES = variables.number("BAKEOFF_WORKER_MB", 4096, least=256) * 2**20

CELERY_DB_REUSE_MAX = 1000
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 120  # A spawned process first imports the site. Celery would allow it 4 s.
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None

WORKER_ROLES = roles.WORKERS
RUNS_QUEUE = "runs"
BACKGROUND_QUEUE = "background"
ANALYSES_QUEUE = "analyses"
SCORERS_QUEUE = "scorers"
# Organizers' own scorers. One corpus can keep four of these processes busy: with a score, an interval, the hidden
# units of a live share, and a correction.
SCORER_WORKERS = variables.number("BAKEOFF_SCORER_WORKERS", 6)
# The sandbox ends each step of such a job by its corpus's time limit. This ends a job that hangs elsewhere.
SCORER_JOB_SECONDS = JOB_SECONDS + 100 * SCORER_SECONDS
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "visibility_timeout": SCORING_SECONDS * 3,
        # An upload must not wait for a broker that is down. The sweep sends its message later.
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_timeout": 5,
    }
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
else:
    queue = DATA_DIR / "queue"
    queue.mkdir(mode=0o700, exist_ok=True)
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "bakeoff_site.services.folder_broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(queue),
        "data_folder_out": str(queue),
        "control_folder": str(queue / "control"),
        "polling_interval": 0.05,
    }
    # On a polling transport, a worker that reaches its prefetch limit idles for two seconds.
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0
