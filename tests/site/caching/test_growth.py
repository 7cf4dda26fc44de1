"""Every page and list, in a small bakeoff and in one that fills several pages."""

import re

import pytest
from django.db import connection, reset_queries
from django.test.utils import CaptureQueriesContext

from benchmarks.site import routes
from benchmarks.site.crowd import TEN_RUNS
from submissions.domain.caching import lru, until_changed
from submissions.domain.results.lineup import recipe
from submissions.models.caching import triggers
from tests.site.addresses import ORGANIZE
from tests.site.browser import Browser
from tests.site.mishaps import forget_figures
from tests.site.people import Participant

# These routes need a secret, or only redirect, or have nothing to show.
WITHOUT_A_PAGE = {"setup", "job", "api:api-root", "api:get_export"}
# These need several corpora, and `tests/site/boards` counts their queries.
WITHOUT_A_PAGE |= {"board", "by_corpus", "organize:board", "api:board", "api:by_corpus"}
# These need a live share, or a sign-in provider.
WITHOUT_A_PAGE |= {"moves", "api:moves", "confirm_by_provider"}
WITHOUT_A_PAGE |= {f"{provider}_callback" for provider in ("orcid", "github", "google", "openid_connect")}


def tables_in(queries):
    sql = " ".join(query["sql"] for query in queries)
    return set(re.findall(r'(?:FROM|JOIN) "?(\w+)', sql))


@pytest.mark.slow
@pytest.mark.takes(seconds=10)
def test_no_address_makes_more_queries_in_a_larger_bakeoff(crowd, settings, monkeypatch):
    # A large table takes another way, with a few more queries. The next test counts those.
    monkeypatch.setattr(recipe, "MOST_RUNS_IN_REQUEST", 10_000)
    settings.API_REQUESTS_A_MINUTE = 10_000
    headers_by_reader = routes.readers(crowd)
    addresses = routes.addresses(crowd)

    visits = []
    unanswered = {name for name, _ in addresses}
    for name, address in addresses:
        for reader, headers in headers_by_reader.items():
            status = Browser().get(address, headers=headers).status_code
            if status == 200:
                visits.append((address, reader))
            if status in (200, 405):
                unanswered.discard(name)
    assert sorted(unanswered) == sorted(WITHOUT_A_PAGE)

    def queries(address, reader):
        reset_queries()  # A full log would count no more.
        with CaptureQueriesContext(connection) as captured:
            assert Browser().get(address, headers=headers_by_reader[reader]).status_code == 200
        return len(captured)

    def first_and_second_view(address, reader):
        forget_figures()
        return queries(address, reader), queries(address, reader)

    few = {visit: first_and_second_view(*visit) for visit in visits}
    crowd.add(55, TEN_RUNS)
    assert {visit: first_and_second_view(*visit) for visit in visits} == few


def test_a_large_table_makes_no_more_queries_as_it_grows(crowd, monkeypatch):
    monkeypatch.setattr(recipe, "MOST_RUNS_IN_REQUEST", 0)

    def queries(query):
        forget_figures()
        with CaptureQueriesContext(connection) as captured:
            assert Browser().get(f"/b/crowd/results/ws/news/closed/{query}").status_code == 200
        return len(captured)

    crowd.add(15, TEN_RUNS)  # Even with one run a track and round, the rows fill more than a page.
    few = list(map(queries, routes.TABLE_QUERIES))
    crowd.add(20, TEN_RUNS)
    for query, before in zip(routes.TABLE_QUERIES, few, strict=True):
        assert queries(query) <= before, query


def test_whatever_is_remembered_reads_only_tables_that_renew_a_stamp(crowd, monkeypatch):
    read = set()
    original = until_changed.get_or_compute

    def observed(compute, *arguments, **options):
        def observing():
            with CaptureQueriesContext(connection) as captured:
                value = compute()
            read.update(tables_in(captured))
            return value

        return original(observing, *arguments, **options)

    monkeypatch.setattr(until_changed, "get_or_compute", observed)
    organizer = routes.readers(crowd)["organizer"]
    for _, address in routes.addresses(crowd):
        Browser().get(address, headers=organizer)
        lru.clear_all()
        with CaptureQueriesContext(connection) as captured:
            if Browser().get(address).has_header("ETag"):
                read.update(tables_in(captured))
    assert {"submissions_note", "submissions_page"} <= read
    assert read - triggers.watched_tables().keys() == {"submissions_stamp"}


@pytest.mark.parametrize("page", ["", "teams/", "runs/", "log/"])
def test_a_page_makes_as_many_queries_for_one_team_as_for_many(organizer, ann, page):
    def queries():
        client = organizer.client
        with CaptureQueriesContext(connection) as captured:
            client.get(ORGANIZE + page)
        return len(captured)

    ann.submit()
    Participant("idle", ann.team.bakeoff)
    few = queries()
    for number in range(6):
        person = Participant(f"p{number}", ann.team.bakeoff)
        person.submit()
        person.enter("open")
    assert queries() == few
