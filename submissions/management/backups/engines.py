"""Each database's own way to take a snapshot, and to put one in place in one transaction."""

import os
import shutil
import sqlite3
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from django.contrib.sessions.models import Session
from django.db import connection, transaction

from scoring import Refusal
from submissions.models.caching import triggers

SESSIONS = Session._meta.db_table
# A restore creates this table together with the snapshot's, and drops it after migrating. So a repeated
# restore can tell that the snapshot is in place.
UNFINISHED = "unfinished_restore"


class Engine(ABC):
    @abstractmethod
    def snapshot(self, path: Path) -> AbstractContextManager[None]:
        """Write a snapshot without holding the site up. Within the block, queries see just what it holds."""

    @abstractmethod
    def check(self) -> None:
        """Refuse if a program that `replace` needs is missing or cannot connect."""

    @abstractmethod
    def replace(self, path: Path, sha256: str) -> None:
        """Exchange every table for the snapshot's, or do nothing."""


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

    def check(self) -> None:
        pass

    def replace(self, path: Path, sha256: str) -> None:
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            copy.executescript(_mark_unfinished(sha256))
            copy.backup(connection.connection)


class PostgreSQL(Engine):
    """The snapshot is plain SQL, which every later server reads."""

    @contextmanager
    def snapshot(self, path: Path) -> Iterator[None]:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SELECT pg_export_snapshot()")
            _run(
                "pg_dump",
                f"--snapshot={cursor.fetchone()[0]}",
                f"--file={path}",
                f"--exclude-table-data={SESSIONS}",
                f"--exclude-table={UNFINISHED}",
                "--no-owner",
                "--no-privileges",
                "--no-tablespaces",
                "--no-comments",
                "--no-sync",
            )
            yield

    def check(self) -> None:
        _run("psql", "--no-psqlrc", "--command=SELECT 1")

    def replace(self, path: Path, sha256: str) -> None:
        tables = map(connection.ops.quote_name, [UNFINISHED, *connection.introspection.table_names()])
        statements = triggers.removal()  # The dump brings its own triggers.
        statements.append(f"DROP TABLE IF EXISTS {', '.join(tables)} CASCADE; {_mark_unfinished(sha256)}")
        commands = [f"--command={statement}" for statement in statements]
        _run(
            "psql",
            "--no-psqlrc",
            "--single-transaction",
            "--set=ON_ERROR_STOP=1",
            *commands,
            f"--file={path}",
        )


def current() -> Engine:
    engines: dict[str, Engine] = {"SQLite": SQLite(), "PostgreSQL": PostgreSQL()}
    if connection.display_name not in engines:
        raise Refusal(
            f"Only SQLite and PostgreSQL have backups, and this site is on {connection.display_name}."
        )
    return engines[connection.display_name]


def _mark_unfinished(sha256: str) -> str:
    return f"CREATE TABLE {UNFINISHED} AS SELECT '{sha256}' AS sha256"


def _run(program: str, *options: str) -> None:
    if not shutil.which(program):
        raise Refusal(f"The program {program} is not installed. It comes with PostgreSQL's client.")
    # Django gives psql's command line for this database, and puts the password in the environment.
    (_, *arguments), secrets = connection.client.settings_to_cmd_args_env(
        connection.settings_dict, ["--no-password", *options]
    )
    result = subprocess.run(
        [program, *arguments],
        env={**os.environ, **(secrets or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        errors="replace",
        # Ctrl-C must not reach psql, whose older versions would commit half a restore. Python kills it instead.
        start_new_session=True,
    )
    if result.returncode:
        raise Refusal(f"{program} failed:\n{result.stderr.strip()}")
