"""From uploading an organizer's own scorer to a ranked table, with real workers and a real sandbox."""

import json

import pytest
from playwright.sync_api import expect

from tests.system.browser.test_board_by_forms import SCHEDULE
from tests.system.people import Person, as_file
from tests.system.servers import wait_for
from tests.system.visitor import Visitor

TEAMS = ["CLUZH", "JB132", "BERT"]
FAULTY = b"def score(truth, run):\n    return {'f1': len(run) / 0}\n"


def describe_the_bakeoff(chair):
    chair.open("/new/")
    chair.send("Create the draft", {"Title": "Morphemes", "Short name": "morphemes"})
    chair.follow("Settings")
    chair.send("Save", {"Call for participation": "Segment words.", "Tracks": "closed"})
    chair.follow("Rules and pages")
    chair.send("Save the rules", {"Rules": "Use the training data only."})
    chair.follow("Schedule")
    chair.send("Save the schedule", SCHEDULE)
    chair.sees("The schedule is saved")


def add_the_corpus(chair, folder):
    chair.follow("Corpora")
    chair.send(
        "Add it, and go on to its files",
        {"Task": {"The organizers' own scorer"}, "Title": "Czech", "Short name": "ces"},
    )
    files = {
        "Scorer": as_file("faulty.py", FAULTY),
        "Trial run": folder / "ces/runs/AUUH_B.tsv",
        "Test truth": folder / "ces/truth.tsv",
        "Test input": folder / "ces/input.tsv",
    }
    chair.send("Check the data", files)
    chair.sees("Preparing data stopped")
    chair.send("Read it with these roles", {"Column 2": True})
    chair.sees("ZeroDivisionError")
    chair.finds_it_readable("scorer-refused")
    chair.send("Check the data", {"Scorer": folder / "morphemes.py"})
    chair.sees("In force", "The scorer's trial", "f1 0.938457")
    chair.finds_it_readable("scorer-tried")


def upload_for(chair, team, run):
    chair.follow("Teams", team)
    chair.unfold("Upload for the team")
    chair.field("Corpus and track").select_option("custom/ces/closed")
    fields = {
        "Run file": run,
        "reached you": "2023-01-30T00:00",
        "affirmed": True,
        "Public reason": "By mail.",
    }
    chair.send("Upload the run", fields)
    chair.sees("The run is received")


@pytest.mark.slow
@pytest.mark.takes(seconds=30)
def test_an_uploaded_scorer_gives_a_ranked_table(working_sandbox, embedded, browser, data):
    folder = data / "sigmorphon"
    expected = json.loads((folder / "expected.json").read_text())["custom/ces"]
    with embedded.serving() as site:
        chair = Person(browser, site.url, "chair")
        chair.become_administrator(site.setup_link)
        describe_the_bakeoff(chair)
        add_the_corpus(chair, folder)
        chair.follow("Dashboard")
        chair.press("Publish the bakeoff")
        chair.sees("The bakeoff is published")
        for team in TEAMS:
            Visitor(site.url, "morphemes", "custom/ces/closed", name=team)
            upload_for(chair, team, folder / f"ces/runs/{team}.tsv")

        reader = Person(browser, site.url, "reader")

        def rows_once_all_have_intervals():
            rows = reader.get("/api/v1/bakeoffs/morphemes/results/custom/ces/closed").json()["runs"]
            return sum(bool(row["intervals"]) for row in rows) == len(TEAMS) and rows

        rows = wait_for(rows_once_all_have_intervals, "the intervals")
        assert [row["rank_range"] for row in rows] == [[1, 1], [2, 2], [3, 3]]
        for team, row in zip(TEAMS, rows, strict=True):
            assert row["metrics"] == pytest.approx(expected[f"ces/runs/{team}.tsv"], abs=1e-6)
        reader.open("/b/morphemes/results/custom/ces/closed/")
        expect(reader.page.locator("tbody .team")).to_contain_text(TEAMS)
        reader.sees("0.9381", "Method: the jackknife")
        reader.finds_it_readable("scorer-table")
        assert chair.faults + reader.faults == []
