import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.cache import caches
from django.db import connection
from django.test import Client

from submissions.domain.accounts import api_tokens
from submissions.models import Run, Token
from tests.archives import zip_of
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.conftest import Person, upload, work

API = "/api/v1/bakeoffs/spring/"
ENTRY = "entries/ws/news/closed"


class Script:
    def __init__(self, person):
        self.client = Client(
            enforce_csrf_checks=True,
            headers={"Authorization": f"Bearer {api_tokens.create(person.user, 'x')}"},
        )

    def __call__(self, method, path, **body):
        options = {"data": body} if method == "get" else {"data": body, "content_type": "application/json"}
        return getattr(self.client, method)(API + path, **options)

    def send(self, text, path=f"{ENTRY}/runs", **fields):
        form = {"round": "evaluation", "automatic": "true", "file": upload("run.txt", text)}
        return self.client.post(API + path, form | fields)


def fault(response):
    assert response["Content-Type"] == "application/json"
    assert set(response.json()) == {"error"}
    assert set(response.json()["error"]) == {"code", "message", "line"}
    return response.status_code, response.json()["error"]["code"]


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(stranger):
    secret = stranger.post("/account/tokens/", {"name": "Laptop"}).context["secret"]
    assert secret not in stranger.get("/account/tokens/").text + str(Token.objects.values().get())
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    assert script.get("/api/v1/me").json()["email"] == "stranger@example.org"
    assert Person("other").post("/account/tokens/", {"revoke": Token.objects.get().pk}).status_code == 404
    stranger.post("/account/tokens/", {"revoke": Token.objects.get().pk})
    assert [fault(script.get(path)) for path in ("/api/v1/me", "/api/v1/bakeoffs")] == [
        (401, "unauthorized")
    ] * 2


def test_a_browsers_session_can_change_nothing_through_the_api(ann):
    assert fault(ann.post(f"{API}runs/{ann.admit().pk}/withdrawal")) == (401, "unauthorized")


def test_from_no_team_to_a_score_without_a_page(load, stranger, clock):
    load(corpus={"licence": "For research."})
    call = Script(stranger)
    assert "country" in call("post", "team", name="Alder", country="Atlantis").json()["error"]["message"]
    assert call("post", "team", name="Alder", country="SG").status_code == 201
    assert call("put", ENTRY).json()["attempts"]["evaluation"] == {"left": 3, "next_at": None}
    corpus = call("get", "corpora/ws/news").json()
    assert (corpus["files"], fault(call("get", "corpora/ws/news/files/test-input"))) == (
        [],
        (404, "not_found"),
    )
    files = call("put", "corpora/ws/news/licence", version=corpus["licence_version"]).json()["files"]
    assert "test-truth" not in [own["key"] for own in files]

    sample = b"".join(call("get", "corpora/ws/news/files/test-sample").streaming_content)
    assert call.send(sample, f"{ENTRY}/checks").json() == {"notices": []}
    first, second = (call.send(run_text(wrong)).json()["number"] for wrong in (20, 0))
    work()
    assert call("post", f"runs/{first}/primary").json()["is_primary"]
    call("put", f"runs/{second}/declaration", declaration="A lexicon.")
    assert call("put", f"runs/{second}/track", track="open").json()["entry"] == "ws/news/open"
    assert call("patch", "team", description="A CRF.").json()["country"] == "SG"

    held_back = [call("get", path) for path in (f"runs/{first}/analysis", f"comparison?a={first}&b={second}")]
    assert [response.status_code for response in held_back] == [404, 404]
    assert [(run["state"], run["score"]) for run in call("get", "runs").json()["items"]] == [
        ("scored", None)
    ] * 2
    clock.to("scores_release")
    assert call("get", f"runs/{first}").json()["score"]["metrics"]["f1"] == pytest.approx(0.88)
    assert call("get", f"runs/{first}/analysis").json()["breakdown"]["kinds"][0][2] == 20
    assert call("get", "comparison", a=second, b=first).json()["won"] == 20
    assert call("get", f"runs/{first}/errors").status_code == 404
    assert fault(call("post", f"runs/{first}/withdrawal")) == (400, "refused")


def test_members_entries_and_declarations(ann, stranger):
    call, mate = Script(ann), Script(stranger)
    members = mate("post", "team/members", invitation=call("get", "team").json()["invitation"]).json()[
        "members"
    ]
    assert fault(mate("delete", f"team/members/{members[0]['id']}")) == (400, "refused")
    call("post", f"team/members/{members[1]['id']}/contact")
    assert (
        mate("put", "corpora/ws/news/earlier-use", earlier_use="In 2005.").json()["earlier_use"] == "In 2005."
    )
    assert (
        mate("delete", ENTRY).status_code
        == mate("delete", f"team/members/{members[0]['id']}").status_code
        == 204
    )
    assert (mate("get", "entries").json()["count"], fault(call("get", "team"))) == (0, (400, "refused"))


