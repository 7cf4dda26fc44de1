"""The organizers' pages as a whole: who may open them, what they say of visibility, and the log."""

import re
from itertools import product

import pytest
from django.utils import timezone

from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import inquiries
from submissions.models import LogEntry, Run
from submissions.web.organizer.urls import urlpatterns
from tests import bakeoffs
from tests.bakeoffs import run_text
from tests.site.addresses import ORGANIZE
from tests.site.browser import statuses
from tests.site.forms import schedule_form
from tests.site.steps import work


def test_every_organizers_page_is_for_this_bakeoffs_organizers_alone(organizer, ann, stranger, client, load):
    load(slug="other").bakeoff.organizers.add(stranger.user)
    bakeoff = ann.team.bakeoff
    numbers = {
        "run": ann.submit().pk,
        "team": ann.team.number,
        "page": bakeoff.pages.create(slug="p", title="P", body="P").pk,
        "announcement": bakeoff.announcements.create(title="A", body="A").pk,
        "inquiry": inquiries.ask(Viewer(bakeoff, ann.user, timezone.now()), "When?").pk,
    }
    bakeoff.questions.create(key="why", text="Why?", asked="run")
    for route in urlpatterns:
        # The leak tests cover these, which need more data.
        if route.name in ("accept", "export", "board", "items_to_rate"):
            continue
        template = re.sub(r"<\w+:(\w+)>", r"{\1}", str(route.pattern))
        address = ORGANIZE + template.format(
            round="post", task="ws", corpus="news", key="why", number=numbers.get(route.name)
        )
        assert statuses(address, organizer, ann, stranger, client) == [200, 404, 404, 302], address
        for person in (ann, stranger):
            assert person.post(address, {"save": "", "delete": ""}).status_code in (404, 405), address


@pytest.mark.parametrize(
    "corpus", [{}, {"withhold_development": True}, {"data_link": "https://example.org/"}]
)
def test_what_organizers_are_told_is_visible_is_what_can_be_fetched(
    organizer, ann, client, clock, load, corpus
):
    load(corpus=corpus, schedule={"truth_release": bakeoffs.START.replace(month=2, day=15)})
    addresses = {
        "Training data": "data/ws/news/training",
        "Development truth": "data/ws/news/development-truth",
        "Test input": "data/ws/news/test-input",
        "Test truth": "data/ws/news/test-truth",
        "The practice tables": "results/ws/news/closed/?round=practice",
        "The evaluation tables": "results/ws/news/closed/",
        "Other teams' names, system descriptions and public answers about them": "teams/",
    }

    def lines():
        lines_by_subject = {}
        for _, group in organizer.get(ORGANIZE + "visibility/").context["groups"]:
            lines_by_subject |= {line.what: line for line in group}
        return lines_by_subject

    clock.to("registration_opens")
    foretold = lines()
    for milestone, seconds in product(bakeoffs.DAYS, (-1, 0)):
        clock.to(milestone, seconds=seconds)
        told = lines()
        for what, address in addresses.items():
            for reader, present, forecast in zip(
                (ann, client), told[what].both, foretold[what].both, strict=True
            ):
                can_fetch = reader.get(f"/b/spring/{address}").status_code == 200
                was_due = forecast.opens_at is not None and forecast.opens_at <= clock.now
                assert can_fetch == present.is_open == was_due, what


def test_each_action_leaves_a_line_in_the_log(organizer, ann):
    actions = [
        (
            "settings/",
            "save",
            {"title": "Renamed", "description": "D", "tracks": "closed"},
            "title “Renamed”",
        ),
        ("rules/", "save", {"rules": "Be fair."}, "rules “Be fair.”"),
        ("rules/", "add", {"title": "FAQ", "body": "Ask."}, "Added the page “FAQ”"),
        ("news/", "post", {"title": "Hello", "body": "All."}, "Announced “Hello”"),
        (
            "schedule/",
            "save",
            schedule_form() | {"deadline": "2030-02-01T00:00"},
            "runs, 1 Feb 2030, 00:00 UTC",
        ),
        ("quotas/", "save", {"post_total": 9}, "post, 9 runs in all"),
        (
            "quotas/",
            "add",
            {"track": "closed", "round": "post", "daily": 1},
            "closed track, post round: 1 run",
        ),
        ("corpora/", "add", {"task": "ner", "slug": "n", "title": "N"}, "Added the corpus ner/n"),
        ("corpora/ner/n/about/", "save", {"title": "N", "licence": "Free."}, "licence “Free.”"),
        ("corpora/ner/n/about/", "delete", {}, "Removed the corpus ner/n"),
        ("corpora/ws/news/", "propose", {}, "Proposed data for ws/news"),
        (
            "teams/1/",
            "grant",
            {"entries": "all", "round": "post", "number": 2, "reason": "Why not."},
            "Why not.",
        ),
        ("teams/1/", "decline", {"reason": "No."}, "Declined Team ann: No."),
        ("teams/1/", "approve", {}, "Approved Team ann"),
        ("organizers/", "invite", {"email": "x@example.org"}, "Invited x@example.org"),
    ]
    for address, action, fields, text in actions:
        organizer.do(ORGANIZE + address, action, **fields)
        latest = LogEntry.objects.first()
        assert latest.actor == "organizer@example.org", latest.text
        assert text in latest.text, latest.text
    organizer.get("/b/spring/data/ws/news/test-truth")
    assert "Downloaded “Test truth” of ws/news" in organizer.get(ORGANIZE + "log/").text


def test_the_dashboard_shows_who_lacks_what(organizer, ann, bo, load):
    load(runs=[{"team": "Mute", "track": "open", "text": run_text()}])
    ann.admit()
    context = organizer.get(ORGANIZE).context
    grid = {team.name: [cell and cell.runs for cell in cells] for team, cells in context["grid"]}
    assert grid == {"Team ann": [1, None], "Team bo": [0, None], "Mute": [None, 1]}
    [(_, without_run, _)] = context["without_run"]
    assert list(without_run) == [bo.entry]
    assert list(context["undeclared"]) == list(Run.objects.filter(entry__track="open"))
    assert context["queue"]["size"] == 1
    work()
    assert organizer.get(ORGANIZE).context["queue"]["size"] == 0


def test_the_dashboard_counts_accounts_to_activate_only_on_a_site_that_sends_mail(organizer, settings):
    assert "to activate" not in organizer.get(ORGANIZE).text
    settings.SMTP = {"EMAIL_HOST": "localhost"}
    assert "to activate" in organizer.get(ORGANIZE).text
