"""What organizers do on the pages of the rounds."""

from datetime import timedelta

from submissions.models import Bakeoff
from tests.bakeoffs import START
from tests.site.browser import texts
from tests.site.sending.tab import Tab

ROUNDS = "/b/spring/organize/rounds/"
SECOND_CORPUS = """
[[corpus]]
task = "ws"
slug = "web"
title = "Web"
language = "zh-Hans"
truth = "truth.txt"
"""


def day(number):
    return START + timedelta(days=number)


def as_typed(**fields):
    """A number for a moment is a day of the tests' bakeoff."""
    typed = {}
    for name, value in fields.items():
        if name in ("opens", "closes", "scores", "table") and not isinstance(value, str):
            typed |= {name: "time", f"{name}_at": f"{day(value):%Y-%m-%dT%H:%M}"}
        else:
            typed[name] = value
    return typed


def send(organizer, address, action, **fields):
    """Fill in a form as a browser shows it. Returns the page that comes of it."""
    return Tab(organizer.client, address).fill(action, None, **as_typed(**fields)).send(follow=True)


def change(organizer, slug, **fields):
    return notices(send(organizer, f"{ROUNDS}{slug}/change/", "save", **fields))


def add(organizer, slug, **fields):
    usual = {"title": slug.capitalize(), "closes": "never", "scores": "at_once", "table": "at_once"}
    return notices(send(organizer, ROUNDS + "new/", "add", slug=slug, **usual | fields))


def remove(organizer, slug):
    return notices(send(organizer, f"{ROUNDS}{slug}/change/", "delete"))


def notices(response):
    return " ".join(texts(response, "#notices"))


def stored():
    return {round.slug: round for round in Bakeoff.objects.get(slug="spring").rounds}
