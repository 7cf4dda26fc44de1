"""Connecting and disconnecting, and an account that has no password."""

import json

import pytest
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User

from submissions.domain.accounts import bootstrap
from tests.site.accounts.providers.steps import CONNECTIONS, browser, path_of, round_trip, signed_up, who
from tests.site.accounts.steps import DELETE, PASSWORD, PERSONAL_DATA
from tests.site.accounts.test_scrubbing import tables_with

CONFIRM = "/accounts/reauthenticate/provider/"


def with_password(name):
    bootstrap.ensure_account(f"{name}@example.org", PASSWORD)
    client = browser()
    client.post("/accounts/login/", {"login": f"{name}@example.org", "password": PASSWORD})
    return client


def give_password(client):
    return client.post("/accounts/reauthenticate/", {"password": PASSWORD}, follow=True)


def confirm(server, client, destination, subject="lin"):
    return round_trip(server, client, subject, process="confirm", next=destination)


def disconnect(client):
    return client.post(CONNECTIONS, {"disconnect": SocialAccount.objects.earliest("pk").pk}, follow=True)


def test_connecting_takes_the_password_and_then_signs_in(campus):
    client = with_password("ann")
    campus.add_person("ann-at-campus")
    assert (
        path_of(round_trip(campus, client, "ann-at-campus", process="connect")) == "/accounts/reauthenticate/"
    )
    assert not SocialAccount.objects.exists()
    assert path_of(give_password(client)) == CONNECTIONS
    assert "Campus · ann-at-campus" in client.get("/account/").text

    elsewhere = browser()
    round_trip(campus, elsewhere, "ann-at-campus")
    assert who(elsewhere) == "ann@example.org"
    assert "is disconnected" in disconnect(client).text
    assert who(signed_in_as(campus, "ann-at-campus")) is None


def signed_in_as(server, subject):
    client = browser()
    round_trip(server, client, subject)
    return client


def test_anothers_connection_can_be_neither_taken_nor_removed(campus):
    signed_up(campus)
    client = with_password("ann")
    give_password(client)
    assert "already connected to a different" in round_trip(campus, client, "lin", process="connect").text
    assert disconnect(client).status_code == 404
    assert SocialAccount.objects.get().user.email == "lin@example.org"


def test_a_provider_does_not_stand_in_for_a_password_that_exists(campus):
    client = with_password("ann")
    SocialAccount.objects.create(
        user=User.objects.get(), provider="campus", uid="ann", extra_data={"issuer": campus.url}
    )
    confirm(campus, client, DELETE, "ann")
    assert client.get(DELETE).url.startswith("/accounts/reauthenticate/?")


def test_the_last_way_to_sign_in_stays(campus):
    client = signed_up(campus)
    SocialAccount.objects.create(user=User.objects.get(), provider="gone", uid="1")
    assert "no longer offered" in confirm(campus, client, CONNECTIONS).text
    assert "your only way to sign in" in disconnect(client).text
    client.post("/accounts/password/set/", {"password1": PASSWORD, "password2": PASSWORD})
    assert "is disconnected" in disconnect(client).text


@pytest.mark.parametrize(
    "page", [DELETE, CONNECTIONS, "/accounts/password/set/", "/accounts/2fa/totp/activate/"]
)
def test_without_a_password_the_provider_confirms_who_it_is(campus, settings, page):
    signed_up(campus, "bo")
    client = signed_up(campus)
    assert path_of(client.get(page, follow=True)) == CONFIRM
    assert "is not the one that is connected" in confirm(campus, client, page, "bo").text
    assert who(client) == "lin@example.org"
    assert path_of(confirm(campus, client, page)) == page
    settings.ACCOUNT_REAUTHENTICATION_TIMEOUT = 0
    assert path_of(client.get(page, follow=True)) == CONFIRM


def test_a_new_password_never_waits_in_the_session(campus):
    client = signed_up(campus)
    page = client.post("/accounts/password/set/", {"password1": PASSWORD, "password2": PASSWORD}, follow=True)
    assert path_of(page) == CONFIRM
    assert "The password is not set" in page.text
    assert "enough" not in str(dict(client.session))


def test_without_a_password_one_can_change_the_address_and_make_a_token(campus):
    client = signed_up(campus)
    page = client.post("/accounts/email/", {"action_add": "", "email": "new@example.org"}, follow=True)
    assert (path_of(page), who(client)) == (CONFIRM, "lin@example.org")
    confirm(campus, client, "/accounts/email/")
    assert who(client) == "new@example.org"
    assert "bakeoff_" in client.post("/account/tokens/", {"name": "Laptop"}).text


def test_the_connection_is_in_ones_data_and_goes_with_the_account(campus):
    client = signed_up(campus, "lin-wei")
    [connection] = json.loads(client.get(PERSONAL_DATA).getvalue())["account"]["sign_in_providers"]
    assert (connection["provider"], connection["uid"]) == ("campus", "lin-wei")
    assert "Your connections to sign-in providers" in confirm(campus, client, DELETE, "lin-wei").text
    assert "socialaccount_socialaccount" in tables_with("lin-wei")
    client.post(DELETE, {"delete": ""})
    assert tables_with("lin-wei") == set()


def test_the_operators_reset_disconnects_too(campus):
    signed_up(campus)
    bootstrap.ensure_account("lin@example.org", PASSWORD, administrator=True)
    assert who(signed_up(campus)) is None
