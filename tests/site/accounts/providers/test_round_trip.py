"""Signing up and in at a real OpenID Connect server."""

from urllib.parse import parse_qs

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal.auth import TOTP
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session

from submissions.domain.accounts import bootstrap
from submissions.models import Mail, SignUp, Stamp
from submissions.web.accounts import Adapter
from tests.openid_server import OpenIDServer, variables_for
from tests.site.accounts.providers.steps import (
    ADDRESS_FORM,
    REGISTRATION,
    browser,
    confirm_address,
    leave,
    mailed_link,
    path_of,
    round_trip,
    signed_up,
    who,
)
from tests.site.accounts.steps import PASSWORD, SECOND_FACTOR
from tests.site.accounts.test_signing_in import code
from tests.site.browser import parse, texts
from tests.system.servers import free_port

pytestmark = pytest.mark.usefixtures("verifying")
LIN = "lin@example.org"


@pytest.mark.parametrize("address", ["/accounts/login/", "/accounts/signup/"])
def test_the_pages_offer_each_provider_and_pass_on_the_destination(campus, client, address):
    page = client.get(address, {"next": REGISTRATION})
    forms = parse(page.text).select("form[action^='/accounts/providers/']")
    assert [form.button.text for form in forms] == ["Continue with Campus", "Continue with Other Lab"]
    assert {form.select_one("[name=next]")["value"] for form in forms} == {REGISTRATION}


def test_a_provider_that_is_not_offered_has_no_button_and_no_page(client):
    assert "Continue with" not in client.get("/accounts/login/").text
    assert client.post("/accounts/providers/github/").status_code == 404
    assert client.get("/accounts/providers/github/callback/").status_code == 404


def test_an_address_that_the_provider_vouches_for_needs_no_mail(campus, bakeoff):
    campus.add_person("lin", email="Lin@example.org", email_verified=True, name="Lin Wei")
    stamps = set(Stamp.objects.values_list())
    client = browser()
    assert path_of(round_trip(campus, client, "lin", next=REGISTRATION)) == REGISTRATION
    assert who(client) == LIN
    assert not Mail.objects.filter(recipient=LIN).exists()
    assert SignUp.objects.get().bakeoff == bakeoff
    assert set(Stamp.objects.values_list()) == stamps  # No cached table is thrown away.

    campus.add_person("lin", email="moved@example.org", email_verified=True)
    later = browser()
    assert path_of(round_trip(campus, later, "lin", next="https://elsewhere.example.org/")) == "/"
    assert who(later) == LIN


@pytest.mark.parametrize(
    "claims", [{}, {"email": "old@example.org"}, {"email": LIN, "email_verified": "false"}]
)
def test_otherwise_the_person_gives_an_address_and_verifies_it(campus, bakeoff, claims):
    campus.add_person("lin", **claims)
    client = browser()
    page = round_trip(campus, client, "lin", "other-lab", next=REGISTRATION)
    assert "Other Lab gave no verified address" in page.text
    client.post(ADDRESS_FORM, {"email": LIN})
    assert who(client) is None
    elsewhere = browser()
    round_trip(campus, elsewhere, "lin", "other-lab")
    assert who(elsewhere) is None

    assert path_of(confirm_address(client, mailed_link(LIN))) == REGISTRATION
    assert list(EmailAddress.objects.filter(user__email=LIN).values_list("email", "verified")) == [
        (LIN, True)
    ]


def test_no_token_and_no_profile_is_stored(campus):
    campus.add_person("waiting", name="Lin Wei")
    round_trip(campus, browser(), "waiting")
    signed_up(campus)
    sessions = str([session.get_decoded() for session in Session.objects.all()])
    assert "waiting" in sessions
    assert "token" not in sessions
    assert not SocialToken.objects.exists()
    assert SocialAccount.objects.get().extra_data == {"issuer": campus.url, "known_as": LIN}


