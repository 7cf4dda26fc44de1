"""What a standings page adds to its table, and the overview of all tables."""

import csv
import dataclasses
import io
import re

import pytest
from django.core.cache import caches

from scoring.stats import ranks
from submissions.models import Score, Team
from tests.bakeoffs import run_text
from tests.site.addresses import RESULTS, RESULTS_API
from tests.site.browser import texts
from tests.site.mishaps import failing
from tests.site.people import Participant

RUNS = [
    {"team": "Alder", "text": run_text(0)},
    {"team": "Alder", "id": "b", "text": run_text(1)},
    {"team": "Birch", "text": run_text(20)},
    {"team": "Cedar", "text": run_text(22)},
    {"team": "Dogwood", "text": run_text(50)},
    {"team": "Birch", "track": "open", "text": run_text(10)},
    {"team": "Elm", "track": "open", "text": run_text(60)},
    {"team": "Fir", "round": "post", "text": run_text(21)},
    {"team": "Fir", "round": "post", "id": "b", "text": run_text(40)},
]


@pytest.fixture(autouse=True)
def _finished(load, clock):
    load(runs=RUNS)
    clock.to("results_public")


def rows(client, **filters):
    return client.get(RESULTS_API, filters).json()["runs"]


def test_lines_part_the_groups_only_in_the_order_of_scores(client):
    assert [row["name"] for row in rows(client) if row["below_a_line"]] == ["Birch a", "Dogwood a"]
    lines = [
        client.get(RESULTS, {"sort": sort}).text.count('class="below-a-line"')
        for sort in ("", "rank", "team", "f1")
    ]
    assert lines == [2, 2, 0, 0]


def test_the_plot_puts_every_row_and_both_references_on_one_scale(client):
    plot = client.get(RESULTS).context["plot"]
    places = {row.metrics["f1"]: float(bar.at[:-1]) for row, bar in plot.bars}
    assert [name for name, _ in plot.marks] == ["baseline", "topline"]
    assert sorted(places, key=places.get) == sorted(places)
    for _, bar in plot.bars:
        assert 0 < float(bar.low[:-1]) <= float(bar.at[:-1]) <= float(bar.high[:-1]) < 100
    assert len(plot.scale.ticks) >= 2


def test_each_cell_of_the_matrix_has_the_tables_verdict_and_leads_to_its_comparison(client):
    response = client.get(RESULTS)
    verdicts = [[cell and cell.verdict for cell in cells] for _, cells in response.context["matrix"]]
    assert verdicts[1] == ["worse", None, "", "better"]
    rank_ranges = [(1 + line.count("worse"), 4 - line.count("better")) for line in verdicts]
    assert rank_ranges == [row.rank_range for row, _ in response.context["matrix"]]
    links = re.findall(r'href="(/b/spring/compare/[^"]+)"', response.text)
    assert len(links) == 12
    assert "Alder (run a) against Birch" in client.get(links[0].replace("&amp;", "&")).text


def test_the_filters_are_in_the_address_of_the_page_and_its_exports(client):
    assert [row["name"] for row in rows(client, primary=1)] == ["Alder a", "Birch a", "Cedar a", "Dogwood a"]
    together = rows(client, primary=1, all_tracks=1)
    assert [(row["team"], row["track"], row["rank"]) for row in together[:3]] == [
        ("Alder", "closed", 1),
        ("Birch", "open", 2),
        ("Birch", "closed", 3),
    ]
    page = client.get(RESULTS, {"primary": 1, "all_tracks": 1}).text
    assert "is not official" in page
    assert "?primary=1&amp;all_tracks=1&amp;sort=team" in page
    sheet = client.get(RESULTS, {"primary": 1, "all_tracks": 1, "format": "csv"}).content.decode("utf-8-sig")
    exported_tracks = [row["track"] for row in csv.DictReader(io.StringIO(sheet))]
    assert exported_tracks[:6] == [row["track"] for row in together]


