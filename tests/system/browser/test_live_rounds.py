"""Two rounds, a live share and the organizers' questions: from the first upload to the final table, in Chromium."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests import bakeoffs, needs
from tests.bakeoffs import run_text
from tests.system.people import PHONE, Person, as_file

HOME = "/b/spring/"
ENTRY = HOME + "entries/ws/news/closed/"
USES_MODEL = "Does it use a language model?"
ROUNDS_AND_QUESTIONS = f"""shape = "development"
live_seed = "a-seed-for-the-tests"

[[round]]
slug = "test"
live_share = 0.4
counts = "best"
quota = {{ total = 5 }}

[[round]]
slug = "post"
dropped = true

[[question]]
key = "supervisor"
text = "Who supervises the team?"
asked = "registration"
required = true

[[question]]
key = "model"
text = "{USES_MODEL}"
heading = "Model"
asked = "run"
kind = "yes_no"
required = true
visibility = "as_column"
"""


class Clock:
    """The time in all of a site's processes."""

    def __init__(self, site):
        self.file = site.folder / "clock"
        self.to("training_release")
        site.environment |= {
            "PYTHONPATH": str(needs.ROOT),
            "DJANGO_SETTINGS_MODULE": "tests.system.replay.clocked_settings",
            "CLOCK_FILE": str(self.file),
        }

    def to(self, milestone, hours=0):
        draft = self.file.with_suffix(".new")  # So that no process reads half of it.
        draft.write_text((bakeoffs.START + timedelta(days=bakeoffs.DAYS[milestone], hours=hours)).isoformat())
        draft.replace(self.file)


def register(browser, site, name):
    person = Person(browser, site.url, name.lower())
    person.open(HOME)
    person.follow("Take part")
    person.sign_up()
    answers = {"Team name": name, "Closed track": True, "Who supervises the team?": "Professor Private"}
    person.send("Create the team", answers)
    return person


def upload(person, text, uses_model):
    person.open(ENTRY)
    person.fill({USES_MODEL: {uses_model}})
    person.send("Upload and score", {"Run file": as_file("run.txt", text.encode()), "fully automatic": True})
    expect(person.page.locator("#receipt .score")).to_be_visible(timeout=120_000)


def shows_rows(reader, *rows):
    expect(reader.page.locator(".standings tbody .team")).to_have_text([team for team, _ in rows])
    expect(reader.page.locator(".standings tbody .flags + .run")).to_have_text([run for _, run in rows])


def develop(ann, reader):
    upload(ann, bakeoffs.DEVELOPMENT, "No")
    reader.open(HOME)
    reader.follow("Closed track")
    reader.sees("development round: 1 run", "optimistic", "This table refreshes itself")


def climb_the_live_table(ann, bo, reader, clock):
    clock.to("test_release", hours=1)
    upload(ann, run_text(50), "No")
    ann.sees("on the live 40% of the test set", within="#receipt")
    clock.to("test_release", hours=5)
    upload(bo, run_text(25), "No")

    reader.page.set_viewport_size(PHONE)
    reader.open(HOME)
    reader.follow("See the live table")
    reader.sees("This is the live table", "secret 40% of the test set")
    reader.follow("All columns", "Team")
    shows_rows(reader, ("Alder", "a"), ("Birch", "a"))
    reader.unfold("The plot as a table")
    reader.page.get_by_role("link", name="Last upload").focus()
    place = "[scrollY, document.querySelector('.scroll').scrollLeft]"
    reader.page.evaluate("window.notReloaded = true; scrollTo(0, 300)")
    before = reader.page.evaluate(place)
    assert all(before)

    clock.to("test_release", hours=9)
    upload(ann, run_text(0), "Yes")
    shows_rows(reader, ("Alder", "b"), ("Birch", "a"))
    expect(reader.page.locator("tbody .team-runs")).to_have_text(["2", "1"])
    expect(reader.page.locator(".records tbody th")).to_have_text(["Alder", "Birch", "Alder"])
    expect(reader.page.locator(".records")).to_be_visible()
    expect(reader.page.get_by_role("link", name="Last upload")).to_be_focused()
    assert reader.page.evaluate(place) == before
    assert reader.page.evaluate("window.notReloaded")
    reader.finds_it_readable("live-table")


def choose_final_runs(ann, bo, clock):
    ann.sees("beyond the noise", "Run b is your primary run", "your best live score")
    ann.page.get_by_role("row", name="Test a").get_by_role("button", name="Make primary").click()
    ann.sees("Run a is your primary run")
    ann.finds_it_readable("live-progress")
    ann.press("Take the choice back")
    ann.sees("Run b is your primary run")

    clock.to("test_release", hours=20)
    upload(bo, run_text(22), "Yes")
    bo.page.get_by_role("row", name="Test a").get_by_role("button", name="Make primary").click()
    bo.sees("Run a is your primary run")


def read_the_results(bo, reader, clock):
    clock.to("results_public")
    reader.sees("See how each team moved")  # The page that has stayed open becomes the final table.
    reader.does_not_see("This is the live table", "refreshes itself", "Professor Private")
    shows_rows(reader, ("Alder", "b"), ("Birch", "a"))
    expect(reader.page.locator("tbody .rank")).to_have_text(["1", "2"])
    expect(reader.page.locator("tbody .answer")).to_have_text(["Yes", "No"])
    reader.finds_it_readable("final-table")
    reader.follow("See how each team moved from live to final.")
    expect(reader.page.locator("tbody .move")).to_have_text(["Within the noise"] * 2)
    reader.finds_it_readable("moves")
    reader.follow("Live table")
    reader.sees("This is the live table", "is the one that counts")

    bo.open(ENTRY)
    expect(bo.page.locator(".runs .figure .flag")).to_have_text(["final", "live"] * 2)
    bo.does_not_see("Make primary", "Take the choice back")


@pytest.mark.slow
@pytest.mark.takes(seconds=70)
def test_two_rounds_from_the_first_upload_to_the_final_table(embedded, browser, tmp_path):
    clock = Clock(embedded)
    with embedded.serving() as site:
        corpus = {"withhold_development": True}
        site.load(bakeoffs.write_manifest(tmp_path / "spring", corpus=corpus, more=ROUNDS_AND_QUESTIONS))
        ann = register(browser, site, "Alder")
        bo = register(browser, site, "Birch")
        reader = Person(browser, site.url, "reader")
        develop(ann, reader)
        climb_the_live_table(ann, bo, reader, clock)
        choose_final_runs(ann, bo, clock)
        read_the_results(bo, reader, clock)
        assert ann.faults + bo.faults + reader.faults == []
