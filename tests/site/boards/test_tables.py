import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from submissions.domain.organizing import rulings
from submissions.exchange import loading
from submissions.models import Edition, Run
from submissions.web import pages
from tests.bakeoffs import run_text
from tests.site.boards.conftest import CORPORA, WRONG
from tests.site.browser import among, parse, statuses, texts
from tests.site.mishaps import forget_figures
from tests.site.people import Person

PAGE = "/b/spring/boards/all/closed/"
API = "/api/v1/bakeoffs/spring/boards/all/closed"
BY_CORPUS = "/b/spring/results/closed/"


def by_team(client, key="score", address=API):
    return {team["team"]: team[key] for team in client.get(address).json()["teams"]}


def names(client, address):
    return texts(client.get(address), ".board tbody .team > :first-child")


def rank_by_an_error(*slugs):
    """As if a correction had made lower better there."""
    for edition in Edition.objects.filter(corpus__slug__in=slugs):
        edition.columns = [column | {"lower_is_better": True} for column in edition.columns]
        edition.save()
        for score in edition.scores.all():
            score.value = -score.value
            score.replicates = (-score.evidence(edition).replicates).tobytes()
            score.save()


def test_a_board_has_the_weighted_mean_of_the_tables_with_intervals_and_ranges(three, client):
    three({"weights": [2, 1, 1]})
    teams = client.get(API).json()["teams"]
    assert [(team["team"], team["rank"], team["rank_range"]) for team in teams] == [
        ("Alder", 1, [1, 2]),
        ("Birch", 2, [1, 2]),
        ("Cedar", 3, [3, 3]),
        ("Dogwood", None, None),
    ]
    for name in CORPORA:
        runs = client.get(f"/api/v1/bakeoffs/spring/results/{name}/closed").json()["runs"]
        shown = {team["team"]: team["scores"][name] for team in teams if team["scores"][name]}
        assert shown == {run["team"]: run["metrics"]["f1"] for run in runs}
    for team in teams[:3]:
        news, web, talk = team["scores"].values()
        assert team["score"] == pytest.approx((2 * news + web + talk) / 4)
        assert team["interval"][0] < team["score"] < team["interval"][1]
    assert (teams[3]["score"], teams[3]["interval"]) == (None, None)
    assert [team["best_in"] for team in teams] == [["ws/news", "ws/talk"], ["ws/web"], [], ["ws/news"]]
    assert [team["not_separated_in"] for team in teams] == [[], ["ws/news"], [], []]

    rows = list(csv.DictReader(io.StringIO(client.get(PAGE + "?format=csv").content.decode("utf-8-sig"))))
    assert [row["team"] for row in rows] == [*WRONG, "baseline", "topline"]
    assert float(rows[0]["score_low"]) == teams[0]["interval"][0]
    assert (rows[3]["score"], rows[3]["ws/news"], rows[3]["ws/web"]) == ("", "1.0", "")


def test_the_page_marks_the_best_without_colour_and_sorts_by_any_column(three, client):
    three({})
    page = client.get(PAGE)
    assert texts(page, ".board tbody td:nth-child(7)") == [
        "★ 1.0000 (the best)",
        "☆ 0.9876 (not separated from the best)",
        "0.7170",
        "★ 1.0000 (the best)",
    ]
    assert texts(page, ".below-a-line .team")[-1] == "Cedar"
    assert texts(page, ".matrix tbody tr:last-child td")[0].startswith("▼")
    assert names(client, PAGE + "?sort=-ws/web") == ["Birch", "Alder", "Cedar", "Dogwood"]
    assert names(client, PAGE + "?sort=ws/web") == ["Cedar", "Alder", "Birch", "Dogwood"]
    assert names(client, PAGE + "?sort=-team") == sorted(WRONG, reverse=True)
    assert names(client, PAGE + "?sort=--nonsense") == list(WRONG)
    for link in parse(page.text).select(".board a, .toolbar a"):
        assert client.get(link["href"] if link["href"][0] == "/" else PAGE + link["href"]).status_code == 200


