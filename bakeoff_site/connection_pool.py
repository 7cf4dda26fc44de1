"""A web process has far more threads than PostgreSQL has connections for, so its threads share a pool."""

import threading
import time
from typing import Any

from django.db import connection

# PostgreSQL allows 100 by default. Four web processes leave a third of those to the workers.
MOST_CONNECTIONS = 16
WAIT_SECONDS = 10
CHECK_SECONDS = 2


def start() -> None:
    """Call it before the first query. Workers fork, and so keep a plain connection each."""
    connection.settings_dict["CONN_MAX_AGE"] = 0
    connection.settings_dict["OPTIONS"]["pool"] = {
        "min_size": 2,
        "max_size": MOST_CONNECTIONS,
        "timeout": WAIT_SECONDS,
        "reconnect_timeout": CHECK_SECONDS,  # Otherwise the pauses between tries grow with the outage.
    }
    pool = connection.pool  # type: ignore[attr-defined]
    pool.open()
    threading.Thread(target=_replace_broken_connections, args=[pool], daemon=True).start()


def _replace_broken_connections(pool: Any) -> None:
    """After PostgreSQL restarts, a request would find them one by one, with a longer pause after each."""
    while True:
        time.sleep(CHECK_SECONDS)
        pool.check()
