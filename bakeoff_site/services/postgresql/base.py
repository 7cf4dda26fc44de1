import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import PoolTimeout

from bakeoff_site.services.postgresql.watching import HurriedConnection, WatchedConnection


class Driver:
    """psycopg, with our kind of connection."""

    connect = WatchedConnection.connect

    def __getattr__(self, name: str) -> Any:
        return getattr(psycopg, name)


class DatabaseWrapper(base.DatabaseWrapper):
    Database = Driver()

    @property
    def pool(self) -> Any:
        """Only a web process has one."""
        if pool_options := self.settings_dict["OPTIONS"].get("pool"):
            pool_options["connection_class"] = HurriedConnection
        return super().pool  # type: ignore[misc]

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """A pool that is only busy is no outage, so a request waits on while the others get answers."""
        deadline = time.monotonic() + HurriedConnection.most_seconds
        while True:
            try:
                return super().get_new_connection(conn_params)
            except PoolTimeout:
                if not HurriedConnection.is_server_answering() or time.monotonic() > deadline:
                    raise