def test_mean_ranks_and_missing_corpora(three, client):
    three({"combine": "mean_rank"})
    assert by_team(client) == pytest.approx({"Alder": 4 / 3, "Birch": 5 / 3, "Cedar": 3, "Dogwood": None})
    assert all(1 <= low <= high <= 3 for low, high in filter(None, by_team(client, "interval").values()))
    three({"missing": "worst"})
    assert by_team(client) == pytest.approx({"Alder": 1.5, "Birch": 2, "Dogwood": 9.5 / 3, "Cedar": 10 / 3})
    three({"combine": "mean"})
    cedar = by_team(client, "scores")["Cedar"]
    assert by_team(client)["Dogwood"] == pytest.approx((1 + cedar["ws/web"] + cedar["ws/talk"]) / 3)


def test_lower_can_be_better_and_unlike_metrics_fall_back_on_ranks(three, client):
    three({})
    means = by_team(client)
    rank_by_an_error("web")
    assert client.get(API).json()["combine"] == "mean_rank"
    assert "differ in direction or scale" in client.get(PAGE).text

    rank_by_an_error("news", "talk")
    forget_figures()
    assert by_team(client) == means
    assert names(client, PAGE) == ["Cedar", "Birch", "Alder", "Dogwood"]
    low, high = by_team(client, "interval")["Cedar"]
    assert low < means["Cedar"] < high
    assert by_team(client, "best_in")["Cedar"] == CORPORA


def test_parallel_corpora_have_wider_intervals_when_their_errors_go_together(three, client):
    def width():
        low, high = by_team(client, "interval")["Alder"]
        return high - low

    three({}, wrong={"Alder": [20, 20, 20]})
    independent = width()
    three({"parallel": True}, wrong={"Alder": [20, 20, 20]})
    assert width() / independent == pytest.approx(3**0.5, rel=0.1)


def test_several_corpora_get_the_table_without_a_board(three, client, load):
    three()
    assert names(client, BY_CORPUS) == list(WRONG)
    assert by_team(client, "best_in", "/api/v1/bakeoffs/spring/results/closed")["Birch"] == ["ws/web"]
    for address in ("/b/spring/results/", "/b/spring/results/ws/web/closed/"):
        assert f'href="{BY_CORPUS}"' in client.get(address).text
    load(slug="single")
    absent = [PAGE, API, "/b/single/results/closed/", "/b/spring/results/none/", BY_CORPUS + "?round=none"]
    assert {client.get(address).status_code for address in absent} == {404}


def test_a_board_is_as_hidden_as_its_most_hidden_corpus(three, client, clock):
    bakeoff = three({}, corpus={"withhold_development": True}, web={"withhold_development": True})
    organizer = Person("organizer")
    bakeoff.organizers.add(organizer.user)
    assert f'href="{PAGE}"' in client.get("/b/spring/results/ws/web/closed/").text
    clock.to("results_public", seconds=-1)
    assert statuses(PAGE, client, organizer) == [404, 200]
    assert statuses(API + "?round=practice", client, organizer) == [404, 200]
    assert client.get("/api/v1/bakeoffs/spring/boards").json()["items"] == []
    assert "All texts" not in client.get("/b/spring/results/ws/web/closed/?round=practice").text
    practice = client.get("/api/v1/bakeoffs/spring/results/closed?round=practice").json()
    assert [column["corpus"] for column in practice["corpora"]] == ["ws/web", "ws/news"]


def test_site_numbers_hide_the_names_and_their_order(three, client):
    three({}, wrong={"Zelkova": [5, 5, 5], "Alder": [5, 5, 5]}, more="anonymous = true")
    for address in (PAGE, PAGE + "?sort=team", BY_CORPUS):
        assert names(client, address) == ["Site 1", "Site 2"]
    assert by_team(client, "rank") == {"Site 1": 1, "Site 2": 1}
    everything = "".join(
        client.get(address).text for address in (PAGE, PAGE + "?format=csv", "/b/spring/results/")
    )
    assert among(everything, "Zelkova", "Alder") == []


