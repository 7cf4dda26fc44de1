"""Whoever knew the old password keeps no token."""

import re

import pytest
from django.core.management import call_command

from submissions.domain.accounts import api_tokens, bootstrap
from submissions.models import Token
from tests.site.accounts.steps import PASSWORD, sign_in
from tests.site.conftest import Person

NEW_PASSWORD = "another long phrase"
TWICE = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}


@pytest.fixture
def owner(stranger):
    """Someone with a token. A stranger has one too."""
    person = Person("owner")
    sign_in(person)
    api_tokens.create(person.user, "Laptop")
    api_tokens.create(stranger.user, "Server")
    return person


def assert_revoked_and_told(owner):
    assert [token.name for token in Token.objects.all()] == ["Server"]
    assert owner.subjects[-1] == "Your tokens are revoked"


def test_a_reset_link_revokes_the_tokens(owner, client):
    client.post("/accounts/password/reset/", {"email": owner.user.email})
    assert owner.user.tokens.exists()
    link = re.search(r"/accounts/password/reset/key/\S+", owner.mail[0].body)[0]
    page = client.post(client.get(link).url, TWICE, follow=True)
    assert "all your tokens are revoked" in page.text
    assert_revoked_and_told(owner)


def test_the_setup_link_revokes_the_tokens_of_an_account_that_it_takes_over(owner, client):
    client.post(f"/setup/{bootstrap.setup_token()}/", {"email": owner.user.email, "password": NEW_PASSWORD})
    assert_revoked_and_told(owner)


def test_the_operators_command_revokes_the_tokens(owner, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD)
    assert "tokens are revoked" in call_command("changepassword", owner.user.username)
    assert_revoked_and_told(owner)


def test_changing_a_known_password_keeps_the_tokens(owner):
    response = sign_in(owner).post("/accounts/password/change/", TWICE | {"oldpassword": PASSWORD})
    assert response.status_code == 302
    assert owner.user.tokens.exists()
