"""A worker that stays connected to Redis and never hears from it again, as can happen after Redis restarts."""

import threading

import pytest

from tests import bakeoffs
from tests.system import spring
from tests.system.relay import Relay
from tests.system.services.test_spawning import SPAWNING
from tests.system.visitor import Visitor

pytestmark = pytest.mark.slow

PRACTICE = bakeoffs.DEVELOPMENT.encode()


class DeafeningRelay(Relay):
    """Stands between the site and Redis.

    A worker asks for its next message with BRPOP, and does not ask again until it has the answer, for which
    kombu sets no time limit. So one swallowed BRPOP leaves it deaf, with every connection open and no error.
    """

    def __init__(self, server_port):
        super().__init__(server_port)
        self.is_armed = False
        self.has_swallowed = threading.Event()

    def deafen_the_worker(self):
        self.is_armed = True
        assert self.has_swallowed.wait(60)

    def on_request(self, connection, chunk):
        asks_for_a_run = b"\r\nBRPOP\r\n" in chunk and b"\r\nruns\r\n" in chunk
        if asks_for_a_run and self.is_armed:
            self.is_armed = False
            self.has_swallowed.set()
        else:
            super().on_request(connection, chunk)


@pytest.mark.parametrize("python_path", ["", str(SPAWNING)], ids=["forked", "spawned"])
def test_a_worker_that_redis_no_longer_reaches_is_replaced(embedded, redis, tmp_path, python_path):
    embedded.load(spring.write(tmp_path))
    embedded.environment |= {"PYTHONPATH": python_path, "BAKEOFF_SCORER_WORKERS": "1"}
    with DeafeningRelay(redis.port) as relay:
        embedded.environment["REDIS_URL"] = f"redis://127.0.0.1:{relay.port}/0"
        embedded.environment["BAKEOFF_SCORING_SECONDS"] = "12"  # The watchdog then looks once a second.
        with embedded.serving() as site:
            worker = site.child("--queues=runs")
            visitor = Visitor(site.url, "spring", spring.ENTRY)
            visitor.wait_for_scores(visitor.upload(PRACTICE, "practice", "a"))

            relay.deafen_the_worker()
            assert site.child("--queues=runs") == worker
            visitor.wait_for_scores(visitor.upload(PRACTICE, "practice", "b"))

            assert not worker.is_running()
            assert site.child("--queues=runs") is not None
            assert site.output.count("Work is waiting and no message comes") == 1
