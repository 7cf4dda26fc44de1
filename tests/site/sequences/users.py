"""The people who use the real site, and what they read there, in the model's terms."""

import re

from django.contrib import messages

from submissions.domain.accounts import api_tokens
from tests.site.browser import Browser, texts
from tests.site.people import Person
from tests.site.sequences.model.record import DIGITS
from tests.site.sequences.model.views import Receipt, Row

API = "/api/v1/bakeoffs/spring/"
PAGES = "/b/spring/"
# A phrase of each note that has no reason, and the model's name for that note.
NOTES = {
    "under an extension": "under an extension",
    "approved this team after the deadline": "approved late",
    "does not fit": "does not fit",
    "earlier use": "earlier use",
}
# A phrase of each warning on a run's page, and the model's name for that state.
STATES = {
    "Disqualified": "disqualified",
    "Superseded": "superseded",
    "was withdrawn": "withdrawn",
    "no longer in the table": "gone",
}


class Visitor:
    def __init__(self, shape):
        self.slugs = shape.slugs
        self.rounds = {slug: round for round, slug in shape.slugs.items()}
        self.script = Browser()

    def read(self, path, **query):
        """An answer of the API, or None for a 404."""
        response = self.script.get(API + path, query)
        assert response.status_code in (200, 404), response.content
        return response.json() if response.status_code == 200 else None

    def table(self, track, round, **query):
        answer = self.read(f"results/ws/news/{track}", round=self.slugs[round], **query)
        return answer and [_row(row) for row in answer["runs"]]

    def run_page(self, number):
        page = self.script.get(f"{PAGES}runs/{number}/")
        if page.status_code == 404:
            return None
        warning = " ".join(texts(page, "p.box.warning"))
        state = next((state for phrase, state in STATES.items() if phrase in warning), warning or "listed")
        boxes = texts(page, "p.box:not(.warning)")
        return state, [note for note in map(_note, boxes) if note not in boxes]


class User(Visitor):
    """Someone with an account, who sends forms from a browser and calls the API with a token."""

    def __init__(self, name, shape):
        super().__init__(shape)
        self.person = Person(name)
        token = api_tokens.create(self.person.user, "Script")
        self.script = Browser(headers={"Authorization": f"Bearer {token}"})
        self.browser = None

    def sign_in(self):
        self.browser = self.person.client

    def send(self, path, **fields):
        """Send a form. Says whether the site carried it out."""
        response = self.browser.post(PAGES + path, fields)
        assert response.status_code in (302, 400, 404), response.status_code
        assert "/accounts/" not in response.get("Location", "")
        levels = [message.level for message in messages.get_messages(response.wsgi_request)]
        self.browser.cookies.pop("messages", None)
        return response.status_code == 302 and messages.ERROR not in levels

    def call(self, method, path, **body):
        """Call the API. Returns the answer, or None if the call is refused."""
        options = {} if method == "post" else {"content_type": "application/json"}
        response = getattr(self.script, method)(API + path, body, **options)
        assert response.status_code in (200, 201, 204, 400, 404, 409), response.content
        if response.status_code >= 400:
            return None
        return response.json() if response.content else {}

    def attempts(self):
        return {
            (_track(entry), self.rounds[slug]): attempts["left"]
            for entry in self.read("entries")["items"]
            for slug, attempts in entry["attempts"].items()
        }

    def receipts(self, numbers):
        """`numbers` has the site's number for each of the model's runs."""
        return {
            numbers.index(run["number"]): _receipt(run, numbers, self.rounds)
            for run in self.read("runs")["items"]
        }


def _row(row):
    notes = [_note(note) for note in row["notes"]]
    return Row(row["team"], row["run"], _score(row), row["rank"], row["disqualified"], notes)


def _receipt(run, numbers, rounds):
    return Receipt(
        _track(run),
        rounds[run["round"]],
        run["id"],
        run["received_at"],
        run["declaration"],
        stands=run["is_live"],
        is_primary=run["is_primary"],
        replaced=numbers.index(run["replaced"]) if run["replaced"] else None,
        score=run["score"] and _score(run["score"]),
    )


def _note(text):
    """A ruling's note is cut down to its first word and its reason."""
    if ruling := re.fullmatch(r"(\w+) .*: (reason \d+)", text):
        return f"{ruling[1]}: {ruling[2]}"
    return next((name for phrase, name in NOTES.items() if phrase in text), text)


def _score(figures):
    f_score = figures["metrics"]["f1"]
    return f_score and round(f_score, DIGITS)


def _track(item):
    return item["entry"].rpartition("/")[2]