def test_a_practice_runs_errors(ann):
    run = ann.submit(DEVELOPMENT.replace("河水", "河 水", 3), "practice")
    answer = Script(ann)("get", f"runs/{run.pk}/errors", limit=1).json()
    assert (answer["count"], answer["items"][0]["lines"][0][1][0]) == (
        3,
        {"text": "河水", "differs": True, "tag": ""},
    )


def test_nobody_reaches_another_teams_runs_or_the_organizers_lists(ann, bo, organizer):
    run, other = ann.submit(), Script(bo)
    paths = [f"runs/{run.pk}{part}" for part in ("", "/file", "/analysis", "/errors")]
    paths += [f"organize/{part}" for part in ("teams", "runs", "log")]
    assert {other("get", path).status_code for path in paths} == {404}
    assert {Script(organizer)("get", path).status_code for path in paths} == {200}
    assert {who("post", f"runs/{run.pk}/withdrawal").status_code for who in (other, Script(organizer))} == {
        404
    }
    assert other("post", "organize/exports", kind="archive").status_code == 404


def test_a_repeated_upload_makes_one_run_even_on_the_last_attempt_and_past_the_deadline(ann, clock):
    call = Script(ann)
    numbers = [call.send(run_text(wrong)).json()["number"] for wrong in range(3)]
    clock.to("deadline", seconds=1)
    again = call.send(run_text(2))
    assert (again.status_code, again.json()["number"], Run.objects.count()) == (200, numbers[-1], 3)
    assert "round closed" in call.send(run_text(9)).json()["error"]["message"]
    assert len(ann.mail) == 3


def test_the_same_file_under_another_id_or_after_its_withdrawal_is_a_new_run(ann):
    call = Script(ann)
    first = call.send(run_text(), id="a").json()["number"]
    call("post", f"runs/{first}/withdrawal")
    assert [call.send(run_text(), id=label).status_code for label in "aAb"] == [201, 200, 201]


@pytest.mark.django_db(transaction=True)
def test_a_repeat_that_overtakes_its_original_makes_one_run(ann):
    scripts, gate = [Script(ann) for _ in range(6)], threading.Barrier(6)

    def send(script):
        gate.wait(30)
        try:
            return script.send(run_text()).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(send, scripts)) == [200] * 5 + [201]
    assert Run.objects.count() == 1


def test_an_archive_of_runs(ann):
    call, archive = Script(ann), zip_of({"news_test_result_C_a.txt": run_text(), "odd.txt": run_text(5)})
    for _ in range(2):
        answer = call.send("", "uploads", files=upload("runs.zip", archive)).json()
    named, odd = answer["files"]
    assert (Run.objects.get().pk, odd["is_waiting"]) == (named["run"], True)
    call("put", f"uploads/{answer['number']}/files/{odd['number']}", entry="ws/news/closed")
    assert [run.label for run in Run.objects.order_by("pk")] == ["a", "b"]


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
    assert (answer["count"], [run["number"] for run in answer["items"]]) == (3, numbers[1:2])
    assert fault(Script(ann)("get", "runs", limit=1001)) == (422, "invalid")


def test_the_rate_limit_is_each_callers_own_and_yields_while_the_cache_is_down(
    ann, bo, settings, monkeypatch
):
    settings.API_REQUESTS_A_MINUTE = 2
    monkeypatch.setattr("submissions.api.access.time.time", lambda: 1_900_000_035)
    call = Script(ann)
    responses = [call("get", "team") for _ in range(3)]
    assert (responses[1].status_code, fault(responses[2]), responses[2]["Retry-After"]) == (
        200,
        (429, "rate_limited"),
        "45",
    )
    assert Script(bo)("get", "team").status_code == 200
    monkeypatch.setattr(caches["counters"], "add", lambda *_: 1 / 0)
    assert call("get", "team").status_code == 200


def test_an_organizer_orders_and_fetches_an_export(organizer, ann):
    ann.submit()
    call = Script(organizer)
    number = call("post", "organize/exports", kind="report").json()["number"]
    assert call("get", f"organize/exports/{number}/file").status_code == 404
    work()
    assert call("get", f"organize/exports/{number}").json()["is_ready"]
    assert b"".join(call("get", f"organize/exports/{number}/file").streaming_content).startswith(b"PK")
    assert ann.get(f"/b/spring/organize/exports/{number}.zip").status_code == 404
