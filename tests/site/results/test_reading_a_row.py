"""What a row says to a stranger, and that the page, the CSV, the JSON and the report say the same."""

import csv
import io

import pytest

from submissions.domain.background.jobs import Progress
from submissions.domain.common.ordering import natural
from submissions.models import Bakeoff, Corpus, Run
from submissions.publishing import export_files
from tests.bakeoffs import run_text
from tests.site.addresses import RESULTS, RESULTS_API
from tests.site.browser import parse, texts
from tests.site.programs.steps import SCORER, TRUTH

RUNS = [
    {"team": "Site 10", "text": run_text(2)},
    {"team": "Site 2", "text": run_text(2)},
    {"team": "Site 2", "id": "b", "text": run_text(3)},
    {"team": "Birch", "text": run_text(5)},
    {"team": "Cedar", "text": run_text(25)},
    {"team": "Dogwood", "text": run_text(27)},
    {"team": "Elm", "round": "post", "text": run_text(5)},
    {"team": "Fir", "round": "post", "text": run_text(55)},
    {"team": "Gum", "round": "post", "text": run_text(55)},
]


@pytest.fixture
def finished(load, clock):
    load(runs=RUNS)
    clock.to("results_public")


def sheet(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def report():
    return dict(export_files.files("report", Bakeoff.objects.get(), "http://testserver", Progress()))


def test_places_and_flags_agree_with_the_ranges_and_the_opening_everywhere(finished, client):
    page = client.get(RESULTS)
    assert texts(page, ".standings tbody .team")[:3] == [
        "Site 2 run a",
        "Site 10",
        "Site 2 run b Not ranked: another run of the team counts",
    ]
    assert texts(page, "tbody .place") == ["1", "1", "–", "3", "4", "5"]
    assert texts(page, "tbody .rank") == ["1–3", "1–3", "", "1–3", "4–5", "4–5"]
    assert texts(page, "tbody .flags") == [
        "",
        "the one above",
        "",
        "the best the one above",
        "–",
        "the one above",
    ]
    assert "One other team cannot be separated from them." in page.text
    assert page.text.index("How to read this.") < page.text.index('id="legend"')

    runs = client.get(RESULTS_API).json()["runs"]
    assert [run["not_separated_from_best"] for run in runs] == [False, False, False, True, False, False]
    assert [run["unranked_because"] for run in runs[1:3]] == [None, "other_run_counts"]
    assert [run["url"] for run in runs] == [link["href"] for link in parse(page.text).select("tbody .team a")]
    assert runs[0]["url"] == f"/b/spring/runs/{runs[0]['number']}/"
    assert runs[0]["url"] == Run.objects.get(pk=runs[0]["number"]).get_absolute_url()
    rows = sheet(client.get(RESULTS, {"format": "csv"}).content)
    assert [row["rank"] or "–" for row in rows[:6]] == texts(page, "tbody .place")

    files = report()
    printed = sheet(files["tables/results-ws-news-closed.csv"])[:6]
    assert [row["Place"] for row in printed] == texts(page, "tbody .place")
    assert [row["Run"] for row in printed] == ["a", "a †", "b (another run counts)", "a †‡", "a", "a †"]
    assert "Cr" not in printed[0]
    assert "Cr" in sheet(files["tables/sighan2006-ws-news-closed.csv"])[0]
    assert b"One other team cannot be separated" in files["tables/results-ws-news-closed.md"]


def test_post_runs_have_flags_and_keep_their_range(finished, client):
    rows = {row["team"]: row for row in sheet(client.get(RESULTS, {"post": 1, "format": "csv"}).content)}
    flags = ["not_separated_from_above", "not_separated_from_best", "overlaps_previous"]
    assert [rows["Elm"][key] for key in flags] == ["true", "true", "true"]
    assert [rows["Fir"][key] for key in flags] == ["false", "false", "false"]
    assert [rows["Gum"][key] for key in flags] == ["true", "false", "true"]
    assert [rows["Elm"][key] for key in ("rank", "would_rank_best", "would_rank_worst")] == ["", "1", "4"]
    assert "Elm Not ranked: sent after the deadline" in texts(client.get(RESULTS, {"post": 1}), "tbody .team")


def test_the_columns_are_few_and_the_others_a_click_away(finished, client):
    def headings(link):
        address = parse(client.get(RESULTS).text).find("a", string=link)["href"]
        return texts(client.get(RESULTS + address.removeprefix(RESULTS)), ".standings thead th")

    first = ["Place", "Could rank", "Team", "F", "95% interval", "Cannot be separated from"]
    assert headings("Main columns") == [*first, "R", "P", "Roov", "Riv"]
    assert headings("All columns")[len(first) :] == [
        *("Run", "R", "Cr", "P", "Cp", "Roov", "Riv"),
        *("Share of the topline's score", "Progress from baseline to topline"),
    ]
    of_2006 = ["Place", "Team", "Run", "R", "Cr", "P", "Cp", "F", "Roov", "Riv", "Overlaps, by the 2006 rule"]
    assert headings("As SIGHAN 2006 printed it") == of_2006
    assert texts(client.get(RESULTS, {"sort": "cp", "columns": "?"}), "#sorted") == ["Cp"]
    Corpus.objects.update(columns=["f1", "cr"])
    assert headings("Main columns") == [*first, "Cr"]


def test_a_task_without_margins_keeps_its_overlap_flags(load, clock, client):
    lines = "".join(f"the river rose {day} times in the night\n" for day in range(10))
    runs = [{"team": team, "task": "mt", "text": lines} for team in ("Alder", "Birch")]
    corpus = {"task": "mt", "input": "development.txt", "training": None, "development": None}
    clock.to("results_public")
    load(truth=lines, corpus=corpus | {"language": "en", "encoding": ""}, runs=runs)
    page = client.get("/b/spring/results/mt/news/closed/?columns=sighan2006")
    assert texts(page, ".views [aria-current]") == ["With SIGHAN 2006's overlap flags"]
    assert texts(page, "tbody .flags") == ["", "the top run the one above"]


def test_a_custom_scorers_page_is_headed_by_its_corpus_and_explains_each_column(
    working_sandbox, load, clock, client, tmp_path
):
    (tmp_path / "scorer.py").write_text(SCORER)
    corpus = {"task": "custom", "training": None, "development": None, "language": "", "encoding": ""}
    clock.to("results_public")
    runs = [{"team": "Alder", "task": "custom", "text": TRUTH}]
    load(truth=TRUTH, corpus=corpus | {"scorer": "scorer.py"}, runs=runs)
    page = client.get("/b/spring/results/custom/news/closed/")
    assert texts(page, "h1") == ["News"]
    headings = texts(page, ".standings thead .figure:not(.interval)")
    assert sorted(", ".join(texts(page, ".legend .terse dt")).split(", ")) == sorted(headings)


def test_numbers_in_names_sort_by_their_value(finished, client):
    teams = texts(client.get(RESULTS, {"sort": "team", "primary": 1}), ".standings tbody .team")
    assert teams[-2:] == ["Site 2", "Site 10"]
    names = ["a", "a 02", "a 2", "A 9b", "a 10", "a 100", "b"]
    assert sorted(set(names), key=natural) == names


def test_a_far_baseline_is_marked_at_the_edge_of_the_plot(load, clock, client):
    load(runs=[{"team": "Alder", "text": run_text(1)}, {"team": "Birch", "text": run_text(2)}])
    clock.to("results_public")
    page = client.get(RESULTS)
    assert texts(page, ".plot tr:has(.off-scale) > *")[:2] == ["Baseline", "← off the scale"]
    assert page.context["plot"].scale.start > 0.95
    files = report()
    for suffix in ("svg", "tex"):
        assert b"off the scale" in files[f"plots/results-ws-news-closed.{suffix}"]


@pytest.mark.parametrize(("wrong", "is_outscored"), [(0, True), (5, False), (9, False)])
def test_an_unranked_run_that_outscores_the_winner_is_pointed_out(load, clock, client, wrong, is_outscored):
    load(runs=[{"team": "Alder", "text": run_text(5)}, {"team": "Alder", "id": "b", "text": run_text(wrong)}])
    clock.to("results_public")
    assert bool(texts(client.get(RESULTS), "#outscored")) == is_outscored
    assert not texts(client.get(RESULTS, {"primary": 1}), "#outscored")


def test_a_page_offers_and_explains_only_what_it_has(load, clock, client):
    load(runs=[{"team": "Alder", "text": run_text(40)}], corpus={"training": None, "tracks": ["closed"]})
    clock.to("results_public")
    page = client.get(RESULTS)
    assert texts(page, ".toolbar a") == ["Evaluation round", "Post round", "With post runs", "CSV", "JSON"]
    assert "hollow dot" not in page.text
    assert "How to read this." not in page.text
    assert "There is no post run to add." in client.get(RESULTS, {"post": 1}).text


def test_a_page_with_unranked_runs_offers_to_hide_them(finished, client):
    page = client.get(RESULTS, {"post": 1})
    assert texts(page, ".switches a") == ["Primary runs only", "With post runs"]
    assert "hollow dot" in page.text
    assert "best post run is listed too" in page.text


def test_a_view_that_drops_the_order_starts_at_its_first_page(finished, client):
    page = parse(client.get(RESULTS, {"sort": "team", "page": 2}).text)
    links = [link["href"] for link in page.select(".views a")]
    assert [("sort=" in link, "page=" in link) for link in links] == [
        (False, False),
        (True, True),
        (False, False),
    ]
