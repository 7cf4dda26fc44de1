"""AfriSenti, from its files as published to its board, with no manifest."""

import json

import pytest
from playwright.sync_api import expect

from tests.system.people import Person
from tests.system.servers import wait_for
from tests.system.visitor import Visitor

LANGUAGES = ["pcm", "sw", "twi"]
SCHEDULE = {
    "Registration opens": "2023-01-01T00:00",
    "Training data is released": "2023-01-02T00:00",
    "Test input is released": "2023-01-10T00:00",
    "Deadline": "2023-01-31T00:00",
    "Teams see their scores": "2023-02-01T00:00",
    "Results are public": "2023-02-02T00:00",
}


def describe_the_bakeoff(chair):
    chair.open("/new/")
    chair.send("Create the draft", {"Title": "AfriSenti", "Short name": "afrisenti"})
    chair.follow("Settings")
    chair.send("Save", {"Call for participation": "Sentiment in tweets.", "Tracks": "closed"})
    chair.follow("Rules and pages")
    chair.send("Save the rules", {"Rules": "Use the training data only."})
    chair.follow("Schedule")
    chair.send("Save the schedule", SCHEDULE)
    chair.sees("The schedule is saved")


def add_the_corpora(chair, folder):
    chair.follow("Corpora")
    chair.unfold("Add many corpora at once")
    files = sorted(folder.glob("*.tsv"))
    chair.send("Add them", {"Task": {"Classification"}, "Files, or a zip": files})
    expect(chair.page.get_by_text("Ranked by Macro F1")).to_have_count(3, timeout=120_000)
    chair.unfold("The metric that ranks")
    chair.send("Rank all by this", {"Rank by": {"Weighted F1 (weighted_f1)"}})
    expect(chair.page.get_by_text("Ranked by Weighted F1")).to_have_count(3, timeout=120_000)


def add_the_board_and_publish(chair):
    chair.follow("Boards")
    chair.send("Add the board", {"Title": "All languages", "Short name": "all"})
    chair.sees("The board is added", "label/pcm, label/sw, label/twi")
    chair.follow("Dashboard")
    chair.press("Publish the bakeoff")
    chair.sees("The bakeoff is published")


def upload_for(chair, team, runs):
    """The runs have the published ids, which a team may not use: it gets new ones where a truth is sorted."""
    for run in runs:
        chair.follow("Teams", team)
        chair.unfold("Upload for the team")
        chair.field("Corpus and track").select_option(f"label/{run.stem.removeprefix('pred_')}/closed")
        fields = {
            "Run file": run,
            "reached you": "2023-01-30T00:00",
            "affirmed": True,
            "Public reason": "It came by e-mail.",
        }
        chair.send("Upload the run", fields)
        chair.sees("The run is received")


@pytest.mark.slow
@pytest.mark.takes(seconds=30)
def test_three_languages_and_their_board_are_set_up_by_forms(embedded, browser, data):
    recent = data / "recent"
    expected = json.loads((recent / "expected.json").read_text())
    means = expected["boards/afrisenti"]
    scores = {team: dict.fromkeys(f"label/{language}" for language in LANGUAGES) for team in means}
    for language in LANGUAGES:
        for file, figures in expected[f"label/{language}"].items():
            scores[(recent / file).parent.name][f"label/{language}"] = figures["weighted_f1"]

    with embedded.serving() as site:
        chair = Person(browser, site.url, "chair")
        chair.become_administrator(site.setup_link)
        describe_the_bakeoff(chair)
        add_the_corpora(chair, recent / "afrisenti")
        add_the_board_and_publish(chair)
        for team in means:
            Visitor(site.url, "afrisenti", "label/sw/closed", name=team)
            upload_for(chair, team, sorted((recent / "afrisenti/runs" / team).iterdir()))

        reader = Person(browser, site.url, "reader")

        def board_once_all_are_scored():
            teams = reader.get("/api/v1/bakeoffs/afrisenti/boards/all/closed").json()["teams"]
            scored = [score for team in teams for score in team["scores"].values() if score is not None]
            return len(scored) == 10 and teams

        teams = wait_for(board_once_all_are_scored, "the scores")
        assert {team["team"]: team["score"] for team in teams} == pytest.approx(means, abs=1e-6)
        for team in teams:
            assert team["scores"] == pytest.approx(scores[team["team"]], abs=1e-6)

        reader.open("/b/afrisenti/")
        reader.follow("All languages")
        expect(reader.page.locator(".board tbody .team > a:first-child")).to_have_text(list(means))
        expect(reader.page.locator(".board tbody .ranking")).to_have_text(list(map(printed, means.values())))
        for row, team in zip(reader.page.locator(".board tbody tr").all(), means, strict=True):
            by_language = row.locator("td:nth-last-child(-n+3)")
            expect(by_language).to_contain_text(list(map(printed, scores[team].values())))
        assert chair.faults + reader.faults == []


def printed(score):
    return "–" if score is None else f"{score:.4f}"
