import pytest

from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.api.script import ENTRY, Script, fault
from tests.site.steps import work


def test_from_no_team_to_a_score_without_a_page(load, stranger, clock):
    load(corpus={"licence": "For research."})
    call = Script(stranger)
    assert "country" in call("post", "team", name="Alder", country="Atlantis").json()["error"]["message"]
    assert call("post", "team", name="Alder", country="SG").status_code == 201
    assert call("put", ENTRY).json()["attempts"]["evaluation"] == {"left": 3, "next_at": None}
    corpus = call("get", "corpora/ws/news").json()
    assert corpus["files"] == []
    assert fault(call("get", "corpora/ws/news/files/test-input")) == (404, "not_found")
    files = call("put", "corpora/ws/news/licence", version=corpus["licence_version"]).json()["files"]
    assert "test-truth" not in [file["key"] for file in files]

    sample = call("get", "corpora/ws/news/files/test-sample").getvalue()
    assert call.send(sample, f"{ENTRY}/checks").json() == {"notices": []}
    first, second = (call.send(run_text(wrong)).json()["number"] for wrong in (20, 0))
    work()
    assert call("post", f"runs/{first}/primary").json()["is_primary"]
    call("put", f"runs/{second}/declaration", declaration="A lexicon.")
    assert call("put", f"runs/{second}/track", track="open").json()["entry"] == "ws/news/open"
    assert call("patch", "team", description="A CRF.").json()["country"] == "SG"

    held_back = [call("get", path) for path in (f"runs/{first}/analysis", f"comparison?a={first}&b={second}")]
    assert [response.status_code for response in held_back] == [404, 404]
    listed = call("get", "runs").json()["items"]
    assert [(run["state"], run["score"]) for run in listed] == [("scored", None)] * 2
    clock.to("scores_release")
    assert call("get", f"runs/{first}").json()["score"]["metrics"]["f1"] == pytest.approx(0.88)
    assert call("get", f"runs/{first}/analysis").json()["breakdown"]["kinds"][0][2] == 20
    assert call("get", "comparison", a=second, b=first).json()["won"] == 20
    assert call("get", f"runs/{first}/errors").status_code == 404
    assert fault(call("post", f"runs/{first}/withdrawal")) == (400, "refused")


def test_members_entries_and_declarations(ann, stranger):
    call = Script(ann)
    mate = Script(stranger)
    invitation = call("get", "team").json()["invitation"]
    founder, newcomer = mate("post", "team/members", invitation=invitation).json()["members"]
    assert fault(mate("delete", f"team/members/{founder['id']}")) == (400, "refused")
    call("post", f"team/members/{newcomer['id']}/contact")
    declared = mate("put", "corpora/ws/news/earlier-use", earlier_use="In 2005.")
    assert declared.json()["earlier_use"] == "In 2005."
    assert mate("delete", ENTRY).status_code == 204
    assert mate("delete", f"team/members/{founder['id']}").status_code == 204
    assert mate("get", "entries").json()["count"] == 0
    assert fault(call("get", "team")) == (400, "refused")


def test_a_practice_runs_errors(ann):
    run = ann.submit(DEVELOPMENT.replace("河水", "河 水", 3), "practice")
    answer = Script(ann)("get", f"runs/{run.pk}/errors", limit=1).json()
    assert answer["count"] == 3
    assert answer["items"][0]["lines"][0][1][0] == {"text": "河水", "differs": True, "tag": ""}


def test_nobody_reaches_another_teams_runs_or_the_organizers_lists(ann, bo, organizer):
    run = ann.submit()
    other = Script(bo)
    paths = [f"runs/{run.pk}{part}" for part in ("", "/file", "/analysis", "/errors")]
    paths += [f"organize/{part}" for part in ("teams", "runs", "log")]
    assert {other("get", path).status_code for path in paths} == {404}
    assert {Script(organizer)("get", path).status_code for path in paths} == {200}
    for caller in (other, Script(organizer)):
        assert caller("post", f"runs/{run.pk}/withdrawal").status_code == 404
    assert other("post", "organize/exports", kind="archive").status_code == 404


def test_an_organizer_orders_and_fetches_an_export(organizer, ann):
    ann.submit()
    call = Script(organizer)
    number = call("post", "organize/exports", kind="report").json()["number"]
    assert call("get", f"organize/exports/{number}/file").status_code == 404
    work()
    assert call("get", f"organize/exports/{number}").json()["is_ready"]
    assert call("get", f"organize/exports/{number}/file").getvalue().startswith(b"PK")
    assert ann.get(f"/b/spring/organize/exports/{number}.zip").status_code == 404
