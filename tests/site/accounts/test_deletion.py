"""A person deletes their account."""

import io
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.mfa.totp.internal.auth import TOTP
from django.contrib.auth.models import AnonymousUser, User
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from scoring import Refusal
from submissions.domain.accounts import address_scrubbing, api_tokens, bootstrap, deletion
from submissions.domain.background import jobs
from submissions.domain.mail import scheduled
from submissions.domain.organizing import organizers
from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import members
from submissions.exchange import exports
from submissions.models import Job, LogEntry, Run, Score, Team
from submissions.publishing import export_files
from tests.bakeoffs import run_text
from tests.site.accounts.steps import DATA, DELETE, PASSWORD, SECOND_FACTOR, accept_licence, sign_in, viewer
from tests.site.browser import Browser
from tests.site.conftest import Participant, Person, table, work


@pytest.fixture
def bakeoff(load):
    return load(corpus={"licence": "For research."}).bakeoff


def confirmed(person):
    client = sign_in(person)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    return client


def delete(person):
    return confirmed(person).post(DELETE, {"delete": ""}, follow=True)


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
    lin, number = Person("lin"), ann.user.pk
    members.join(ann.team, lin.user)
    members.make_contact(lin.user.memberships.get(), ann.user)
    members.remove(ann.user.memberships.get(), ann.user)
    members.join(ann.team, ann.user)
    accept_licence(ann)
    ann.upload(run_text(), declaration="Ask ann@example.org.")
    Team.objects.update(description="请联系Ann@Example.org。")
    api_tokens.create(ann.user, "Laptop")
    organizers.invite(viewer(organizer, bakeoff), "ANN@example.org")
    autumn = load(slug="autumn").bakeoff
    autumn.organizers.add(ann.user, organizer.user)
    organizers.invite(viewer(ann, autumn), "new@example.org")
    elsewhere, leaving = sign_in(ann), confirmed(ann)
    Browser().post("/accounts/password/reset/", {"email": "ann@example.org"})
    TOTP.activate(ann.user, SECOND_FACTOR)
    Browser().post("/accounts/login/", {"login": "ann@example.org", "password": PASSWORD})  # Left half way.
    assert tables_with("ann@example.org") >= {
        "auth_user",
        "account_emailaddress",
        "django_session",
        *(f"submissions_{name}" for name in ("logentry", "mail", "organizerinvitation", "team", "run")),
    }

    page = leaving.post(DELETE, {"delete": ""}, follow=True)
    assert "Your account is deleted." in page.text
    assert "Sign up" in page.text
    assert (
        tables_with("ann@example.org") == tables_with(SECOND_FACTOR.lower()) == tables_with("laptop") == set()
    )
    assert elsewhere.get("/account/").status_code == 302
    accepted = LogEntry.objects.get(text__startswith="Accepted the licence of ws/news")
    assert (accepted.actor, accepted.team) == (f"deleted account {number}", ann.team)
    assert Team.objects.get().description == f"请联系deleted account {number}。"
    assert f"deleted account {number} has joined your team" in lin.subjects
    assert Browser().post("/accounts/signup/", {"email": "ann@example.org", "password1": PASSWORD}).url == "/"


def test_an_earlier_address_goes_too(ann):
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


def test_an_unconfirmed_new_address_goes_too(ann):
    client = confirmed(ann)
    client.post("/accounts/email/", {"action_add": "", "email": "married@example.org"})
    assert "submissions_mail" in tables_with("married@example.org")
    client.post(DELETE, {"delete": ""})
    assert tables_with("married@example.org") == set()


