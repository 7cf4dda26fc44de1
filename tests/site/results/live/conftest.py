import pytest

LIVE = """shape = "live"
live_seed = "a-seed-for-the-tests"
[[round]]
slug = "evaluation"
live_share = 0.4
[[round]]
slug = "post"
live_share = 0.4
"""


@pytest.fixture
def bakeoff(load):
    return load(more=LIVE).bakeoff
