"""Plays one case in the leak tests' world, and takes back whatever it has changed."""

import json
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.urls import resolve

from submissions.models import OrganizerInvitation, Run
from tests.site.leaks import corpora
from tests.site.leaks.corpora import marked
from tests.site.sending.cases import Step
from tests.site.sending.tab import Tab, actions, browser_of

# Even a refused form writes to these.
BOOKKEEPING = {
    "django_session",
    "submissions_exposure",
    "sign_in_limits",
    "submissions_heldfile",
    "submissions_sending",
    "submissions_stamp",
    "submissions_use",
}


def cells():
    """Every value in the database, by table, row and column. A dictionary's values count one by one."""
    found = {}
    with connection.cursor() as cursor:
        for table in set(connection.introspection.table_names()) - BOOKKEEPING:
            cursor.execute(f"SELECT * FROM {table}")
            names = [column[0] for column in cursor.description]
            for row in cursor.fetchall():
                for name, value in zip(names, row, strict=True):
                    if name != "last_login" and not isinstance(value, bytes | memoryview):
                        found.update(_leaves((table, row[0], name), value))
    return found


def _leaves(place, value):
    if isinstance(value, str) and value.startswith('{"') and place[0] == "submissions_bakeoff":
        value = json.loads(value)
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _leaves((*place, key), part)
    else:
        yield place, value


def changes(before, after):
    """The new value of each cell that differs. None for one that is deleted."""
    return {
        place: after.get(place)
        for place in before.keys() | after.keys()
        if before.get(place) != after.get(place)
    }


class Walk:
    def __init__(self, world, settings):
        self.world = world
        self.settings = settings
        self.browsers = {}
        self.forms_seen = set()  # Pairs of a route and an action.
        self.forms_sent = set()
        ner_runs = Run.objects.filter(entry__corpus__task="ner", entry__team=world.teams["other team"])
        team = world.teams["team"]
        team.refresh_from_db()
        self.ids = world.ids | world.ids_by_task["label"]
        self.ids |= {
            "entry": team.entries.get(corpus__task="label").pk,
            "team_invitation": team.invitation,
            "declined_number": world.teams["newcomer"].number,
            "invitation_id": OrganizerInvitation.objects.get(token=world.ids["organizer_invitation"]).pk,
            "mapped": ner_runs.get().pk,
            "corrected": corpora.truth("label", 1, marked("test answers"), "AB", marked("test input")),
            "qa_practice_text": corpora.run("qa", "new", 0, "practice"),
        }

    @contextmanager
    def undoing(self):
        """Afterwards the database and the clock are as they were."""
        now = self.world.clock.now
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        self.world.clock.now = now

    def start_afresh(self):
        self.browsers.clear()
        self.settings.SMTP = None

    def turn_mail_on(self):
        """Mail only reaches the outbox, since no scheduler runs."""
        self.settings.SMTP = {"EMAIL_HOST": "localhost"}

    def prepare(self, case):
        self.start_afresh()
        for step in case.before:
            if isinstance(step, Step):
                self.take(step)
            else:
                step(self)

    def browser(self, role):
        if role not in self.browsers:
            user = self.world.users.get(role.removesuffix(" elsewhere"))
            self.browsers[role] = browser_of(user and User.objects.get(pk=user.pk))
        return self.browsers[role]

    def open(self, role, address):
        tab = Tab(self.browser(role), address)
        for form in tab.page.select("form[method=post]"):
            for action, buttons in actions(form).items():
                address = buttons[0].get("formaction") or form.get("action") or tab.address
                self.forms_seen.add((_route(address), action))
        return tab

    def fill(self, step):
        self.ids["latest_run"] = Run.objects.order_by("pk").last().pk
        tab = self.open(step.role, self._filled(step.address))
        fields = {
            self._filled(name): value(tab) if callable(value) else self._filled(value)
            for name, value in step.fields.items()
        }
        return tab, tab.fill(step.action, self._filled(step.value), **fields)

    def take(self, step):
        _, form = self.fill(step)
        form.send()

    def note_sent(self, step, form):
        self.forms_sent.add((_route(form.address), step.action))

    def _filled(self, value):
        if isinstance(value, tuple):
            return tuple(map(self._filled, value))
        return value.format(**self.ids) if isinstance(value, str) else value


def _route(address):
    return resolve(address.partition("?")[0]).route
