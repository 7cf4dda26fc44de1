"""How a database takes a snapshot and puts one in place in one transaction, and SQLite's way to do so."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from django.contrib.sessions.models import Session
from django.db import connection

from submissions.management.backups.layout import Description

SESSIONS = Session._meta.db_table
# A restore creates this table together with the snapshot's, and drops it after migrating. So a repeated
# restore can tell that the snapshot is in place.
UNFINISHED = "unfinished_restore"


class Engine(ABC):
    @abstractmethod
    def snapshot(self, path: Path) -> AbstractContextManager[None]:
        """Write a snapshot without holding the site up. Within the block, queries see just what it holds."""

    @abstractmethod
    def replaced_tables(self) -> set[str]:
        """Those that `replace` would take away."""

    @abstractmethod
    def replace(self, path: Path, description: Description) -> None:
        """Exchange those tables for the snapshot's, or do nothing."""


class SQLite(Engine):
    @contextmanager
    def snapshot(self, path: Path) -> Iterator[None]:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # Django's own transactions would lock the writers out.
            try:
                cursor.execute("SELECT count(*) FROM sqlite_master")  # The first read fixes the moment.
                with closing(sqlite3.connect(path)) as copy:
                    connection.connection.backup(copy)
                    # Deleted rows linger in a file until it is vacuumed.
                    copy.executescript(
                        f"PRAGMA journal_mode=OFF; DELETE FROM {SESSIONS}; DROP TABLE IF EXISTS {UNFINISHED}; VACUUM"
                    )
                yield
            finally:
                cursor.execute("ROLLBACK")

    def replaced_tables(self) -> set[str]:
        return set(connection.introspection.table_names())

    def replace(self, path: Path, description: Description) -> None:
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            copy.executescript(mark_unfinished(description.database))
            copy.backup(connection.connection)


def mark_unfinished(sha256: str) -> str:
    return f"CREATE TABLE {UNFINISHED} AS SELECT '{sha256}' AS sha256"
