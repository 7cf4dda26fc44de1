from typing import Any

import psycopg
from django.db.backends.postgresql import base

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
