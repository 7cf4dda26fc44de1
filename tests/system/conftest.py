import uuid

import psycopg
import pytest
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.system import servers


@pytest.fixture(scope="session")
def postgresql():
    with servers.postgresql() as address:
        yield address


@pytest.fixture
def redis(tmp_path):
    server = servers.Redis(tmp_path)
    server.start()
    yield server
    server.stop()


@pytest.fixture
def inbox():
    inbox = servers.Inbox()
    inbox.controller.start()
    yield inbox
    inbox.controller.stop()


@pytest.fixture
def embedded(tmp_path):
    return servers.Site(tmp_path)


@pytest.fixture
def production(tmp_path, postgresql, redis):
    name = f"site_{uuid.uuid4().hex}"
    with psycopg.connect(f"{postgresql}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return servers.Site(tmp_path, DATABASE_URL=f"{postgresql}/{name}", REDIS_URL=redis.url)


@pytest.fixture(params=["embedded", "production"])
def site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def browser():
    chromium = needs.program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
