"""An account always has an address, and it is nobody else's."""

import json
from importlib import import_module

import pytest
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.apps import apps
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session

from scoring import Refusal
from submissions.domain.accounts import addresses, deletion
from submissions.domain.mail import outbox
from submissions.domain.organizing import organizers
from submissions.models import LogEntry, Mail
from tests.site.accounts.steps import DELETE, PASSWORD, PERSONAL_DATA, accept_licence, sign_in, viewer
from tests.site.browser import Browser

ADDRESS = "/accounts/email/"
MIGRATION = import_module("submissions.migrations.0011_accounts")


def sign_in_unverified(person):
    """As everyone is who signed up on a site without mail."""
    client = sign_in(person)
    EmailAddress.objects.filter(user=person.user).update(verified=False)
    return client


def change(client, address):
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    return client.post(ADDRESS, {"action_add": "", "email": address}, follow=True)


def address_of(person):
    person.user.refresh_from_db()
    return person.user.email


def can_sign_in(address):
    client = Browser()
    client.post("/accounts/login/", {"login": address, "password": PASSWORD})
    return client.get("/account/").status_code == 200


def personal_data(client):
    return json.loads(client.get(PERSONAL_DATA).getvalue())


def can_delete(client):
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    return "Your account is deleted." in client.post(DELETE, {"delete": ""}, follow=True).text


def test_without_mail_the_address_changes_at_once_and_the_records_follow(ann, bo):
    accept_licence(ann)
    ann.submit()
    sign_in(bo)
    client = sign_in_unverified(ann)
    page = change(client, "Married@example.org")
    assert "Your address is changed." in page.text
    assert "You sign in as married@example.org." in page.text
    assert address_of(ann) == "married@example.org"
    assert LogEntry.objects.get(text__startswith="Accepted").actor == "married@example.org"
    assert len(ann.mail) == 1
    account = personal_data(client)["account"]
    assert account["addresses"] == [{"email": "married@example.org", "verified": False, "primary": True}]
    assert len(account["sessions"]) == 1
    assert can_sign_in("married@example.org")
    assert not can_sign_in("ann@example.org")
    assert can_delete(client)


def test_an_open_session_alone_does_not_change_the_address(ann):
    response = sign_in(ann).post(ADDRESS, {"action_add": "", "email": "married@example.org"})
    assert response.url.startswith("/accounts/reauthenticate/")
    assert address_of(ann) == "ann@example.org"


def test_without_mail_nobody_takes_what_belongs_to_another_address(ann, bo, organizer, bakeoff):
    organizers.invite(viewer(organizer, bakeoff), "invited@example.org")
    outbox.enqueue(["written@example.org"], "News", "", bakeoff)
    bakeoff.log.create(at=bakeoff.deadline, actor="logged@example.org", text="Published the bakeoff.")
    EmailAddress.objects.create(user=bo.user, email="wanted@example.org")
    client = sign_in_unverified(ann)
    for name in ("BO", "wanted"):
        assert "Another account has this address." in change(client, f"{name}@example.org").text
    for name in ("invited", "written", "logged"):
        assert "has invited this address or written to it" in change(client, f"{name}@example.org").text
    with pytest.raises(Refusal, match="Another account"):
        addresses.change_unconfirmed(ann.user, "bo@example.org")
    assert address_of(ann) == "ann@example.org"


def test_a_strangers_reset_request_neither_blocks_an_address_nor_comes_with_it(ann):
    Browser().post("/accounts/password/reset/", {"email": "married@example.org"})
    change(sign_in_unverified(ann), "married@example.org")
    assert address_of(ann) == "married@example.org"
    assert ann.mail == []


def test_an_unverified_address_survives_the_arrival_of_a_mail_server(ann, mail_server):
    client = sign_in_unverified(ann)
    assert "Verify your present address first" in change(client, "married@example.org").text
    client.post(ADDRESS, {"action_remove": "", "email": "ann@example.org"})
    assert address_of(ann) == "ann@example.org"


def test_a_confirmation_link_does_not_give_two_accounts_one_address(ann, bo, mail_server):
    sign_in_unverified(bo)
    client = sign_in(ann)
    assert "pending verification" in change(client, "bo@example.org").text
    key = EmailConfirmationHMAC(EmailAddress.objects.get(user=ann.user, verified=False)).key
    page = client.post(f"/accounts/confirm-email/{key}/", follow=True)
    assert "Another account has this address." in page.text
    assert address_of(ann) == "ann@example.org"


def test_an_empty_address_matches_nothing(ann, bo, bakeoff):
    accept_licence(bo)
    others_session = sign_in(bo).session.session_key
    client = sign_in(ann)
    User.objects.filter(pk=ann.user.pk).update(email="")
    outbox.enqueue([""], "For another account with no address", "", bakeoff)
    bakeoff.log.create(at=bakeoff.deadline, actor="", text="By another account with no address.")
    data = personal_data(client)
    assert [len(data["account"]["sessions"]), data["log"], data["mail"]] == [1, [], []]
    ann.user.refresh_from_db()
    deletion.delete(ann.user)
    assert Session.objects.get().pk == others_session
    assert Mail.objects.filter(recipient="").exists()


@pytest.fixture
def empty_address(settings):
    """Release 0.1.0 used allauth's form as it comes."""
    settings.ACCOUNT_FORMS = {}

    def empty_address(person, asked_for):
        client = sign_in_unverified(person)
        change(client, asked_for)
        assert address_of(person) == ""
        return client

    return empty_address


def test_the_upgrade_gives_an_emptied_account_the_address_that_it_asked_for(ann, empty_address):
    client = empty_address(ann, "married@example.org")
    accept_licence(ann)
    MIGRATION.restore_addresses(apps, None)
    assert address_of(ann) == "married@example.org"
    assert EmailAddress.objects.get(user=ann.user).primary
    assert LogEntry.objects.get(text__startswith="Accepted").actor == "married@example.org"
    assert can_delete(client)


def test_the_upgrade_gives_nobody_an_address_that_is_taken(ann, bo, stranger, organizer, empty_address):
    empty_address(bo, "wanted@example.org")
    empty_address(ann, "wanted@example.org")
    empty_address(stranger, "organizer@example.org")
    MIGRATION.restore_addresses(apps, None)
    assert address_of(bo) == "wanted@example.org"
    assert address_of(organizer) == "organizer@example.org"
    for person in (ann, stranger):
        assert address_of(person) == f"account-{person.user.pk}@address.invalid"
        assert can_sign_in(person.user.email)
