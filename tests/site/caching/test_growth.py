"""Every page and list, in a small bakeoff and in one that fills several pages."""

import re

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks import routes
from benchmarks.crowd import TEN_RUNS
from submissions.domain.caching import lru, until_changed
from submissions.models.caching import triggers
from tests.site.browser import Browser
from tests.site.conftest import Participant

# They take a secret, or lead on at once, or are no address at all.
WITHOUT_A_PAGE = {"setup", "job", "api:api-root", "api:get_export"}


def tables_in(captured):
    return {name for query in captured for name in re.findall(r'(?:FROM|JOIN) "?(\w+)', query["sql"])}


@pytest.mark.takes(seconds=10)
def test_no_address_makes_more_queries_in_a_larger_bakeoff(crowd, settings):
    settings.API_REQUESTS_A_MINUTE = 10_000
    readers, addresses = routes.readers(crowd), routes.addresses(crowd)
    statuses = {
        (name, address, reader): Browser().get(address, headers=readers[reader]).status_code
        for name, address in addresses
        for reader in readers
    }
    assert {name for name, _ in addresses} - {
        name for (name, *_), status in statuses.items() if status in (200, 405)
    } == WITHOUT_A_PAGE

    def queries(address, reader):
        with CaptureQueriesContext(connection) as captured:
            assert Browser().get(address, headers=readers[reader]).status_code == 200
        return len(captured)

    def first_and_second_view(address, reader):
        lru.clear_all()
        caches["figures"].clear()
        return queries(address, reader), queries(address, reader)

    visits = [visit[1:] for visit, status in statuses.items() if status == 200]
    few = {visit: first_and_second_view(*visit) for visit in visits}
    crowd.add(55, TEN_RUNS)
    assert {visit: first_and_second_view(*visit) for visit in visits} == few


def test_whatever_is_remembered_reads_only_tables_that_renew_a_stamp(crowd, monkeypatch):
    read, original = set(), until_changed.get_or_compute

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


HOME = "/b/spring/organize/"


@pytest.mark.parametrize("page", ["", "teams/", "runs/", "log/"])
def test_a_page_makes_as_many_queries_for_one_team_as_for_many(organizer, ann, page):
    def queries():
        client = organizer.client
        with CaptureQueriesContext(connection) as captured:
            client.get(HOME + page)
        return len(captured)

    ann.submit()
    Participant("idle", ann.team.bakeoff)
    few = queries()
    for number in range(6):
        person = Participant(f"p{number}", ann.team.bakeoff)
        person.submit()
        person.enter("open")
    assert queries() == few
