"""Every page and list, in a small bakeoff and in one that fills several pages."""

import re

import pytest
from django.core.cache import caches
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks import routes
from benchmarks.crowd import TEN_RUNS, Crowd
from submissions.domain.caching import lru, until_changed
from submissions.models import Approval
from submissions.models.caching import triggers

# They take a secret, or lead on at once, or are no address at all.
WITHOUT_A_PAGE = {"setup", "job", "api:api-root", "api:get_export"}


@pytest.fixture
def crowd(tmp_path, clock):
    crowd = Crowd(tmp_path, "crowd")
    crowd.add(3, TEN_RUNS)
    return crowd


def tables_in(captured):
    return {name for query in captured for name in re.findall(r'(?:FROM|JOIN) "?(\w+)', query["sql"])}


def test_no_address_makes_more_queries_in_a_larger_bakeoff(crowd, settings):
    settings.API_REQUESTS_A_MINUTE = 10_000
    readers, addresses = routes.readers(crowd), routes.addresses(crowd)
    statuses = {
        (name, address, reader): Client().get(address, headers=readers[reader]).status_code
        for name, address in addresses
        for reader in readers
    }
    assert {name for name, _ in addresses} - {
        name for (name, *_), status in statuses.items() if status in (200, 405)
    } == WITHOUT_A_PAGE

    def queries(address, reader):
        with CaptureQueriesContext(connection) as captured:
            assert Client().get(address, headers=readers[reader]).status_code == 200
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

    monkeypatch.setattr(until_changed, "value", observed)
    organizer = routes.readers(crowd)["organizer"]
    for _, address in routes.addresses(crowd):
        Client().get(address, headers=organizer)
        lru.clear_all()
        with CaptureQueriesContext(connection) as captured:
            if Client().get(address).has_header("ETag"):
                read.update(tables_in(captured))
    assert {"submissions_note", "submissions_page"} <= read
    assert read - triggers.watched_tables().keys() == {"submissions_stamp"}


def test_each_table_of_a_preview_has_its_own_pages(crowd, client):
    crowd.add(4, TEN_RUNS)
    client.force_login(crowd.organizer)

    def shown(**query):
        response = client.get("/b/crowd/organize/corpora/ws/news/", query)
        [(_, tables)] = response.context["paged_previews"]
        return response.text, [[change.new.name for change in page] for *_, page in tables]

    text, first = shown()
    assert 'href="?table=test-1&amp;page=2#test-1"' in text
    later = [shown(table="test-1", page=page)[1] for page in (2, 3)]
    assert len({name for own in (first, *later) for name in own[0]}) == 7 * 7
    assert later[0][1:] == first[1:]


def test_teams_that_await_approval_come_first_and_have_pages_too(crowd, client):
    crowd.add(57, [])
    crowd.bakeoff.teams.filter(number__gt=5).update(approval=Approval.PENDING)
    client.force_login(crowd.organizer)
    pages = [client.get("/b/crowd/organize/teams/", {"page": page}) for page in (1, 2)]
    assert [team.number for own in pages for team in own.context["page"]] == [*range(6, 61), *range(1, 6)]
    assert [own.text.count('name="approve"') for own in pages] == [50, 5]
    assert client.get(re.findall(r'href="([^"]*/teams/6/)"', pages[0].text)[0]).context["team"].number == 6
