"""The option --postgresql, which runs the site's tests on PostgreSQL and Redis instead of SQLite and files.

It is a plugin and not part of a conftest, because the servers must be known before Django reads its settings.
"""

import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests import needs
from tests.system import servers

SITE_TESTS = needs.ROOT / "tests" / "site"
WHY_SKIPPED = pytest.StashKey[str]()


def pytest_addoption(parser):
    parser.addoption(
        "--postgresql",
        action="store_true",
        help="Run the site's tests that use a database on PostgreSQL and Redis.",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    """Each worker has its own servers, so that no test empties another's cache."""
    options = early_config.known_args_namespace
    only_directs_workers = options.numprocesses and "PYTEST_XDIST_WORKER" not in os.environ
    if not options.postgresql or only_directs_workers:
        return
    running = ExitStack()
    early_config.add_cleanup(running.close)
    try:
        _start_servers(running)
    except pytest.skip.Exception as missing:
        early_config.stash[WHY_SKIPPED] = missing.msg


def _start_servers(running):
    address = running.enter_context(servers.postgresql())
    folder = running.enter_context(tempfile.TemporaryDirectory(prefix="bakeoff-redis-"))
    redis = servers.Redis(Path(folder))
    redis.start()
    running.callback(redis.stop)
    os.environ["BAKEOFF_TEST_DATABASE_URL"] = f"{address}/postgres"
    os.environ["BAKEOFF_TEST_REDIS_URL"] = redis.url


def _is_selected(test):
    if test.config.getoption("postgresql"):
        return test.path.is_relative_to(SITE_TESTS) and not test.get_closest_marker("no_database")
    return not test.get_closest_marker("postgresql_only")


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[test for test in items if not _is_selected(test)])
    items[:] = filter(_is_selected, items)
    if WHY_SKIPPED in config.stash:
        for test in items:
            test.add_marker(pytest.mark.skip(config.stash[WHY_SKIPPED]))
