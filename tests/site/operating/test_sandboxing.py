"""Whether custom scorers are on, when the processes of a site do not share a container."""

import logging

import pytest

from scoring.programs import sandbox
from scoring.programs.sandbox import provided
from submissions.domain.common import sandboxing

pytestmark = pytest.mark.django_db


@pytest.fixture
def enter_container(monkeypatch):
    def enter(problem):
        monkeypatch.setattr(sandboxing, "_has_passed_here", False)
        monkeypatch.setattr(sandbox, "problem", lambda: problem)

    return enter


def test_one_worker_without_a_sandbox_turns_them_off_until_it_starts_with_one(enter_container, caplog):
    caplog.set_level(logging.INFO, "submissions")
    enter_container("No bubblewrap.")
    sandboxing.check_at_start(["worker"])
    enter_container(None)
    sandboxing.check_at_start(["background"])
    assert sandboxing.problem() == "No bubblewrap."
    assert caplog.messages == [
        "Custom scorers are off. No bubblewrap.",
        "Custom scorers are on: the sandbox passed its test.",
    ]

    sandboxing.check_at_start(["worker"])
    assert sandboxing.problem() is None


def test_a_process_does_not_take_a_workers_word_for_its_own_sandbox(enter_container):
    enter_container(None)
    sandboxing.check_at_start(["worker"])
    enter_container("No bubblewrap.")
    assert sandboxing.problem() == "No bubblewrap."


def test_an_install_without_the_extra_says_what_it_lacks(enter_container, monkeypatch):
    enter_container(None)
    monkeypatch.setattr(provided, "distributions", lambda: {"numpy": None, "rapidfuzz": None})
    assert "scipy, pandas, scikit-learn, pyyaml" in sandboxing.problem()
    assert '".[scorers]"' in sandboxing.problem()


def test_an_organizers_time_limit_ends_at_the_operators(settings):
    settings.SCORER_SECONDS = 100
    assert [sandboxing.limits(seconds).seconds for seconds in (30, 300)] == [30, 100]
