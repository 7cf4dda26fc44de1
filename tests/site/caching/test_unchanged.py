"""Public standings are served from memory, but never stale, and never with what only one reader may see."""

from datetime import timedelta

import pytest
from django.core.cache import caches
from django.db import connection

from submissions.domain.accounts import api_tokens
from submissions.domain.caching import lru
from submissions.domain.common import languages
from submissions.models import Agreement, Bakeoff, Corpus, Entry, Note, Run, Score, Team
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.addresses import RESULTS, RESULTS_API
from tests.site.browser import Browser
from tests.site.corrections.steps import apply, propose
from tests.site.mishaps import failing, forget_figures
from tests.site.people import Participant

TABLES = [
    RESULTS,
    RESULTS_API,
    RESULTS + "?format=csv",
    RESULTS + "?post=1&all_tracks=1",
    RESULTS_API + "?round=post",
]
OTHERS = ["/b/spring/", "/b/spring/results/", "/b/spring/teams/"]


@pytest.fixture
def run(ann, bo, clock):
    """Ann's primary run, in a table that is public."""
    ann.submit(run_text(40), label="old")
    primary = ann.submit("MARKER\n" + run_text(20))
    bo.submit(run_text(5))
    clock.to("results_public")
    return primary


def views(*addresses):
    return [(response.status_code, response.content) for response in map(Browser().get, addresses)]


def correct(organizer):
    propose(organizer, test_truth=run_text(60))
    apply(organizer)


def run_sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


