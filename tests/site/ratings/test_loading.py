"""Ratings in a manifest and in an archive."""

import json

import pytest
from django.core.management import call_command

from submissions.models import Run, Team
from tests.site.exchange.steps import refused
from tests.site.exchange.test_archive import command, empty_the_site, every_table
from tests.site.ratings.conftest import OUTPUT, TRUTH, Organizer, ratings_of, run

RATINGS = ratings_of(Ash=0, Elm=3)
RANKED = {"Elm a": (1, 5), "Ash a": (2, 2)}
SECOND_CORPUS_AND_BOARD = """
[[corpus]]
task = "mt"
slug = "more"
title = "More"
truth = "truth.txt"
input = "source.txt"
ratings = "more.csv"
rank_by = "human_z"

[[board]]
slug = "all"
title = "All"
corpora = ["mt/news", "mt/more"]
"""


def test_wmt22_ranked_by_people_loads_as_it_is(data, client):
    call_command("load", data / "wmt22-human" / "bakeoff.toml")
    [expected] = json.loads((data / "wmt22-human" / "expected.json").read_text()).values()
    rows = client.get("/api/v1/bakeoffs/wmt22-human/results/mt/liv-en/open").json()["runs"]
    assert [row["team"] for row in rows] == ["TartuNLP", "TAL-SJTU", "HuaweiTSC", "Liv4ever", "NiuTrans"]
    for row in rows:
        figures = expected[f"runs/{row['team']}.en"]
        assert {key: row["metrics"][key] for key in figures} == pytest.approx(figures, abs=1e-6)
        low, high = row["intervals"]["human_z"]
        assert low < figures["human_z"] < high
    assert rows[-1]["rank_range"] == [5, 5]


def test_ratings_stay_with_their_runs_whatever_is_loaded_later(load_mt):
    load_mt(RATINGS, rank_by="da")
    organizer = Organizer()
    assert organizer.figures() == RANKED
    assert load_mt(RATINGS, rank_by="da").new_editions == 0

    # Ash replaces its run, Oak sends the file that the others were rated for, and the truth is corrected.
    later = [run("Ash", TRUTH), run("Elm"), run("Oak")]
    load_mt(RATINGS, runs=later, truth=OUTPUT)
    assert organizer.figures() == {"Elm a": (1, 5), "Ash a": (None, None), "Oak a": (None, None)}

    Team.objects.filter(name="Elm").update(name="Ulme", name_key="ulme")
    load_mt(ratings_of(Ash=7, Elm=1, Oak=4, Yew=0), runs=[*later, run("Yew")], truth=OUTPUT)
    assert organizer.figures() == {"Ash a": (1, 9), "Oak a": (2, 6), "Ulme a": (3, 3), "Yew a": (4, 2)}


def test_a_load_does_not_undo_an_upload(load_mt):
    load_mt(RATINGS, rank_by="da")
    organizer = Organizer()
    organizer.rate(ratings_of(Ash=5, Elm=0))
    organizer.apply()
    assert "data of mt/news: ratings is" in refused(load_mt, ratings=RATINGS)
    load_mt(title="Renamed")
    assert organizer.figures()["Ash a"] == (1, 7)


def test_a_faulty_table_stops_the_whole_load(load_mt, load, tmp_path):
    assert "ratings.csv, line 2: No team called “Yew”" in refused(load_mt, ratings=ratings_of(Yew=0))
    assert "The task ws takes no ratings" in refused(load, corpus={"ratings": "ratings.csv"})


def test_an_archive_restores_them(load_mt, clock, tmp_path):
    load_mt(RATINGS, runs=[run("Oak"), run("Ash"), run("Elm")], rank_by="da")
    Team.objects.filter(name="Elm").update(name="Ulme", name_key="ulme")
    Run.objects.filter(entry__team__name="Ash").update(label="z")
    clock.to("results_public")
    before = every_table()
    command("archive", "spring", tmp_path / "spring.zip")
    empty_the_site()
    command("load", tmp_path / "spring.zip")
    assert every_table() == before
    assert Organizer().figures() == {"Ulme a": (1, 5), "Ash z": (2, 2), "Oak a": (None, None)}


def test_the_exports_and_a_board_rank_by_them(load_mt, clock, client, tmp_path):
    ratings = ratings_of("human_z", Ash=0, Elm=3)
    (tmp_path / "more.csv").write_text(ratings_of("human_z", Ash=40, Elm=43))
    runs = [run(team, corpus=corpus) for team in ("Ash", "Elm", "Oak") for corpus in ("news", "more")]
    load_mt(ratings, runs=runs, rank_by="human_z", more=SECOND_CORPUS_AND_BOARD)
    clock.to("results_public")
    rows = client.get("/api/v1/bakeoffs/spring/boards/all/closed").json()["teams"]
    assert [(row["score"], row["rank_range"]) for row in rows] == [(25, [1, 1]), (22, [2, 2])]
    assert "human_z_low" in client.get("/b/spring/results/mt/news/closed/?format=csv").text
    for export, figure in [("report", rb"human\_z"), ("static", b"5.0000")]:
        command(export, "spring", tmp_path / export)
        assert any(figure in path.read_bytes() for path in (tmp_path / export).rglob("*") if path.is_file())
