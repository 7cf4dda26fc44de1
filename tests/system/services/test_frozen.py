"""Servers that keep their connections open and answer nothing."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

import psutil
import psycopg
import pytest

from bakeoff_site.services.postgresql import watching
from tests import bakeoffs
from tests.system import servers, spring
from tests.system.relay import Relay
from tests.system.visitor import Visitor, get

pytestmark = pytest.mark.slow

PRACTICE = bakeoffs.DEVELOPMENT.encode()


@contextmanager
def frozen(pid):
    server = psutil.Process(pid)
    server.suspend()
    children = server.children()
    try:
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.suspend()
        yield
    finally:
        for process in [*children, server]:
            with suppress(psutil.NoSuchProcess):
                process.resume()


class SwallowingRelay(Relay):
    def on_request(self, connection, chunk):
        if b"swallowed" not in chunk:
            super().on_request(connection, chunk)


@pytest.fixture(scope="module")
def database():
    server = servers.PostgreSQL(password="sesame")
    server.start("-c", "fsync=off")
    yield server
    server.remove()


@pytest.fixture
def connect(database, monkeypatch):
    monkeypatch.setattr(watching, "QUIET_SECONDS", 0.2)
    monkeypatch.setattr(watching.WatchedConnection, "patience_seconds", 0.5)

    def connect(kind=watching.WatchedConnection, **options):
        return closing(kind.connect(f"{database.url}/postgres", autocommit=True, **options))

    return connect


def test_a_long_query_is_not_cut(connect):
    with connect() as connection:
        connection.execute("SELECT pg_sleep(1.5)")


def test_a_long_query_is_not_cut_when_the_server_has_no_room_for_the_inquiry(connect):
    with connect() as connection:
        connection.execute("CREATE ROLE lonely LOGIN PASSWORD 'sesame' CONNECTION LIMIT 1")
    with connect(user="lonely") as connection:
        connection.execute("SELECT pg_sleep(1.5)")


def test_a_request_does_not_wait_for_ever_for_a_running_query(connect, monkeypatch):
    monkeypatch.setattr(watching.HurriedConnection, "most_seconds", 0.5)
    with connect(watching.HurriedConnection) as connection, pytest.raises(psycopg.OperationalError):
        connection.execute("SELECT pg_sleep(30)")


def test_one_frozen_process_of_a_live_server_is_given_up(connect):
    with connect() as connection, frozen(connection.info.backend_pid):
        with pytest.raises(psycopg.OperationalError, match="has not answered"):
            connection.execute("SELECT 1")
        assert connection.closed


def test_a_query_that_the_network_loses_is_given_up(connect, database):
    with (
        SwallowingRelay(urlsplit(database.url).port) as relay,
        connect(port=relay.port) as connection,
        pytest.raises(psycopg.OperationalError, match="has not answered"),
    ):
        connection.execute("SELECT 'swallowed'")


def test_a_request_waits_for_a_pool_that_is_only_busy(embedded, database):
    script = [
        "import threading",
        "from django.db import connection",
        "connection.settings_dict['CONN_MAX_AGE'] = 0",
        "connection.settings_dict['OPTIONS']['pool'] = {'min_size': 1, 'timeout': 0.1}",
        "connection.pool.open(wait=True)",
        "taken = connection.pool.getconn()",
        "taken.execute('SELECT 1')",
        "threading.Timer(0.5, connection.pool.putconn, [taken]).start()",
        "connection.ensure_connection()",
    ]
    embedded.environment["DATABASE_URL"] = f"{database.url}/postgres"
    result = embedded.run("shell", "--verbosity=0", "--command", "\n".join(script))
    assert result.returncode == 0, result.stderr


@pytest.mark.takes(seconds=70)
def test_the_site_outlasts_a_frozen_postgresql_and_a_frozen_redis(database, redis, tmp_path):
    database_url = servers.create_database(database.url, "bakeoff")
    site = servers.Site(
        tmp_path, DATABASE_URL=database_url, REDIS_URL=redis.url, BAKEOFF_SCORING_SECONDS="24"
    )
    site.load(spring.write(tmp_path))
    with site.serving(), ThreadPoolExecutor(12) as readers:
        visitor = Visitor(site.url, "spring", spring.ENTRY)
        visitor.wait_for_scores(visitor.upload(PRACTICE, "practice", "a"))

        def status(path):
            return get(site.url + path, cookies=dict(visitor.client.cookies)).status_code

        paths = ["/ready", "/b/spring/", visitor.page, "/api/v1/bakeoffs/spring"] * 3
        with frozen(database.process.pid):
            assert set(readers.map(status, paths)) == {503}
            servers.wait_for(lambda: "failed, and will be tried again" in site.output, "the scheduler")
        servers.wait_for(lambda: set(readers.map(status, paths)) == {200}, "the pages")
        visitor.wait_for_scores(visitor.upload(PRACTICE, "practice", "b"))

        with frozen(redis.process.pid):
            receipt = visitor.upload(PRACTICE, "practice", "c")
            assert set(readers.map(status, paths)) == {200}
            assert get(f"{site.url}/ready").json()["redis"] is False
        visitor.wait_for_scores(receipt)


@pytest.mark.parametrize(("duty", "exit_code"), [("heartbeat.beat()", 0), ("pass", 1)])
def test_a_process_whose_beats_stop_ends_itself(duty, exit_code):
    script = [
        "import time",
        "from bakeoff_site import heartbeat",
        "heartbeat.settings.configure(SWEEP_SECONDS=0.05, STUCK_SECONDS=0.5)",
        "heartbeat.end_when_stuck()",
        f"for _ in range(200): time.sleep(0.01); {duty}",
    ]
    assert subprocess.run([sys.executable, "-c", "\n".join(script)]).returncode == exit_code


def test_a_frozen_redis_costs_one_wait_and_not_one_a_call(embedded, redis):
    script = [
        "from submissions.domain.background import wakeups",
        "for _ in range(3): wakeups.wake('nothing', 1, background=False)",
    ]
    embedded.environment["REDIS_URL"] = redis.url
    with frozen(redis.process.pid):
        result = embedded.run("shell", "--verbosity=0", "--command", "\n".join(script))
    assert result.stderr.count("Redis did not answer a moment ago") == 2, result.stderr