def test_it_follows_primary_runs_rulings_withdrawals_and_corrections(three, load, client, clock, tmp_path):
    organizer = loading.operator(three({}))
    before = by_team(client)
    cedars = Run.objects.get(entry__team__name="Cedar", entry__corpus__slug="news")
    (tmp_path / "better.txt").write_text(run_text(0))
    keys = 'team = "Cedar"\ntask = "ws"\ncorpus = "news"\ntrack = "closed"\nid = "b"\nfile = "better.txt"'
    three({}, more=f"[[run]]\n{keys}\nreceived = 2030-01-21T00:00:00Z")
    better = Run.objects.get(label="b")
    rulings.set_primary(organizer, better, "It was meant.")
    assert by_team(client)["Cedar"] > before["Cedar"]

    Run.objects.filter(pk=better.pk).update(withdrawn_at=clock.now)
    assert by_team(client) == before
    rulings.set_disqualified(organizer, cedars, True, "It used the truth.")
    assert by_team(client) == before | {"Cedar": None}

    three({}, truth=run_text(1))
    assert by_team(client, "scores")["Alder"]["ws/news"] < 1
    assert by_team(client)["Alder"] != before["Alder"]


def test_a_corpus_that_lacks_the_track_is_left_out(three, client):
    three({}, wrong={"Alder": [0, None, 10]}, web={"tracks": ["open", "speech"]})
    assert list(by_team(client, "scores")["Alder"]) == ["ws/news", "ws/talk"]
    assert by_team(client, "rank") == {"Alder": 1}
    assert "do not count here: ws/web" in client.get(PAGE).text
    for address in ("results/", "boards/all/open/", "boards/all/speech/", "results/ws/web/speech/"):
        assert client.get(f"/b/spring/{address}").status_code == 200


def test_the_queries_do_not_grow_with_the_teams(three, client):
    def queries():
        counts = []
        for address in (PAGE, API, BY_CORPUS, "/b/spring/results/"):
            forget_figures()
            with CaptureQueriesContext(connection) as captured:
                assert client.get(address).status_code == 200
            counts.append(len(captured))
        return counts

    three({})
    few = queries()
    three({}, wrong=WRONG | {f"Team {number}": [number, 3, 7] for number in range(4)})
    assert queries() == few


def test_the_headings_say_where_lower_is_better(three, client):
    three({})
    rank_by_an_error("web")
    assert texts(client.get(BY_CORPUS), ".board thead .hint") == ["F\u00a0↓", "F", "F"]
    assert texts(client.get(PAGE), ".board thead .ranking") == ["Mean rank\u00a0↓"]
    assert "(lower is better)" in texts(client.get("/b/spring/results/"), ".opening")[0]

    rank_by_an_error("news", "talk")
    assert "Lower is better." in texts(client.get(BY_CORPUS), ".caption")[0]


def test_a_board_says_who_won_and_why_a_team_has_no_place(three, client):
    three({"weights": [2, 1, 1]})
    page = client.get(PAGE)
    [opening] = texts(page, ".opening")
    assert (
        opening
        == f"Alder has the best mean F, {by_team(client)['Alder']:.4f}. One other team cannot be separated from it."
    )
    assert texts(page, ".board tbody :is(.place, .rank)") == ["1", "1–2", "2", "1–2", "3", "3", "–", ""]
    assert texts(page, ".board tbody .flags") == ["", "the best the one above", "", ""]
    assert texts(page, ".board .why") == ["Not ranked: no run in web, talk"]
    assert texts(client.get(BY_CORPUS), ".opening, .why") == []

    pages = [client.get(link["href"]) for link in parse(page.text).select(".board tbody .team a")]
    assert [texts(of_team, "h1")[0] for of_team in pages] == list(WRONG)
    places = [texts(of_team, ".team-results td:nth-child(2)")[0] for of_team in pages[2:]]
    assert places == ["3 of 3", "Not ranked: no run in web, talk"]


def test_numbers_in_names_sort_by_their_value(three, client):
    three({}, wrong={"Site 10": [5, 5, 5], "Site 2": [5, 5, 5]})
    for address in (PAGE, PAGE + "?sort=team", BY_CORPUS):
        assert names(client, address) == ["Site 2", "Site 10"]


def test_a_print_names_the_bakeoff_and_says_which_rows_it_holds(three, client, monkeypatch):
    three({})
    monkeypatch.setattr(pages, "ROWS_A_PAGE", 3)
    part = client.get(PAGE + "?sort=team")
    title, note = texts(part, ".only-printed")
    assert title == "Spring bakeoff"
    assert among(note, "Sorted by “Team”", "rows 1–3 of 4") == ["Sorted by “Team”", "rows 1–3 of 4"]
    [link] = parse(part.text).select(".more-rows a")
    assert names(client, PAGE + link["href"]) == list(WRONG)
    assert "holds only" not in client.get(PAGE + link["href"]).text
