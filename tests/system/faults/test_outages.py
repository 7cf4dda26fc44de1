"""The site while Redis or PostgreSQL is down, and once it is back."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests import bakeoffs
from tests.system import pages, servers, spring
from tests.system.visitor import Visitor, get

pytestmark = pytest.mark.slow


@pytest.fixture
def unshared_postgresql():
    server = servers.PostgreSQL()
    server.start()
    yield server
    server.remove()


def test_while_redis_is_down_people_sign_up_quotas_hold_and_results_show(production, redis, tmp_path):
    production.environment["BAKEOFF_SCORING_SECONDS"] = "12"
    rival = {"team": "Birch", "text": bakeoffs.run_text(20)}
    production.load(spring.write(tmp_path, spring.AFTER_RESULTS, runs=[rival]))
    run = bakeoffs.run_text(1).encode()
    with production.serving() as site:
        redis.stop()
        visitor = Visitor(site.url, "spring", spring.ENTRY)
        receipts = [visitor.upload(run, "post", label) for label in "ab"]
        with pytest.raises(httpx.HTTPStatusError) as refusal:
            visitor.upload(run, "post", "c")
        assert pages.says(refusal.value.response, "No attempts are left")
        assert pages.says(get(f"{site.url}/b/spring/results/{spring.ENTRY}/"), "0.88")
        assert "0.88" in get(f"{site.url}/api/v1/bakeoffs/spring/results/{spring.ENTRY}").text
        readiness = visitor.client.get("/ready")
        assert readiness.status_code == 200
        assert readiness.json() == {"database": True, "files": True, "redis": False}

        assert not any(map(visitor.has_score, receipts))
        redis.start()
        visitor.wait_for_scores(*receipts)


def test_pages_say_that_postgresql_is_down_and_all_work_once_it_is_back(unshared_postgresql, redis, tmp_path):
    database_url = servers.create_database(unshared_postgresql.url, "bakeoff")
    site = servers.Site(tmp_path, DATABASE_URL=database_url, REDIS_URL=redis.url)
    site.load(spring.write(tmp_path))
    with site.serving(), ThreadPoolExecutor(100) as readers:

        def statuses(count):
            responses = readers.map(get, [f"{site.url}/b/spring/"] * count)
            return {response.status_code for response in responses}

        assert statuses(300) == {200}  # This opens many connections for the crash to break.
        unshared_postgresql.crash()
        assert statuses(4) == {503}
        unshared_postgresql.start()
        assert statuses(20) == {200}
