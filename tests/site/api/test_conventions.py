"""What all operations share: tokens, errors, paging and the rate limit."""

from collections import Counter

from django.core.cache import caches
from pydantic import BaseModel

from submissions import api
from submissions.models import Token
from tests.bakeoffs import run_text
from tests.site.api.script import API, Script, fault
from tests.site.browser import Browser
from tests.site.mishaps import failing
from tests.site.people import Person


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(stranger):
    secret = stranger.post("/account/tokens/", {"name": "Laptop"}).context["secret"]
    assert secret not in stranger.get("/account/tokens/").text + str(Token.objects.values().get())
    script = Browser(headers={"Authorization": f"Bearer {secret}"})
    assert script.get("/api/v1/me").json()["email"] == "stranger@example.org"
    assert Person("other").post("/account/tokens/", {"revoke": Token.objects.get().pk}).status_code == 404
    stranger.post("/account/tokens/", {"revoke": Token.objects.get().pk})
    for path in ("/api/v1/me", "/api/v1/bakeoffs"):
        assert fault(script.get(path)) == (401, "unauthorized")


def test_a_browsers_session_can_change_nothing_through_the_api(ann):
    assert fault(ann.post(f"{API}runs/{ann.admit().pk}/withdrawal")) == (401, "unauthorized")


def test_every_error_has_one_shape(ann, settings):
    call = Script(ann)
    assert call.send(run_text()[:-11]).json()["error"]["line"] == 59
    assert fault(call.send(run_text(), automatic="false")) == (400, "refused")
    assert fault(call.send(run_text(), round="final")) == (422, "invalid")
    assert fault(call.client.patch(API + "team", "{", content_type="application/json")) == (400, "refused")
    assert fault(call("get", "no/such/address")) == (404, "not_found")
    assert fault(call("delete", "runs")) == (405, "method_not_allowed")
    settings.UPLOAD_BYTES = 1000
    assert [fault(call.send("x" * size)) for size in (1001, 10**6)] == [(413, "too_large")] * 2


def test_lists_are_paged(ann):
    numbers = [ann.admit(label=label).pk for label in "abc"]
    answer = Script(ann)("get", "runs", limit=1, offset=1).json()
    assert answer["count"] == 3
    assert [run["number"] for run in answer["items"]] == numbers[1:2]
    assert fault(Script(ann)("get", "runs", limit=1001)) == (422, "invalid")


def test_the_rate_limit_is_each_callers_own_and_yields_while_the_cache_is_down(
    ann, bo, settings, monkeypatch
):
    settings.API_REQUESTS_A_MINUTE = 2
    monkeypatch.setattr("submissions.api.access.time.time", lambda: 1_900_000_035)
    call = Script(ann)
    responses = [call("get", "team") for _ in range(3)]
    assert responses[1].status_code == 200
    assert fault(responses[2]) == (429, "rate_limited")
    assert responses[2]["Retry-After"] == "45"
    assert Script(bo)("get", "team").status_code == 200
    monkeypatch.setattr(caches["counters"], "add", failing(ConnectionError))
    assert [call("get", "team").status_code for _ in range(3)] == [200, 200, 429]


def test_no_two_answers_share_a_name():
    """The schema lists them by name, so one would silently describe the other."""
    subclasses = [model for model in BaseModel.__subclasses__() if model.__module__.startswith(api.__name__)]
    names = Counter(model.__name__ for model in subclasses)
    assert len(names) > 20
    assert [name for name, times in names.items() if times > 1] == []
