import pytest

from tests.bakeoffs import run_text


@pytest.fixture
def finished(load, clock):
    """Load a bakeoff with public results. Each team is given with its number of wrong sentences."""

    def finished(wrong, more_runs=(), **settings):
        runs = [{"team": team, "text": run_text(sentences)} for team, sentences in wrong.items()]
        clock.to("results_public")
        return load(runs=[*runs, *more_runs], **settings).bakeoff

    return finished
