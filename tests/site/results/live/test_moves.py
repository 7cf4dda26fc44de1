"""How each team moved from the live table to the final one."""

import pytest

from scoring import File
from submissions.domain.background.jobs import Progress
from submissions.domain.datasets import scorers
from submissions.exchange import loading
from submissions.models import Score
from submissions.publishing import static_copy
from tests.bakeoffs import SENTENCES, run_text
from tests.site.addresses import RESULTS, RESULTS_API
from tests.site.browser import parse, statuses, texts
from tests.site.people import Participant

MOVES = RESULTS + "moves/"
MOVES_API = RESULTS_API + "/moves"
WRONG, RIGHT = run_text(1).splitlines(keepends=True)[:2]


@pytest.fixture
def _overfitted(bakeoff, ann, bo):
    """Ann has every live sentence right and no other. The others have the same error rate throughout."""
    corpus = ann.entry.corpus
    live = scorers.scorer(corpus.editions.get(part="live"))
    probes = [RIGHT * line + WRONG + RIGHT * (SENTENCES - line - 1) for line in range(SENTENCES)]
    results = live.score([File("probe", text.encode()) for text in probes])
    ann.submit("".join(WRONG if result.metrics["f1"] == 1 else RIGHT for result in results))
    bo.submit((WRONG + RIGHT) * (SENTENCES // 2))
    Participant("cy", bakeoff).submit((WRONG + RIGHT + RIGHT) * (SENTENCES // 3))


@pytest.mark.usefixtures("_overfitted")
def test_a_team_that_fitted_the_live_share_falls_beyond_the_noise(client, clock):
    clock.to("results_public")
    link = parse(client.get(RESULTS).text).select_one(".caption a")
    page = client.get(link["href"])
    assert texts(page, "tbody .team") == ["Team cy", "Team bo", "Team ann"]
    assert texts(page, "tbody .move") == ["Within the noise", "Within the noise", "Fell beyond the noise"]
    assert texts(page, "tbody .places")[2] == "▼\u00a02"
    assert "1 team moved by more than the noise" in page.text

    fallen = client.get(MOVES_API).json()["teams"][2]
    final = Score.objects.get(run__entry__team__name="Team ann", edition__part="final").value
    assert (fallen["live"]["rank"], fallen["final"]["rank"], fallen["verdict"]) == (1, 3, "worse")
    assert fallen["change"]["difference"] == pytest.approx(final - 1, abs=1e-6)


def test_only_organizers_see_it_before_the_final_table(ann, organizer, client, clock):
    assert "No run has been scored" in organizer.get(MOVES).text
    ann.submit(run_text(5))
    clock.to("results_public", seconds=-1)
    for address in (MOVES, MOVES_API):
        assert statuses(address, organizer, ann, client) == [200, 404, 404]
    clock.advance(seconds=1)
    assert statuses(MOVES, client) == statuses(MOVES_API, client) == [200]
    assert client.get(MOVES, {"round": "practice"}).status_code == 404


def test_the_static_copy_has_it_and_never_polls(bakeoff, ann, clock):
    ann.submit(run_text(5))
    clock.to("results_public")
    files = dict(static_copy.files(loading.operator(bakeoff), "https://example.org", Progress()))
    assert {"moves-ws-news-closed.html", "moves-ws-news-closed.json"} <= files.keys()
    assert any(b"This is the live table" in content for content in files.values())
    assert [
        name for name, content in files.items() if b"hx-get" in content or b"refreshes itself" in content
    ] == []