CHANGES = {
    "a new score": lambda ann, **_: ann.submit(run_text(1), "post"),
    "a run that waits": lambda run, **_: Score.objects.filter(run=run).delete(),
    "a correction": lambda organizer, **_: correct(organizer),
    "a rename": lambda ann, **_: Team.objects.filter(pk=ann.team.pk).update(name="Renamed"),
    "a ruling": lambda organizer, run, **_: organizer.do(
        f"/b/spring/organize/runs/{run.pk}/", "disqualify", reason="Edited by hand."
    ),
    "a withdrawal": lambda run, **_: Run.objects.filter(pk=run.pk).update(withdrawn_at=run.received_at),
    "another round": lambda run, **_: Run.objects.filter(pk=run.pk).update(round="practice"),
    "another primary run": lambda **_: Entry.objects.update(primary_labels={"evaluation": "old"}),
    "a note": lambda run, **_: Note.objects.bulk_create([Note(run=run, text="It came late.")]),
    "earlier use": lambda ann, **_: Agreement.objects.create(
        team=ann.team, corpus=ann.entry.corpus, earlier_use="Yes."
    ),
    "a corpus's title": lambda **_: Corpus.objects.update(title="Retitled"),
    "a new tab": lambda ann, **_: ann.team.bakeoff.pages.create(slug="faq", title="FAQ", body="None."),
    "anonymity": lambda **_: Bakeoff.objects.update(anonymous=True),
    "the schedule": lambda clock, **_: Bakeoff.objects.update(results_public=clock.now + timedelta(1)),
    "unpublishing": lambda **_: Bakeoff.objects.update(is_published=False),
    "SQL at a console": lambda **_: run_sql("UPDATE submissions_run SET label = label || 'x'"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_after_a_change_a_process_shows_what_a_new_one_would(change, run, ann, organizer, clock):
    addresses = [*TABLES, *OTHERS, run.get_absolute_url()]
    before = views(*addresses)
    CHANGES[change](run=run, ann=ann, organizer=organizer, clock=clock)
    after = views(*addresses)
    forget_figures()
    assert after == views(*addresses)
    assert after[: len(TABLES)] != before[: len(TABLES)]


def test_an_unchanged_table_takes_one_query_and_keeps_every_header(run, settings, django_assert_num_queries):
    settings.SECURE_HSTS_SECONDS = 60
    for address in TABLES:
        first = Browser().get(address, secure=True)
        with django_assert_num_queries(1):
            second = Browser().get(address, secure=True)
        assert second.content == first.content
        assert dict(second.headers) == dict(first.headers)
        for header in ("Strict-Transport-Security", "Content-Security-Policy", "X-Frame-Options"):
            assert header in second.headers
        assert second["Cache-Control"] == "no-cache"
        assert second.cookies == {}
        assert second.wsgi_request.resolver_match.route == first.wsgi_request.resolver_match.route
    assert Browser().get(TABLES[-1], secure=True, headers={"Host": "elsewhere.example"}).status_code == 400


def test_an_etag_holds_in_every_process_until_the_content_changes(run, client):
    asking = {"If-None-Match": client.get(RESULTS_API)["ETag"]}
    assert client.get(RESULTS_API, headers=asking).status_code == 304
    lru.clear_all()
    Team.objects.update(description="It shows in no table.")
    assert client.get(RESULTS_API, headers=asking).status_code == 304
    Team.objects.filter(name="Team bo").update(name="Renamed")
    assert client.get(RESULTS_API, headers=asking).status_code == 200


def test_the_clock_alone_releases_a_table_and_its_names(run, clock, client):
    Bakeoff.objects.update(anonymous=True, anonymous_until=clock.now + timedelta(1))
    seen = []
    for offset in ({"seconds": -1}, {}, {"hours": 23}, {"days": 1}, {}, {"seconds": -1}):
        clock.to("results_public", **offset)
        responses = [client.get(address) for address in (RESULTS, RESULTS_API, "/b/spring/results/")]
        [alike] = {(response.status_code, "Team ann" in response.text) for response in responses}
        seen.append(alike)
    hidden = (404, False)
    numbered = (200, False)
    named = (200, True)
    assert seen == [hidden, numbered, numbered, named, numbered, hidden]


def test_a_held_back_score_neither_shows_in_a_public_table_nor_disturbs_it(load, django_assert_num_queries):
    ann = Participant("ann", load(corpus={"withhold_development": True}).bakeoff)
    ann.submit(DEVELOPMENT, "practice")
    before = Browser().get(RESULTS, {"round": "practice"})
    ann.submit(run_text(7))
    with django_assert_num_queries(1):
        after = Browser().get(RESULTS, {"round": "practice"})
    assert after.content == before.content
    assert after["ETag"] == before["ETag"]


@pytest.mark.parametrize("visitor_first", [True, False])
def test_nobody_gets_anothers_view(run, ann, bo, organizer, visitor_first):
    script = Browser(headers={"Authorization": f"Bearer {api_tokens.create(ann.user, 'script')}"})
    readers = [
        (Browser(), False),
        (ann, True),
        (bo, False),
        (script, True),
        (organizer, True),
        (Browser(), False),
    ]
    if not visitor_first:
        del readers[0]
    for reader, reads_notices in readers:
        assert ("MARKER" in reader.get(RESULTS_API).text) == reads_notices
        assert ("MARKER" in reader.get(RESULTS_API, {"limit": 5}).text) == reads_notices
    for person in (ann, organizer):
        response = person.get(RESULTS)
        assert person.user.email in response.text
        assert "private" in response["Cache-Control"]
        assert not response.has_header("ETag")
        assert "@example.org" not in Browser().get(RESULTS).text


def test_an_organizers_preview_stays_theirs(ann, organizer, client):
    ann.submit()
    for address in TABLES:
        assert organizer.get(address).status_code == 200
        assert client.get(address).status_code == 404


def test_a_message_for_one_visitor_reaches_that_one_alone(run, ann):
    plain = Browser().get(RESULTS).text
    leaving = ann.client
    leaving.post("/accounts/logout/")
    del leaving.cookies["sessionid"]
    assert "signed out" in leaving.get(RESULTS).text
    assert Browser().get(RESULTS).text == plain


def test_each_language_has_its_own_page_and_a_visitor_needs_no_token_to_choose(run):
    visitor = Browser(enforce_csrf_checks=True)
    assert "csrfmiddlewaretoken" not in visitor.get(RESULTS).text
    assert '<html lang="zh-hans">' in visitor.get(RESULTS, headers={"Accept-Language": "zh-CN"}).text
    chosen = visitor.post("/language/", {"language": "zh-hant", "next": RESULTS}, follow=True)
    assert '<html lang="zh-hant">' in chosen.text
    assert '<html lang="en">' in Browser().get(RESULTS).text


def test_an_accounts_language_changes_only_with_the_token(ann):
    client = Browser(enforce_csrf_checks=True)
    client.force_login(ann.user)
    form = {"language": "zh-hans"}
    assert client.post("/language/", form).status_code == 403
    assert "csrfmiddlewaretoken" in client.get("/").text.partition('class="languages"')[2]
    client.post("/language/", form | {"csrfmiddlewaretoken": client.cookies["csrftoken"].value})
    assert languages.chosen_by(ann.user) == "zh-hans"


def test_a_change_shows_while_the_cache_is_down_and_once_it_is_back_with_its_old_contents(
    run, bo, monkeypatch
):
    before = views(*TABLES)
    with monkeypatch.context() as outage:
        outage.setattr(caches["figures"], "get", failing(ConnectionError))
        Run.objects.filter(entry=bo.entry).update(is_disqualified=True)
        during = views(*TABLES)
    lru.clear_all()
    assert views(*TABLES) == during != before


def test_a_change_while_a_page_is_being_made_is_not_lost(run, client):
    def rename_midway(execute, sql, *rest):
        result = execute(sql, *rest)
        if "submissions_page" in sql and not renamed:
            renamed.append(True)
            Team.objects.filter(name="Team bo").update(name="Renamed")
        return result

    renamed = []
    with connection.execute_wrapper(rename_midway):
        assert "Renamed" not in client.get(RESULTS).text
    assert "Renamed" in client.get(RESULTS).text
