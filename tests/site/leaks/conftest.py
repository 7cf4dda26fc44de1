import pytest

from tests.site.leaks.world import World


@pytest.fixture(autouse=True)
def _no_rate_limits(settings):
    settings.API_REQUESTS_A_MINUTE = settings.UPLOADS_A_MINUTE = settings.CHECKS_AN_HOUR = 10**6


@pytest.fixture
def world(clock):
    return World(clock)
