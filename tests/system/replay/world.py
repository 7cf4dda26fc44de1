"""What the stages of the replay share: the site, its clock, the people and the data."""

import re

from tests import needs
from tests.system.people import Person
from tests.system.replay.figures import ExpectedFigures
from tests.system.servers import wait_for
from tests.system.visitor import get

HOME = "/b/sighan/"
PKU_TABLE = f"{HOME}results/ws/pku/closed/"
PKU_ENTRY = f"{HOME}entries/ws/pku/closed/"
EMERGING_ENTRY = f"{HOME}entries/ner/emerging/open/"
ALDER = "青河 & <Alder>"


class World:
    def __init__(self, site, inbox, browser, data):
        self.site = site
        self.inbox = inbox
        self.sighan = data / "sighan"
        self.wnut = data / "wnut17"
        self.figures = ExpectedFigures(self.sighan, self.wnut)
        self.clock_file = site.folder / "clock"
        self.set_clock("03-01T09:00:00")
        site.environment |= {
            "PYTHONPATH": str(needs.ROOT),
            "DJANGO_SETTINGS_MODULE": "tests.system.replay.clocked_settings",
            "CLOCK_FILE": str(self.clock_file),
            "EMAIL_URL": inbox.url,
            "BAKEOFF_SCORING_SECONDS": "24",
        }
        self.administrator = Person(browser, site.url, "root")
        self.chair = Person(browser, site.url, "chair")
        self.cochair = Person(browser, site.url, "cochair")
        self.ann = Person(browser, site.url, "ann", "Asia/Shanghai")  # Of the team Alder.
        self.mate = Person(browser, site.url, "mate")  # Of the team Alder too.
        self.bo = Person(browser, site.url, "bo")  # Of the team Birch.
        self.public = Person(browser, site.url, "public", "America/New_York")
        self.crowd = []  # A Visitor for each of the other teams.
        self.in_tables = {}  # What each team is called until the names are public, as in "Site 417".

    def set_clock(self, moment):
        """To this month, day and time of 2006, in UTC. The file is replaced, so no process reads half of it."""
        draft = self.clock_file.with_suffix(".new")
        draft.write_text(f"2006-{moment}+00:00")
        draft.replace(self.clock_file)

    def sighan_run(self, name):
        corpus = name.partition("_")[0]
        return self.sighan / corpus / "runs" / name

    def table_rows(self, table, round="evaluation"):
        return get(f"{self.site.url}/api/v1/bakeoffs/sighan/results/{table}?round={round}").json()["runs"]

    def organize(self, *links):
        """The chair opens the organizers' dashboard, and follows these links."""
        self.chair.open(f"{HOME}organize/")
        self.chair.follow(*links)

    def wait_for_the_dashboard(self, pattern):
        def dashboard_matches():
            self.organize()
            return pattern.search(self.chair.page.locator("main").text_content())

        wait_for(dashboard_matches, f"{pattern.pattern} on the dashboard", pause=0.5)

    def wait_for_the_queue(self):
        self.wait_for_the_dashboard(re.compile(r"(?<!\d)0\s+runs\s+in\s+the\s+queue"))

    def browser_faults(self):
        faults = []
        for person in (
            self.administrator,
            self.chair,
            self.cochair,
            self.ann,
            self.mate,
            self.bo,
            self.public,
        ):
            faults += person.faults
        return faults
