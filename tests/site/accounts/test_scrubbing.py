"""A deleted account's address is left in no table."""

import zipfile

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.mfa.totp.internal.auth import TOTP
from django.contrib.auth.models import AnonymousUser, User
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from submissions.domain.accounts import address_scrubbing, api_tokens
from submissions.domain.organizing import organizers
from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import members
from submissions.exchange import exports
from submissions.models import Job, LogEntry, Team
from tests.bakeoffs import run_text
from tests.site.accounts.steps import (
    DELETE,
    PASSWORD,
    PERSONAL_DATA,
    SECOND_FACTOR,
    accept_licence,
    confirmed,
    delete,
    sign_in,
    viewer,
)
from tests.site.browser import Browser
from tests.site.people import Person
from tests.site.steps import work


def tables_with(text):
    """From a dump of every table. Sessions are stored packed, so they are unpacked."""
    dump = {}
    with connection.cursor() as cursor:
        for name in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(name)}")
            dump[name] = repr(cursor.fetchall())
    dump["django_session"] += repr([session.get_decoded() for session in Session.objects.all()])
    return {name for name, rows in dump.items() if text in rows.lower()}


def test_no_table_keeps_the_address_and_the_log_keeps_the_licence(ann, organizer, bakeoff, load):
    lin = Person("lin")
    number = ann.user.pk
    members.join(ann.team, lin.user)
    members.make_contact(lin.user.memberships.get(), ann.user)
    members.remove(ann.user.memberships.get(), ann.user)
    members.join(ann.team, ann.user)
    accept_licence(ann)
    ann.upload(run_text(), declaration="Ask ann@example.org.")
    Team.objects.update(description="请联系Ann@Example.org。")
    organizers.invite(viewer(organizer, bakeoff), "ANN@example.org")
    autumn = load(slug="autumn").bakeoff
    autumn.organizers.add(ann.user, organizer.user)
    organizers.invite(viewer(ann, autumn), "new@example.org")
    elsewhere = sign_in(ann)
    leaving = confirmed(ann)
    api_tokens.create(ann.user, "Laptop")
    Browser().post("/accounts/password/reset/", {"email": "ann@example.org"})
    TOTP.activate(ann.user, SECOND_FACTOR)
    Browser().post("/accounts/login/", {"login": "ann@example.org", "password": PASSWORD})  # Left half way.
    assert tables_with("ann@example.org") >= {
        "auth_user",
        "account_emailaddress",
        "django_session",
        "submissions_logentry",
        "submissions_mail",
        "submissions_organizerinvitation",
        "submissions_team",
        "submissions_run",
    }

    page = leaving.post(DELETE, {"delete": ""}, follow=True)
    assert "Your account is deleted." in page.text
    assert "Sign up" in page.text
    for trace in ("ann@example.org", SECOND_FACTOR.lower(), "laptop"):
        assert tables_with(trace) == set()
    assert elsewhere.get("/account/").status_code == 302
    accepted = LogEntry.objects.get(text__startswith="Accepted the licence of ws/news")
    assert accepted.actor == f"deleted account {number}"
    assert accepted.team == ann.team
    assert Team.objects.get().description == f"请联系deleted account {number}。"
    assert f"deleted account {number} has joined your team" in lin.subjects
    assert Browser().post("/accounts/signup/", {"email": "ann@example.org", "password1": PASSWORD}).url == "/"


def test_an_earlier_address_goes_too(ann, mail_server):
    accept_licence(ann)
    ann.submit()
    client = confirmed(ann)
    client.post("/accounts/email/", {"action_add": "", "email": "married@example.org"})
    key = EmailConfirmationHMAC(EmailAddress.objects.get(email="married@example.org")).key
    client.post(f"/accounts/confirm-email/{key}/")
    assert LogEntry.objects.get(text__startswith="Accepted").actor == "married@example.org"
    client.post(DELETE, {"delete": ""})
    assert tables_with("ann@example.org") == tables_with("married@example.org") == set()


def test_an_address_that_was_only_asked_for_takes_nothing_of_its_owner(ann, bo):
    accept_licence(bo)
    bo.submit()
    client = confirmed(ann)
    EmailAddress.objects.create(user=ann.user, email="bo@example.org")
    client.post(DELETE, {"delete": ""})
    assert not User.objects.filter(pk=ann.user.pk).exists()
    assert LogEntry.objects.get(text__startswith="Accepted").actor == "bo@example.org"
    assert len(bo.mail) == 1


def test_an_unconfirmed_new_address_goes_too(ann, mail_server):
    client = confirmed(ann)
    client.post("/accounts/email/", {"action_add": "", "email": "married@example.org"})
    assert "submissions_mail" in tables_with("married@example.org")
    client.post(DELETE, {"delete": ""})
    assert tables_with("married@example.org") == set()


def test_a_longer_address_is_someone_elses():
    others = "joann@example.org o'ann@example.org j.ann@example.org ann@example.org.uk ann@example.organ"
    text = f"{others} 'Ann@example.org', ann@example.org."
    assert address_scrubbing.pattern("ann@example.org").findall(text) == [
        "Ann@example.org",
        "ann@example.org",
    ]


def test_deletion_asks_for_the_password_again(ann):
    client = sign_in(ann)
    assert client.get(DELETE).url.startswith("/accounts/reauthenticate/")
    again = client.post(DELETE, {"delete": ""}).url
    client.post(again, {"password": "a wrong guess"})
    assert User.objects.filter(pk=ann.user.pk).exists()
    assert "Your account is deleted." in client.post(again, {"password": PASSWORD}, follow=True).text
    assert not User.objects.filter(pk=ann.user.pk).exists()
    assert tables_with("ann@example.org") == set()
    for address in (DELETE, PERSONAL_DATA):
        assert Browser().get(address).url.startswith("/accounts/login/?")


def test_an_archive_that_names_the_person_is_no_longer_offered(ann, organizer, bakeoff):
    job = exports.start(viewer(organizer, bakeoff), exports.Kind.ARCHIVE, "http://site")
    work()
    job.refresh_from_db()
    stream = exports.fetch(Viewer(bakeoff, AnonymousUser(), timezone.now()), job)
    with stream, zipfile.ZipFile(stream) as archive:
        assert b"ann@example.org" in archive.read("spring-archive/archive.json")
    delete(ann)
    assert not Job.objects.filter(pk=job.pk).exists()