@pytest.mark.parametrize("is_vouched_for", [True, False])
@pytest.mark.parametrize("is_verified_here", [True, False])
def test_an_address_never_links_an_account(campus, is_vouched_for, is_verified_here):
    user = bootstrap.ensure_account(LIN, PASSWORD)
    EmailAddress.objects.update(verified=is_verified_here)
    campus.add_person("lin", email=LIN, email_verified=is_vouched_for)
    client = browser()
    page = round_trip(campus, client, "lin")
    assert ("An account here has the address" in page.text) == is_vouched_for
    client.post(ADDRESS_FORM, {"email": LIN})
    assert who(client) is None
    assert not SocialAccount.objects.exists()
    assert User.objects.get().password == user.password


@pytest.mark.parametrize("is_activated", [True, False])
def test_an_addresss_owner_takes_it_back_from_whoever_signed_up_first(campus, is_activated):
    campus.add_person("first")
    first = browser()
    round_trip(campus, first, "first")
    first.post(ADDRESS_FORM, {"email": LIN})
    EmailAddress.objects.update(verified=is_activated)
    round_trip(campus, first, "first")
    assert who(first) == (LIN if is_activated else None)

    owner = browser()
    owner.post("/accounts/password/reset/", {"email": LIN})
    page = owner.post(
        owner.get(mailed_link(LIN)).url, {"password1": PASSWORD, "password2": PASSWORD}, follow=True
    )
    assert ("your sign-in providers are disconnected" in page.text) == is_activated
    assert who(first) is None
    assert path_of(round_trip(campus, first, "first")) == ADDRESS_FORM


def test_a_second_factor_still_applies(campus, bakeoff):
    signed_up(campus)
    TOTP.activate(User.objects.get(email=LIN), SECOND_FACTOR)
    client = browser()
    page = round_trip(campus, client, "lin", next=REGISTRATION)
    assert who(client) is None
    assert client.post(path_of(page), {"code": code(SECOND_FACTOR)}).url == REGISTRATION
    assert who(client) == LIN


def test_closed_sign_up_and_a_closed_account_hold_for_providers_too(campus, monkeypatch):
    signed_up(campus)
    monkeypatch.setattr(Adapter, "is_open_for_signup", lambda self, request: False)
    assert who(signed_up(campus, "bo")) is None
    assert who(signed_up(campus)) == LIN
    User.objects.update(is_active=False)
    assert who(signed_up(campus)) is None


def test_the_same_id_at_another_issuer_is_another_person(campus, configure):
    signed_up(campus)
    with OpenIDServer.running() as other:
        configure(**variables_for("CAMPUS", other.url))
        assert who(signed_up(other)) is None


def assert_back_at_sign_in(page, notice):
    assert path_of(page) == "/accounts/login/"
    assert notice in " ".join(texts(page, "#notices"))


def test_cancelling_leads_back_and_keeps_the_destination(campus):
    client = browser()
    address = leave(client, next=REGISTRATION)
    answer = campus.answer(address, action="deny")
    assert_back_at_sign_in(client.get(answer, follow=True), "You cancelled at Campus")
    # This server leaves out the state, which others send back.
    [state] = parse_qs(address)["state"]
    page = client.get(f"{answer}&state={state}", follow=True)
    assert_back_at_sign_in(page, "You cancelled at Campus")
    assert page.context["redirect_field_value"] == REGISTRATION


def test_an_answer_counts_once_and_only_in_its_browser(campus):
    client = browser()
    answer = campus.answer(leave(client), sub="someone")
    assert_back_at_sign_in(browser().get(answer, follow=True), "is for another browser")
    assert path_of(client.get(answer, follow=True)) == ADDRESS_FORM
    assert_back_at_sign_in(client.get(answer, follow=True), "is too old")


def test_a_provider_that_is_down_is_named(campus, configure, caplog):
    client = browser()
    answer = campus.answer(leave(client), sub="someone")
    configure(**variables_for("CAMPUS", f"http://127.0.0.1:{free_port()}"))
    assert_back_at_sign_in(client.get(answer, follow=True), "Campus could not be reached")
    page = client.post("/accounts/providers/campus/", {"next": REGISTRATION}, follow=True)
    assert_back_at_sign_in(page, "Campus could not be reached")
    assert page.context["redirect_field_value"] == REGISTRATION
    assert "Signing in with Campus failed: ConnectionError" in caplog.text
