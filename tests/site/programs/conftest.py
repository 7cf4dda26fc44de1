import pytest

from submissions.domain.common import sandboxing
from tests.site.programs.steps import SCORER, TRUTH


@pytest.fixture(autouse=True)
def _sandbox(working_sandbox):
    """These tests run real scorers."""


@pytest.fixture
def load_custom(load, tmp_path):
    def load_custom(scorer=SCORER, truth=TRUTH, corpus=None, **settings):
        (tmp_path / "scorer.py").write_text(scorer)
        keys = {"task": "custom", "training": None, "development": None, "language": "", "encoding": ""}
        return load(truth=truth, corpus=keys | {"scorer": "scorer.py"} | (corpus or {}), **settings)

    return load_custom


@pytest.fixture
def bakeoff(load_custom):
    return load_custom().bakeoff


@pytest.fixture
def turn_off(monkeypatch):
    """Returns a function that turns custom scorers off, or on again with None."""
    return lambda problem: monkeypatch.setattr(sandboxing, "problem", lambda: problem)
