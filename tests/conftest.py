import pytest
from hypothesis import HealthCheck, settings

from tests import needs

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    return needs.real_data()
