import gc

import pytest
from hypothesis import HealthCheck, settings

from scoring.programs import sandbox
from tests import needs

pytest.register_assert_rewrite("tests.site.leaks.twins", "tests.site.leaks.formats")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Long tests start first, so that no core idles while another finishes one."""
    items.sort(key=_expected_seconds, reverse=True)


def _expected_seconds(test):
    if marker := test.get_closest_marker("takes"):
        return marker.kwargs["seconds"]
    if test.get_closest_marker("slow"):
        return 15
    starts_servers = test.path.is_relative_to(needs.ROOT / "tests" / "system")
    return 10 if starts_servers else 0


def pytest_collection_finish():
    gc.freeze()  # What has been imported stays to the end, so the garbage collector need not search it.


@pytest.fixture(scope="session")
def data():
    return needs.real_data()


@pytest.fixture(scope="session")
def working_sandbox():
    if problem := sandbox.problem():
        needs.missing(f"there is no sandbox ({problem})")
