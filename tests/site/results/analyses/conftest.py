import pytest

from submissions.domain.results.analyses import making
from tests.bakeoffs import run_text


@pytest.fixture(autouse=True)
def _analyses_at_once(settings):
    """Here a request does as it does on a real site, and leaves the analysis to a worker."""
    settings.ANALYSIS_WAIT_SECONDS = 0


@pytest.fixture
def runs(load, clock):
    """Two public runs."""
    listed = [{"team": "Alder", "text": run_text(10)}, {"team": "Birch", "text": run_text(25)}]
    run_ids = load(runs=listed).run_ids
    clock.to("results_public")
    return run_ids


@pytest.fixture
def made(monkeypatch):
    """The kind of each analysis that is made."""
    kinds = []
    content_of = making.content_of

    def noting(analysis):
        kinds.append(analysis.kind)
        return content_of(analysis)

    monkeypatch.setattr(making, "content_of", noting)
    return kinds
