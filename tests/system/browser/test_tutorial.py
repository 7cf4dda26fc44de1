"""The steps of docs/tutorial.md, on a new site. With BAKEOFF_SCREENSHOTS set, its pictures are taken again."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.system.people import DESKTOP, Person
from tests.system.visitor import PASSWORD

ROOT = Path(__file__).parents[3]
TUTORIAL = (ROOT / "docs/tutorial.md").read_text()
FILES = ROOT / "examples/tutorial"
PICTURE_WIDTH = 1000
MARGIN = 12


class Reader(Person):
    """Notes each label that it uses and each picture that it sees, to compare them with the tutorial's."""

    def __init__(self, browser, url):
        super().__init__(browser, url, "organizer")
        self.labels = set()
        self.pictures = []

    def follow(self, *names):
        self.labels.update(names)
        super().follow(*names)

    def press(self, name):
        self.labels.add(name)
        super().press(name)

    def fill(self, fields):
        self.labels.update(fields)
        self.labels.update(*(value for value in fields.values() if isinstance(value, set)))
        super().fill(fields)

    def sees_picture(self, name, first, last):
        """It reaches from the top of one element to the bottom of another. Both are CSS selectors."""
        self.pictures.append(name)
        self.finds_it_readable(f"tutorial-{name}")
        if not os.environ.get("BAKEOFF_SCREENSHOTS"):
            return
        self.page.set_viewport_size(DESKTOP | {"width": PICTURE_WIDTH})
        self.page.evaluate("scrollTo(0, 0)")
        upper, lower = (self.page.locator(selector).first.bounding_box() for selector in (first, last))
        left, top = (max(upper[axis] - MARGIN, 0) for axis in "xy")
        bottom = lower["y"] + lower["height"] + MARGIN
        clip = {"x": left, "y": top, "width": PICTURE_WIDTH - left, "height": bottom - top}
        self.page.screenshot(path=ROOT / f"docs/pictures/{name}.png", clip=clip, full_page=True)


def create_the_draft(reader):
    reader.follow("Create a bakeoff")
    fields = {"Title": "Review sentiment", "Short name": "reviews", "An open-ended benchmark": True}
    reader.send("Create the draft", fields)
    reader.sees("Before you publish")
    menu, footer = (reader.page.locator(part).bounding_box() for part in (".menu", ".languages"))
    assert menu["y"] + menu["height"] <= footer["y"]
    reader.sees_picture("checklist", "header", ".menu")


def describe_it(reader):
    reader.follow("Write the call for participation")
    reader.send("Save", {"Call for participation": "Say whether a review is positive, negative or neutral."})
    reader.follow("Rules and pages")
    reader.send("Save the rules", {"Rules": "Do not label the test input by hand."})
    reader.follow("Schedule")
    reader.press("Save the schedule")
    reader.sees("The schedule is saved")


def add_the_file(reader):
    reader.follow("Corpora")
    expect(reader.field("Task")).to_have_value("")
    fields = {"Task": {"Classification"}, "Title": "Product reviews", "Short name": "products"}
    reader.send("Add it, and go on to its files", fields)
    reader.send("Check the data", {"Test truth": FILES / "reviews.csv"})
    reader.sees("In force")
    reader.sees_picture("data", "h1", ".reading")


def publish(reader):
    reader.follow("Dashboard")
    reader.press("Publish the bakeoff")
    reader.sees("The bakeoff is published")


def enter(reader, team, run, with_pictures):
    reader.press("Sign out")
    reader.follow("Review sentiment")
    if with_pictures:
        reader.sees_picture("published", "header", "main .button")
    reader.follow("Take part")
    reader.send("Sign Up", {"Email": f"{team.lower()}@example.org", "Password": PASSWORD})
    reader.send("Create the team", {"Team name": team, "Closed track": True})
    assert reader.download("Test input").splitlines()[0] == b"id,text"
    if with_pictures:
        reader.sees_picture("entry", ".eyebrow", ".columns")
    reader.send("Upload and score", {"Run file": FILES / run, "The output is fully automatic": True})
    reader.sees("95% interval", within="#receipt")
    if with_pictures:
        reader.sees_picture("receipt", "#receipt", "#receipt")


@pytest.mark.slow
@pytest.mark.takes(seconds=30)
def test_the_tutorial_leads_from_a_csv_file_to_a_public_table(embedded, browser):
    with embedded.serving() as site:
        reader = Reader(browser, site.url)
        reader.become_administrator(site.setup_link)
        create_the_draft(reader)
        describe_it(reader)
        add_the_file(reader)
        publish(reader)
        enter(reader, "Keywords", "run-keywords.csv", with_pictures=True)
        enter(reader, "Model", "run-model.csv", with_pictures=False)
        reader.follow("See the public table")
        expect(reader.page.locator("tbody .team")).to_contain_text(["Model", "Keywords"])
        reader.sees("Model has the best", "cannot be separated from it")
        reader.sees_picture("table", "header", ".standings")

    assert reader.labels == set(re.findall(r"\*\*(.+?)\*\*", TUTORIAL))
    assert reader.pictures == re.findall(r"\(pictures/(\w+)\.png\)", TUTORIAL)
    assert all((ROOT / f"docs/pictures/{name}.png").exists() for name in reader.pictures)
    assert reader.faults == []
