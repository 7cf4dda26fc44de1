"""Every form is sent twice, and sent stale after someone else's change. A new one fails until it has a case."""

import ast
import re
import sys
from pathlib import Path

import pytest
from django.contrib.messages import get_messages

from submissions.models import Sending
from submissions.web import pages
from tests.needs import ROOT
from tests.site.leaks.permissions.routes import ROUTES
from tests.site.leaks.world import World
from tests.site.sending import (
    account_cases,
    organizer_cases,
    rating_cases,
    round_cases,
    scorer_cases,
    team_cases,
)
from tests.site.sending.walk import Walk, cells, changes

CASES = (
    account_cases.CASES
    + team_cases.CASES
    + organizer_cases.CASES
    + rating_cases.CASES
    + round_cases.CASES
    + scorer_cases.CASES
)
# These store nothing that a repeat could double, or that a stale form could undo.
HARMLESS = {
    ("language/", "language"),
    ("b/<slug:slug>/entries/<slug:task>/<slug:corpus>/<slug:track>/", "check"),
}


def send_twice(walk, case, tab, form):
    sendings = Sending.objects.count()
    first = form.send()
    assert Sending.objects.count() == sendings + 1, f"It is refused: {tab.show(first).notices}"
    walk.note_sent(case.form, form)
    after_first = cells()

    second = form.click_again()
    assert (second.status_code, second.get("Location")) == (first.status_code, first.get("Location"))
    walk.world.clock.advance(minutes=1)
    late = form.send()
    assert changes(after_first, cells()) == {}
    assert "This form was sent before" in str(list(get_messages(late.wsgi_request))[-1])


def send_stale(walk, case, tab, form):
    at_opening = cells()
    walk.take(case.meanwhile)
    after_other = cells()
    others_changes = changes(at_opening, after_other)
    assert others_changes, "Nothing happened meanwhile, so it tests nothing."

    sendings = Sending.objects.count()
    response = form.click_again(follow=case.told is not None)
    after_stale = cells()
    if case.told is None:
        assert Sending.objects.count() == sendings + 1, "It is refused."
        assert {place: after_stale.get(place) for place in others_changes} == others_changes
    else:
        assert case.told in tab.show(response).notices
        assert changes(after_other, after_stale) == {}


def faults_of(walk, case):
    with walk.undoing():
        walk.prepare(case)
        tab, form = walk.fill(case.form)
        for send in (send_twice, send_stale):
            with walk.undoing():
                try:
                    send(walk, case, tab, form)
                except AssertionError as fault:
                    yield f"{send.__name__}, {case.form}: {fault}"


def look_at_every_page(walk):
    for endpoint in ROUTES:
        address = endpoint.address.format(**walk.ids)
        is_page = address.endswith("/") and not endpoint.is_api
        roles = [role for role in endpoint.roles if endpoint.allows(role, "test_release")]
        if is_page and roles:
            for role in {roles[0], roles[-1]}:
                walk.open(role, address)


def declared_actions():
    """Where the source makes each panel and button, also those that a page shows only now and then."""
    for path in (ROOT / "submissions" / "web").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call) and re.search(r"\b(Panel|Button)$", ast.unparse(node.func)):
                yield path.resolve(), node.end_lineno, node.end_col_offset


def button_names_in_templates():
    for path in (ROOT / "templates").rglob("*.html"):
        yield from re.findall(r'<button[^>]*\sname="(\w+)"', path.read_text())


@pytest.fixture
def performed_actions(monkeypatch):
    """Where each panel and button that has succeeded was made."""
    performed = set()
    succeed = pages._succeed

    def noting_origin(initialize):
        def initialize_and_note(action, *arguments, **options):
            initialize(action, *arguments, **options)
            caller = sys._getframe(1)
            object.__setattr__(action, "origin", (caller.f_code, caller.f_lasti))

        return initialize_and_note

    def succeed_and_note(request, action, result):
        code, byte_offset = action.origin
        _, end_line, _, end_column = list(code.co_positions())[byte_offset // 2]
        performed.add((Path(code.co_filename).resolve(), end_line, end_column))
        return succeed(request, action, result)

    for kind in (pages.Panel, pages.Button):
        monkeypatch.setattr(kind, "__init__", noting_origin(kind.__init__))
    monkeypatch.setattr(pages, "_succeed", succeed_and_note)
    return performed


@pytest.mark.takes(seconds=17)
def test_every_form_acts_once_and_only_on_what_its_sender_saw(clock, settings, performed_actions):
    world = World(clock)
    walk = Walk(world, settings)
    faults = []
    for is_draft in (True, False):
        if not is_draft:
            world.go_to("test_release")
        clock.to("test_release", days=1)
        for case in (case for case in CASES if case.is_draft == is_draft):
            faults += faults_of(walk, case)
    assert not faults, "\n".join(faults)

    walk.start_afresh()
    look_at_every_page(walk)
    covered = walk.forms_sent | HARMLESS
    assert walk.forms_seen - covered == set()
    assert set(button_names_in_templates()) - {action for _, action in covered} == set()
    assert set(declared_actions()) - performed_actions == set()
