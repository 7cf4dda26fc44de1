import csv
import io

import pytest

from tests.bakeoffs import run_text
from tests.site.addresses import RESULTS, RESULTS_API, without_run_addresses
from tests.site.browser import parse, texts

RUNS = [
    {"team": "Cedar", "text": run_text(50)},
    {"team": "alder", "text": run_text(3)},
    {"team": "alder", "id": "b", "text": run_text(0)},
    {"team": "Birch", "text": run_text(3)},
]


@pytest.fixture
def publish(load, clock):
    def publish(runs):
        clock.to("results_public")
        load(runs=runs)

    return publish


def test_every_live_run_is_listed_and_only_primary_ones_are_ranked(publish, client):
    publish(RUNS)
    table = client.get(RESULTS_API).json()
    keys = ("team", "run", "primary", "rank", "rank_range", "overlaps_previous", "overlaps_leader")
    assert [[run[key] for key in keys] for run in table["runs"]] == [
        ["alder", "b", False, None, None, False, False],
        ["alder", "a", True, 1, [1, 2], False, False],
        ["Birch", "a", True, 1, [1, 2], True, False],
        ["Cedar", "a", True, 3, [3, 3], False, False],
    ]
    assert [(row["name"], row["rank_range"]) for row in table["references"]] == [
        ("baseline", None),
        ("topline", None),
    ]


def test_upload_order_changes_nothing(load, clock, client):
    clock.to("results_public")
    runs = [
        {"team": f"Team {wrong % 7}-{number}", "text": run_text(wrong)}
        for number, wrong in enumerate([9, 30, 9, 2, 14])
    ]
    load(runs=runs)
    load(runs=runs[::-1], slug="reversed")
    first, second = (
        client.get(RESULTS_API.replace("spring", slug)).json() for slug in ("spring", "reversed")
    )
    assert without_run_addresses(first) == without_run_addresses(second)


def test_the_page_has_places_references_and_its_method(publish, client):
    publish(RUNS)
    response = client.get(RESULTS)
    assert texts(response, "tbody .place") == ["–", "1", "1", "3"]
    assert texts(response, "tbody .rank") == ["", "1–2", "1–2", "3"]
    assert texts(response, "tfoot .team") == ["Baseline", "Topline"]
    assert "resamples of the test set's 60 sentences" in response.text


def sort_key(cell):
    """Percentages are padded, so that they sort by their value."""
    text = cell.casefold().replace("−", "-")
    return text.zfill(7) if text.endswith("%") else text


@pytest.mark.parametrize("view", ["all", "sighan2006"])
def test_every_column_sorts_both_ways_and_flags_stay_with_their_runs(publish, client, view):
    publish(RUNS)

    def sorted_by(sort):
        page = parse(client.get(RESULTS, {"columns": view, "sort": sort}).text)
        for reason in page.select(".why"):
            reason.decompose()
        rows = page.select(".standings tbody tr")
        return [[cell.get_text(" ", strip=True) for cell in row.select("th, td")] for row in rows]

    links = parse(client.get(RESULTS, {"columns": view}).text).select(".standings thead a")
    names = [link["href"].partition("sort=")[2].lstrip("-").removesuffix("#sorted") for link in links]
    flags = names.index("not_separated" if view == "all" else "overlaps")
    for position, name in enumerate(names):
        ascending, descending = sorted_by(name), sorted_by(f"-{name}")
        cells = [row[position] for row in ascending]
        assert cells == [row[position] for row in descending][::-1], name
        if position != flags:
            filled = list(filter(None, cells))
            assert filled == sorted(filled, key=sort_key), name
        [birch] = [row for row in ascending if "Birch" in row]
        assert birch[flags] == ("the one above" if name == "rank" else "the next better one")


def test_a_long_table_has_pages_and_its_exports_are_whole(publish, client):
    publish([RUNS[0], *({"team": f"Team {number}", "text": run_text(number)} for number in range(52))])
    for page, length in {1: 50, 2: 3, 99: 3, "x": 50}.items():
        assert len(texts(client.get(RESULTS, {"page": page}), ".standings tbody tr")) == length
    assert len(client.get(RESULTS, {"format": "csv"}).text.splitlines()) == 1 + 53 + 2
    whole, part = (client.get(RESULTS_API, query).json() for query in ({}, {"limit": 2, "offset": 50}))
    assert len(whole["runs"]) == 53
    assert whole["count"] == 53
    assert part == whole | {"runs": whole["runs"][50:52]}
    assert client.get(RESULTS_API, {"limit": 0}).status_code == 422


def test_csv_has_the_same_rows_as_json(publish, client):
    publish(RUNS)
    rows = list(
        csv.DictReader(io.StringIO(client.get(RESULTS, {"format": "csv"}).content.decode("utf-8-sig")))
    )
    table = client.get(RESULTS_API).json()
    for row, run in zip(rows, table["runs"] + table["references"], strict=True):
        assert row["team"] == (run["team"] or run["name"])
        assert {key: float(row[key]) for key in run["metrics"]} == run["metrics"]
        assert [float(row["f1_low"]), float(row["f1_high"])] == run["intervals"]["f1"]
        assert [int(row[key]) for key in ("best_rank", "worst_rank") if row[key]] == (run["rank_range"] or [])


def test_a_team_name_stays_text(publish, client):
    name = '=1+1,"<i>青河</i>"'
    publish([{"team": name, "text": run_text()}])
    assert '&lt;i&gt;<span lang="zh">青河</span>&lt;/i&gt;' in client.get(RESULTS).text
    assert list(csv.reader(io.StringIO(client.get(RESULTS, {"format": "csv"}).text)))[1][1] == "'" + name


def test_the_post_table_ranks_each_teams_best_and_leaves_the_official_one_alone(ann, clock, client):
    ann.submit(run_text(30))
    clock.to("results_public")
    official = client.get(RESULTS_API).json()
    ann.submit(run_text(1), "post", "a")
    assert client.get(RESULTS_API, {"round": "post"}).json()["runs"][0]["rank_range"] == [1, 1]
    ann.submit(run_text(9), "post", "b")
    post = client.get(RESULTS_API, {"round": "post"}).json()["runs"]
    assert [(run["run"], run["rank_range"]) for run in post] == [("a", [1, 1]), ("b", None)]
    assert "optimistic" in client.get(RESULTS, {"round": "post"}).text
    assert client.get(RESULTS_API).json() == official


def test_an_empty_table_and_odd_addresses(publish, client):
    publish([])
    assert "No run has been scored" in client.get(RESULTS, {"sort": "--x,,"}).text
    for address in (
        RESULTS + "?round=final",
        RESULTS.replace("closed", "secret"),
        RESULTS_API + "?round=%00",
        RESULTS_API + "x",
    ):
        assert client.get(address).status_code == 404
