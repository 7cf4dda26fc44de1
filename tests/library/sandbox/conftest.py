import functools

import pytest

from scoring.programs import sandbox
from tests import needs

problem = functools.cache(sandbox.problem)


@pytest.fixture
def working_sandbox():
    if problem():
        needs.missing(f"there is no sandbox ({problem()})")
