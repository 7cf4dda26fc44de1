"""What an operator sees: probes, metrics, log lines and the causes of failures."""

import json
import logging

import psycopg
import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError
from prometheus_client.parser import text_string_to_metric_families

from bakeoff_site import logs
from submissions.domain.teams import registration
from submissions.models import Run
from tests.bakeoffs import run_text
from tests.site.api.script import Script, fault
from tests.site.browser import Browser, among
from tests.site.forms import upload
from tests.site.mishaps import failing


def test_readiness_names_what_is_down_and_health_asks_nobody(client, monkeypatch, django_assert_num_queries):
    assert client.get("/ready").status_code == 200
    monkeypatch.setattr(default_storage, "exists", failing(ConnectionError("at 10.0.0.7")))
    response = client.get("/ready")
    assert response.status_code == 503
    assert response.json()["files"] is False
    assert response.json()["database"] is True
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
    values = {}
    for family in text_string_to_metric_families(text):
        values |= {(sample.name, *sample.labels.values()): sample.value for sample in family.samples}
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
    assert Browser(enforce_csrf_checks=True).post(address).status_code == 403

    lines = [logs.Formatter().format(record) for record in caplog.records]
    assert among("".join(lines), ann.team.invitation, "private", "sesame") == []
    crash, request, forbidden, _ = map(json.loads, lines)
    assert "RuntimeError: with [secret]" in crash["exception"]
    assert request["route"] == "/b/<slug:slug>/join/<slug:token>/"
    assert request["status"] == 500
    assert request["route"] in forbidden["message"]


@pytest.mark.parametrize("form", ["json", "plain"])
@pytest.mark.parametrize("secret", ["pw", "level", 'quo"te\\d pässword'])
def test_a_secret_is_masked_however_short_or_odd(monkeypatch, form, secret):
    monkeypatch.setenv("BAKEOFF_LOG", form)
    monkeypatch.setenv("BAKEOFF_METRICS_TOKEN", secret)
    record = logging.makeLogRecord({"msg": f"upward multilevel :{secret}@ {secret!r}"})
    line = logs.Formatter().format(record)
    assert "upward multilevel :[secret]@ '[secret]'" in line
    assert form == "plain" or "level" in json.loads(line)


def test_the_line_about_a_wrong_host_names_our_setting(client, caplog):
    assert client.get("/", headers={"Host": "other.example.org"}).status_code == 400
    [line] = map(logs.Formatter().format, caplog.records)
    assert among(line, "other.example.org", "BAKEOFF_URL", "ALLOWED_HOSTS") == [
        "other.example.org",
        "BAKEOFF_URL",
    ]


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
    script = Script(ann)
    browser = ann.client
    script.client.raise_request_exception = browser.raise_request_exception = False
    monkeypatch.setattr(registration, "lock", failing(error))
    assert fault(script.send(run_text())) == (status, code)
    form = {"round": "evaluation", "automatic": "on", "file": upload("run.txt", run_text())}
    page = browser.post(ann.page, form)
    assert page.status_code == status
    assert words in page.text
    assert Run.objects.count() == 0