def test_post_runs_are_set_against_the_official_ones_and_alter_none(client):
    mixed = rows(client, post=1)
    assert [row for row in mixed if row["round"] == "evaluation"] == rows(client)
    assert [row["name"] for row in mixed[2:5]] == ["Birch a", "Fir a", "Cedar a"]
    assert mixed[3]["rank_range"] is None
    assert mixed[3]["would_rank"] == [2, 4]
    assert len(mixed) == 6
    assert "(2–4)" in client.get(RESULTS, {"post": 1}).text


def test_shares_of_the_topline_and_of_the_gap(client):
    answer = client.get(RESULTS_API).json()
    baseline, topline = (row["metrics"]["f1"] for row in answer["references"])
    for row in answer["runs"]:
        assert row["of_topline"] == pytest.approx(row["metrics"]["f1"] / topline, abs=1e-6)
        share_of_gap = (row["metrics"]["f1"] - baseline) / (topline - baseline)
        assert row["of_gap"] == pytest.approx(share_of_gap, abs=1e-6)
    assert ">88.0%<" in client.get(RESULTS, {"columns": "all"}).text


def test_ranking_happens_once_for_each_change_and_never_for_a_view(client, bakeoff, monkeypatch):
    rankings = []
    rank = ranks.Ranking

    def count_and_rank(runs, *earlier):
        rankings.append(len(runs))
        return rank(runs, *earlier)

    monkeypatch.setattr(ranks, "Ranking", count_and_rank)
    for address in (
        RESULTS,
        RESULTS + "?sort=team",
        RESULTS + "?primary=1",
        RESULTS + "?post=1",
        RESULTS_API,
    ):
        client.get(address)
    assert rankings == [4]
    Participant("new", bakeoff).submit(round="post")
    for _ in range(2):
        client.get(RESULTS)
        client.get(RESULTS + "?round=post")
    assert rankings == [4, 2]


def test_tables_are_shown_while_the_cache_is_down(client, monkeypatch):
    before = rows(client)

    monkeypatch.setattr(caches["figures"], "get", failing(ConnectionError))
    assert rows(client) == before


def test_an_undefined_score_never_ranks(client):
    score = Score.objects.get(run__entry__team__name="Cedar")
    Score.objects.filter(pk=score.pk).update(value=None, metrics=score.metrics | {"f1": None}, intervals={})
    assert [(row["team"], row["rank"]) for row in rows(client, post=1)[-2:]] == [
        ("Dogwood", 3),
        ("Cedar", None),
    ]
    assert client.get(RESULTS).status_code == client.get(f"/b/spring/runs/{score.run_id}/").status_code == 200


def test_the_overview(client, clock):
    Team.objects.filter(name__in=["Alder", "Birch"]).update(country="SG")
    context = client.get("/b/spring/results/").context
    closed, opened = context["best"]
    assert closed.row.team == "Alder"
    assert opened.row.team == "Birch"
    assert closed.difficulty == ["0.5000"]

    [contrast] = context["contrasts"]
    gain = rows(client, all_tracks=1)[2]["metrics"]["f1"] - 0.88
    assert [pair.closed.team for pair in contrast.pairs] == ["Birch"]
    assert contrast.mean_gain == pytest.approx(gain)
    assert 0 < contrast.gain_interval[0] < gain < contrast.gain_interval[1]

    groups = {
        heading: list(map(dataclasses.astuple, group)) for heading, group in context["participation"].groups()
    }
    assert groups["Track"] == [("Closed", 4, 5), ("Open", 2, 2)]
    assert groups["Country or region"] == [("Not given", 3, 3), ("Singapore", 2, 4)]
    assert list(groups) == ["Track", "Country or region"]  # One corpus and one task would repeat the totals.
    page = client.get("/b/spring/results/")
    assert texts(page, ".standings tbody tr > *")[:6] == ["Alder", "2", "", "Birch", "1", "1"]
    clock.to("results_public", seconds=-1)
    assert client.get("/b/spring/results/").status_code == 404


def test_the_call_leads_to_the_results_once_they_are_public(clock, client):
    for seconds, buttons in ((-1, []), (0, ["See the results"])):
        clock.to("results_public", seconds=seconds)
        for address in ("/", "/b/spring/"):
            assert texts(client.get(address), '.button[href="/b/spring/results/"]') == buttons
