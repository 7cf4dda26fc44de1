"""However a table is held and sent, its reader gets the same."""

import pytest

from submissions.domain.caching import lru
from submissions.domain.results import run_query
from submissions.domain.results.lineup import packed_figures, recipe, rows
from submissions.web.public import large_answers
from tests.bakeoffs import run_text
from tests.site.addresses import RESULTS, RESULTS_API

FILES = [RESULTS_API, f"{RESULTS_API}?offset=1&limit=3", f"{RESULTS}?format=csv&sort=-team"]


@pytest.fixture(autouse=True)
def _table(load, clock):
    load(runs=[{"team": f"Team {number}", "text": run_text(5 * number)} for number in range(1, 6)])
    clock.to("results_public")


@pytest.mark.parametrize("most_runs_in_request", [0, 500])
def test_packed_figures_and_streamed_blocks_change_no_byte(client, monkeypatch, most_runs_in_request):
    usual = [client.get(address).content for address in FILES]
    lru.clear_all()
    monkeypatch.setattr(recipe, "MOST_RUNS_IN_REQUEST", most_runs_in_request)
    monkeypatch.setattr(packed_figures, "FEWEST_PACKED", 0)
    monkeypatch.setattr(run_query, "MOST_FIGURES", 0)
    monkeypatch.setattr(rows, "ROWS_A_TURN", 2)
    monkeypatch.setattr(large_answers, "CELLS_A_BLOCK", 100)
    monkeypatch.setattr(large_answers, "MOST_CELLS_IN_MEMORY", 0)
    assert [b"".join(client.get(address).streaming_content) for address in FILES] == usual
    for address in (f"{RESULTS}?columns=all&sort=recall", "/b/spring/"):
        assert client.get(address).status_code == 200


def test_tables_share_packed_figures():
    packer = packed_figures.packer_for(("f", "undefined", "absent"))
    json = '{"undefined": null, "f": 0.1}'
    figures = packer.pack(json)
    assert list(figures.items()) == [("f", 0.1), ("undefined", None), ("absent", None)]
    assert packer.pack(json) is figures
