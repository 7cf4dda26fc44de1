"""The limits that guard the site against floods."""

from submissions.models import Run
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.api.script import Script, fault


def test_uploads_have_a_rate_limit_by_every_route_that_counts_refused_files_too(ann, bo, settings, clock):
    settings.UPLOADS_A_MINUTE = 4
    script = Script(ann)
    name = "news_test_result_WS_C_a.txt"
    ways = [
        ann.upload,
        lambda text: ann.upload_many({name: text}),
        script.send,
        lambda text: script.send(text, "entries/ws/news/closed/checks"),
    ]
    assert ["4 uploads a minute" in way("Not a run").text for way in ways] == [False] * 4
    clock.advance(seconds=20)
    assert ["4 uploads a minute" in way(run_text()).text for way in ways] == [True] * 4
    refused = script.send(run_text())
    assert fault(refused) == (429, "rate_limited")
    assert refused["Retry-After"] == "40"
    assert not Run.objects.exists()

    assert Script(bo).send(DEVELOPMENT, round="practice").status_code == 201
    clock.advance(seconds=40)
    assert script.send(run_text()).status_code == 201


def test_behind_a_proxy_each_visitor_has_their_own_limit_and_cannot_forge_another(client, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    settings.API_REQUESTS_A_MINUTE = 1000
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
        client.get("/api/v1/bakeoffs", headers={"X-Forwarded-For": f"192.0.2.{visitor}"})
        for visitor in (1, 2, 1)
    ]
    assert [response.status_code for response in responses] == [200, 200, 429]
