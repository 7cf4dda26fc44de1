"""What an operator sees, and the limits that guard the site."""

import json
import logging
from contextlib import contextmanager
from types import SimpleNamespace

import psycopg
import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from bakeoff_site import logs
from submissions.domain.teams import registration
from submissions.models import Run
from submissions.web import middleware
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.conftest import upload
from tests.site.test_api import Script, fault


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


def test_readiness_names_what_is_down_and_health_asks_nobody(client, monkeypatch, django_assert_num_queries):
    assert client.get("/ready").status_code == 200
    monkeypatch.setattr(default_storage, "exists", failing(ConnectionError("at 10.0.0.7")))
    response = client.get("/ready")
    assert (response.status_code, response.json()["files"], response.json()["database"]) == (503, False, True)
    assert "10.0.0.7" not in response.text
    with django_assert_num_queries(0):
        assert client.get("/health").status_code == 200


def test_metrics_need_their_token_and_follow_the_queue(ann, organizer, client, settings, clock):
    ann.submit()
    ann.admit(label="b")
    clock.advance(seconds=42)
    ann.admit(label="c")
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "a token"
    assert client.get("/metrics", headers={"Authorization": "Bearer another"}).status_code == 404
    assert organizer.get("/metrics").status_code == 404

    text = client.get("/metrics", headers={"Authorization": "Bearer a token"}).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert values["bakeoff_queue_depth", "uploads"] == 2
    assert values["bakeoff_oldest_waiting_run_seconds",] == 42
    assert values["bakeoff_scoring_seconds_count",] == values["bakeoff_scoring_seconds_bucket", "60"] == 1
    assert values["bakeoff_scoring_seconds_sum",] == Run.objects.get(label="a").scoring_seconds > 0


def test_log_lines_are_json_and_hold_no_token_or_password(ann, stranger, monkeypatch, caplog):
    monkeypatch.setenv("BAKEOFF_LOG", "json")
    monkeypatch.setenv("DATABASE_URL", "postgres://bakeoff:open%20sesame@database/bakeoff")
    caplog.set_level(logging.INFO, "bakeoff")
    monkeypatch.setattr("submissions.domain.teams.members.join", failing(RuntimeError("with open sesame")))
    address = f"/b/spring/join/{ann.team.invitation}/?next=private"
    client = stranger.client
    client.raise_request_exception = False
    assert client.post(address, {"join": ""}).status_code == 500
    assert Client(enforce_csrf_checks=True).post(address).status_code == 403

    lines = [logs.Formatter().format(record) for record in caplog.records]
    assert [word for word in (ann.team.invitation, "private", "sesame") if word in "".join(lines)] == []
    crash, request, forbidden, _ = map(json.loads, lines)
    assert "RuntimeError: with [secret]" in crash["exception"]
    assert (request["route"], request["status"]) == ("/b/<slug:slug>/join/<slug:token>/", 500)
    assert request["route"] in forbidden["message"]


def test_uploads_have_a_rate_limit_by_every_route_that_counts_refused_files_too(ann, bo, settings, clock):
    settings.UPLOADS_A_MINUTE = 4
    script, name = Script(ann), "news_test_result_WS_C_a.txt"
    ways = [
        lambda text: ann.upload(text),
        lambda text: ann.upload_many({name: text}),
        lambda text: script.send(text),
        lambda text: script.send(text, "entries/ws/news/closed/checks"),
    ]
    assert ["4 uploads a minute" in way("Not a run").text for way in ways] == [False] * 4
    clock.advance(seconds=20)
    assert ["4 uploads a minute" in way(run_text()).text for way in ways] == [True] * 4
    refused = script.send(run_text())
    assert (fault(refused), refused["Retry-After"]) == ((429, "rate_limited"), "40")
    assert not Run.objects.exists()

    assert Script(bo).send(DEVELOPMENT, round="practice").status_code == 201
    clock.advance(seconds=40)
    assert script.send(run_text()).status_code == 201


def test_behind_a_proxy_each_visitor_has_their_own_limit_and_cannot_forge_another(client, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT, settings.API_REQUESTS_A_MINUTE = 1, 1000
    settings.ACCOUNT_RATE_LIMITS = {"signup": "2/h/ip"}

    def sign_up(forwarded):
        return client.post("/accounts/signup/", headers={"X-Forwarded-For": forwarded})

    responses = [sign_up(f"192.0.2.{forged}, 198.51.100.1") for forged in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert "Wait a minute" in responses[-1].text
    assert sign_up("198.51.100.2").status_code == 200


def test_the_apis_limit_tells_visitors_behind_a_proxy_apart(client, settings, monkeypatch):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = settings.API_REQUESTS_A_MINUTE = 1
    monkeypatch.setattr("submissions.api.access.time.time", lambda: 1_900_000_035)
    responses = [
        client.get("/api/v1/bakeoffs", headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in (1, 2, 1)
    ]
    assert [response.status_code for response in responses] == [200, 200, 429]


def full_postgresql():
    error = OperationalError("could not extend file")
    error.__cause__ = psycopg.errors.DiskFull()
    return error


@pytest.mark.parametrize(
    ("error", "status", "code", "words"),
    [
        (full_postgresql(), 507, "disk_full", "disk is full"),
        (OperationalError("connection refused"), 503, "unavailable", "cannot reach its database"),
    ],
)
def test_a_database_that_fails_under_an_upload_is_named(ann, monkeypatch, error, status, code, words):
    script, browser = Script(ann), ann.client
    script.client.raise_request_exception = browser.raise_request_exception = False
    monkeypatch.setattr(registration, "lock", failing(error))
    assert fault(script.send(run_text())) == (status, code)
    form = {"round": "evaluation", "automatic": "on", "file": upload("run.txt", run_text())}
    page = browser.post(ann.page, form)
    assert (page.status_code, words in page.text, Run.objects.count()) == (status, True, 0)


def test_an_upload_that_waits_for_its_turn_past_the_deadline_counts(ann, clock, monkeypatch):
    @contextmanager
    def a_long_wait():
        clock.advance(minutes=1)
        yield

    script = Script(ann)
    monkeypatch.setattr(middleware, "threading", SimpleNamespace(Semaphore=lambda _: a_long_wait()))
    clock.to("deadline", seconds=-1)
    assert script.send(run_text()).status_code == 201
    assert Run.objects.get().received_at < Run.objects.get().entry.team.bakeoff.deadline < clock.now
