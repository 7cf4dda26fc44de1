"""Tells a long query from a frozen server.

A stopped process enforces no statement_timeout, and its kernel still answers TCP's keepalives. A plain time limit
would cut a migration short. So a connection that hears nothing asks over a second one whether its query is running.
"""

import math
import time
from collections.abc import Generator
from contextlib import closing
from typing import Any, ClassVar, TypeVar

import psycopg
from psycopg import pq
from psycopg.abc import PQGen
from psycopg.conninfo import make_conninfo

Result = TypeVar("Result")

QUIET_SECONDS = 3.0  # Before each inquiry.
INQUIRY_SECONDS = 4
# Behind a pooler such as PgBouncer our process id is made up, and any running query of ours may be the one.
IS_RUNNING = """
    SELECT coalesce(
        (SELECT state NOT LIKE 'idle%%' FROM pg_stat_activity WHERE pid = %(pid)s),
        EXISTS (
            SELECT FROM pg_stat_activity
            WHERE usename = current_user AND datname = current_database() AND state = 'active'
                AND query_start < now() - interval '2 seconds'
        )
    )
"""


class _Connection(psycopg.Connection[Any]):
    def wait(self, gen: PQGen[Result], *args: Any, **options: Any) -> Result:
        return super().wait(self._watching(gen), *args, **options)

    def _watching(self, exchange: PQGen[Result]) -> Generator[Any, Any, Result]:
        """psycopg resumes an exchange when the socket is ready, and ten times a second while it is not."""
        started_at = alive_at = asked_at = time.monotonic()
        try:
            awaited = next(exchange)
            while True:
                ready = yield awaited
                if ready:
                    alive_at = asked_at = time.monotonic()
                elif time.monotonic() - asked_at > QUIET_SECONDS:
                    is_running = self._is_running()
                    asked_at = time.monotonic()
                    if is_running:
                        alive_at = asked_at
                    if self._should_give_up(asked_at - alive_at, asked_at - started_at):
                        self.pgconn.finish()
                        raise psycopg.OperationalError(
                            f"PostgreSQL has not answered for {asked_at - started_at:.0f} seconds."
                        )
                awaited = exchange.send(ready)
        except StopIteration as end:
            result: Result = end.value
            return result

    def _is_running(self) -> bool:
        return False

    def _should_give_up(self, lifeless_seconds: float, seconds: float) -> bool:
        return True


class WatchedConnection(_Connection):
    patience_seconds: ClassVar[float] = 30  # Without a sign of life.
    most_seconds: ClassVar[float] = math.inf  # For a query that the server says is running.

    def _is_running(self) -> bool:
        parameters: dict[str, Any] = self.info.get_parameters()
        parameters |= {"password": self.info.password, "connect_timeout": INQUIRY_SECONDS}
        address = make_conninfo(**parameters)
        try:
            with closing(_Connection.connect(address, autocommit=True)) as inquiry:
                row = inquiry.execute(IS_RUNNING, {"pid": self.info.backend_pid}).fetchone()
                return bool(row and row[0])
        except psycopg.errors.ConnectionTimeout:
            return False
        except psycopg.Error as error:
            # A server that is full, or is waiting for its clients before it stops, turns us away and is alive.
            was_turned_away = error.pgconn is not None
            return was_turned_away and pq.PGconn.ping(address.encode()) != pq.Ping.NO_RESPONSE

    def _should_give_up(self, lifeless_seconds: float, seconds: float) -> bool:
        return lifeless_seconds > self.patience_seconds or seconds > self.most_seconds


class HurriedConnection(WatchedConnection):
    """For requests, since someone is waiting. A process that froze within a query still counts as running it."""

    patience_seconds = 6
    most_seconds = 60
    answered_at: ClassVar[float] = -math.inf  # When any connection of this process last had an answer.

    def wait(self, gen: PQGen[Result], *args: Any, **options: Any) -> Result:
        result = super().wait(gen, *args, **options)
        HurriedConnection.answered_at = time.monotonic()
        return result

    @classmethod
    def is_server_answering(cls) -> bool:
        return time.monotonic() - cls.answered_at < QUIET_SECONDS
