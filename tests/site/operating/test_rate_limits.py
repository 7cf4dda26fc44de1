"""The limits that guard the site against floods."""

import pytest
from allauth.account.adapter import get_adapter
from django.contrib.auth.models import User
from django.test import Client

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


@pytest.mark.parametrize(
    ("forwarded", "counted"),
    [
        ("192.0.2.9, 192.0.2.1, 10.0.0.1", "192.0.2.1"),
        ("192.0.2.1", "192.0.2.1"),
        ("unknown, 10.0.0.1", "127.0.0.1"),
        ("", "127.0.0.1"),
    ],
)
def test_behind_two_proxies_every_request_has_an_address(rf, settings, forwarded, counted):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 2
    assert get_adapter().get_client_ip(rf.get("/", headers={"X-Forwarded-For": forwarded})) == counted


def sign_in(email, password):
    return Client().post("/accounts/login/", {"login": email, "password": password})


def sign_in_while(monkeypatch, user, others):
    """Sign in with the right password. `others` happens while that is being checked."""
    user.set_password("right")
    user.save()
    check_password = User.check_password

    def check_late(*arguments):
        monkeypatch.setattr(User, "check_password", check_password)
        others()
        return check_password(*arguments)

    monkeypatch.setattr(User, "check_password", check_late)
    return sign_in(user.email, "right")


def test_a_sign_in_that_is_being_checked_does_not_count_as_wrong(ann, monkeypatch):
    def classmates():
        for number in range(9):
            assert "not correct" in sign_in(f"typo-{number}@example.org", "wrong").text
        for _ in range(40):
            assert sign_in(ann.user.email, "right").status_code == 302

    assert sign_in_while(monkeypatch, ann.user, classmates).status_code == 302
    assert "not correct" in sign_in("typo@example.org", "wrong").text
    assert "Too many failed" in sign_in("typo@example.org", "wrong").text


def test_a_guess_that_ends_after_five_wrong_ones_is_refused_even_if_right(ann, monkeypatch):
    def guesses():
        for _ in range(5):
            sign_in(ann.user.email, "wrong")

    assert "Too many failed" in sign_in_while(monkeypatch, ann.user, guesses).text
