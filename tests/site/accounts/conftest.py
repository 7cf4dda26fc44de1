import pytest


@pytest.fixture
def bakeoff(load):
    """With a licence, since the log of who accepted it outlives an account."""
    return load(corpus={"licence": "For research."}).bakeoff
