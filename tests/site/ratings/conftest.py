"""A small bakeoff of translations, whose two teams have sent the same file."""

import csv
import io

import pytest

from submissions.models import Bakeoff
from tests.site import steps
from tests.site.corrections.steps import apply
from tests.site.forms import upload
from tests.site.people import Person

PAGE = "/b/spring/organize/corpora/mt/news/"
LINES = range(1, 81)
TRUTH = "".join(f"the heron flew {'far ' * (day % 7)}on day {day}\n" for day in LINES)
SOURCE = "".join(f'=Der Reiher flog, "weit", am Tag {day}\n' for day in LINES)
OUTPUT = TRUTH.replace("heron", "stork")
CORPUS = {"task": "mt", "language": "en", "encoding": None, "training": None, "input": "source.txt"}
CORPUS |= {"development": "dev.txt", "development_input": "dev-source.txt"}


def run(team, text=OUTPUT, **keys):
    return {"team": team, "task": "mt", "text": text, **keys}


def ratings_of(heading="da", **offsets):
    """By team. A run's mean is its offset plus 2."""
    rows = [
        f"{team},a,{line},{offset + line * (1 + number) % 5}\n"
        for number, (team, offset) in enumerate(offsets.items())
        for line in LINES
    ]
    return f"team,run,item,{heading}\n" + "".join(rows)


@pytest.fixture
def load_mt(load, tmp_path):
    def load_mt(ratings=None, runs=None, truth=TRUTH, more="", **corpus):
        files = {"source.txt": SOURCE, "dev.txt": "a small fish swims\n", "dev-source.txt": "ein Fisch\n"}
        if ratings:
            files["ratings.csv"] = ratings
            corpus["ratings"] = "ratings.csv"
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return load(truth=truth, corpus=CORPUS | corpus, runs=runs or [run("Ash"), run("Elm")], more=more)

    return load_mt


class Organizer(Person):
    def __init__(self):
        super().__init__("organizer")
        Bakeoff.objects.get().organizers.add(self.user)

    def download(self, page=PAGE):
        return b"".join(self.get(page + "items.csv").streaming_content).decode("utf-8-sig")

    def preview(self, action, page=PAGE, **fields):
        self.do(page, action, **fields)
        steps.work()
        return self.get(page).text

    def rate(self, text, page=PAGE):
        return self.preview("rate", page, ratings=upload("ratings.csv", text))

    def apply(self, page=PAGE):
        apply(self, "People rated the runs.", page)

    def table(self, track="closed", corpus="mt/news", **query):
        return self.get(f"/api/v1/bakeoffs/spring/results/{corpus}/{track}", query).json()["runs"]

    def figures(self, key="da", **query):
        return {row["name"]: (row["rank"], row["metrics"].get(key)) for row in self.table(**query)}


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def with_column(text, heading, value_of):
    sheet = io.StringIO()
    rows = [row | {heading: value_of(row)} for row in rows_of(text)]
    writer = csv.DictWriter(sheet, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return sheet.getvalue()
