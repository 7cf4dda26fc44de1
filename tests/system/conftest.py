import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.system import servers

# So that a failed assertion in these shows its values, as one in a test file does.
pytest.register_assert_rewrite("tests.system.faults", "tests.system.people", "tests.system.replay")


def _production_site(folder, postgresql, redis):
    database_url = servers.create_database(postgresql, f"site_{uuid.uuid4().hex}")
    return servers.Site(folder, DATABASE_URL=database_url, REDIS_URL=redis.url)


@pytest.fixture(scope="session")
def postgresql():
    with servers.postgresql() as address:
        yield address


@pytest.fixture
def redis(tmp_path):
    with servers.Redis(tmp_path) as server:
        yield server


@pytest.fixture
def inbox():
    with servers.Inbox() as inbox:
        yield inbox


@pytest.fixture
def embedded(tmp_path):
    """A site on SQLite and the folder broker. It has no tables yet, and is not running."""
    return servers.Site(tmp_path)


@pytest.fixture
def production(tmp_path, postgresql, redis):
    """A site on PostgreSQL and Redis. It has no tables yet, and is not running."""
    return _production_site(tmp_path, postgresql, redis)


@pytest.fixture(params=["embedded", pytest.param("production", marks=pytest.mark.slow)])
def site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="package")
def shared_embedded(tmp_path_factory):
    with servers.Site(tmp_path_factory.mktemp("embedded")).serving() as site:
        yield site


@pytest.fixture(scope="package")
def shared_production(tmp_path_factory, postgresql):
    folder = tmp_path_factory.mktemp("production")
    with servers.Redis(folder) as redis, _production_site(folder, postgresql, redis).serving() as site:
        yield site


# The tests of a group run in one process, so that their site starts once.
@pytest.fixture(
    params=[
        pytest.param("embedded", marks=pytest.mark.xdist_group("shared_embedded")),
        pytest.param("production", marks=[pytest.mark.xdist_group("shared_production"), pytest.mark.slow]),
    ]
)
def shared_site(request):
    """A running site that other tests use too, since a start costs more than most tests do."""
    return request.getfixturevalue(f"shared_{request.param}")


@pytest.fixture
def unique_name():
    """For a test's bakeoff and account on a shared site."""
    return f"test-{uuid.uuid4().hex[:8]}"


# Not for the whole session: Django refuses queries in a thread where Playwright's event loop runs.
@pytest.fixture(scope="package")
def chromium():
    program = needs.program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def browser(chromium):
    yield chromium
    for context in chromium.contexts:
        context.close()