def test_a_longer_address_is_someone_elses():
    others = "joann@example.org o'ann@example.org j.ann@example.org ann@example.org.uk ann@example.organ"
    assert address_scrubbing.pattern("ann@example.org").findall(
        f"{others} 'Ann@example.org', ann@example.org."
    ) == [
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
    assert [Browser().get(address).url.split("?")[0] for address in (DELETE, DATA)] == [
        "/accounts/login/"
    ] * 2


def test_the_member_who_joined_first_becomes_the_contact_and_is_told(ann):
    first, second = Person("first"), Person("second")
    for person in (first, second):
        members.add(ann.team, person.user)
    assert "first@example.org becomes its primary contact." in confirmed(ann).get(DELETE).text
    assert "It goes on without you." in confirmed(second).get(DELETE).text
    delete(ann)
    assert list(ann.team.memberships.values_list("user__username", "is_contact")) == [
        ("first", True),
        ("second", False),
    ]
    assert (first.subjects, second.subjects) == (["You are your team's primary contact now"], [])
    delete(second)
    assert len(first.subjects) == 1


def test_a_team_with_neither_members_nor_runs_goes(ann, bo):
    accept_licence(ann)
    assert "so it is deleted too" in confirmed(ann).get(DELETE).text
    delete(ann)
    assert list(Team.objects.all()) == [bo.team]
    assert LogEntry.objects.filter(text__startswith="Accepted the licence").exists()


def test_results_stay_under_the_name_of_a_team_with_no_members(ann, bo, organizer, stranger, bakeoff, clock):
    run, rival = ann.submit(run_text(5)), bo.submit(run_text(30))
    waiting = ann.admit(label="b")
    assert "It stays with its runs" in confirmed(ann).get(DELETE).text
    delete(ann)
    work()
    assert Score.objects.filter(run=waiting).exists()
    assert stranger.get(f"/b/spring/join/{ann.team.invitation}/").status_code == 404

    clock.to("results_public")
    scheduled.sweep()
    assert [(row["team"], row["run"]) for row in table()] == [
        ("Team ann", "b"),
        ("Team ann", "a"),
        ("Team bo", "a"),
    ]
    public = ["teams/", "results/", "results/ws/news/closed/", "results/ws/news/closed/?format=csv"]
    for address in [*public, f"runs/{run.pk}/"]:
        assert "Team ann" in stranger.get(f"/b/spring/{address}").text, address
    for address in ("teams/", f"teams/{ann.team.number}/", "runs/", f"runs/{run.pk}/"):
        assert "Team ann" in organizer.get(f"/b/spring/organize/{address}").text, address
    assert "from a deleted account" in organizer.get(f"/b/spring/organize/runs/{run.pk}/").text
    assert "Team ann" in stranger.get("/b/spring/compare/", {"a": run.pk, "b": rival.pk}).text
    listed = Browser().get(
        "/api/v1/bakeoffs/spring/organize/teams",
        headers={"Authorization": f"Bearer {api_tokens.create(organizer.user, 'Script')}"},
    )
    assert "Team ann" in listed.text
    for kind in exports.Kind:
        content = b"".join(
            data for _, data in export_files.files(kind, bakeoff, "http://site", jobs.Progress())
        )
        assert b"Team ann" in content
        assert b"ann@example.org" not in content

    stranger.do(f"/b/spring/join/{Team.objects.get(pk=ann.team.pk).invitation}/", "join")
    assert stranger.user.memberships.get(team=ann.team).is_contact


def test_loading_the_manifest_again_does_not_replace_a_deleted_persons_run(load):
    manifest = {"runs": [{"team": "Rival", "text": run_text(30)}]}
    person = Participant("lin", load(**manifest).bakeoff)
    members.remove(person.user.memberships.get(), person.user)
    person.entry = Run.objects.get().entry
    members.add(person.entry.team, person.user)
    own = person.submit(run_text(1))
    delete(person)
    load(**manifest)
    assert list(Run.objects.live()) == [own]


def test_an_archive_that_names_the_person_is_no_longer_offered(ann, organizer, bakeoff):
    job = exports.start(viewer(organizer, bakeoff), exports.Kind.ARCHIVE, "http://site")
    work()
    job.refresh_from_db()
    with zipfile.ZipFile(
        io.BytesIO(exports.fetch(Viewer(bakeoff, AnonymousUser(), timezone.now()), job))
    ) as made:
        assert b"ann@example.org" in made.read("spring-archive/archive.json")
    delete(ann)
    assert not Job.objects.filter(pk=job.pk).exists()


def test_the_only_organizer_is_refused_until_there_is_another(organizer, stranger, bakeoff):
    reason = "You are the only organizer of “Spring bakeoff”."
    page = confirmed(organizer).get(DELETE).text
    assert reason in page
    assert 'name="delete"' not in page
    assert reason in delete(organizer).text
    assert list(bakeoff.organizers.all()) == [organizer.user]
    bakeoff.organizers.add(stranger.user)
    delete(organizer)
    assert list(bakeoff.organizers.all()) == [stranger.user]


def test_the_only_administrator_is_refused(stranger):
    bootstrap.ensure_account(stranger.user.email, PASSWORD, administrator=True)
    assert "only administrator" in delete(stranger).text
    assert bootstrap.has_administrator()
    bootstrap.ensure_account("root@example.org", PASSWORD, administrator=True)
    assert "Your account is deleted." in delete(stranger).text


@pytest.mark.django_db(transaction=True)
def test_of_two_organizers_who_leave_at_once_one_stays(organizer, stranger, bakeoff):
    bakeoff.organizers.add(stranger.user)
    gate = threading.Barrier(2)

    def leave(person):
        gate.wait(30)
        try:
            return deletion.delete(person.user) or "gone"
        except Refusal:
            return "refused"
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(leave, [organizer, stranger])) == ["gone", "refused"]
    assert bakeoff.organizers.count() == 1
