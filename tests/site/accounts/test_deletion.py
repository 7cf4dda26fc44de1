"""A person deletes their account."""

import pytest

from scoring import Refusal
from submissions.domain.accounts import api_tokens, bootstrap, deletion
from submissions.domain.background import jobs
from submissions.domain.mail import scheduled
from submissions.domain.teams import members
from submissions.exchange import exports
from submissions.models import LogEntry, Run, Score, Team
from submissions.publishing import export_files
from tests.bakeoffs import run_text
from tests.site.accounts.steps import (
    DELETE,
    PASSWORD,
    accept_licence,
    confirmed,
    delete,
)
from tests.site.browser import Browser
from tests.site.mishaps import at_once
from tests.site.people import Participant, Person
from tests.site.steps import table, work


def test_the_member_who_joined_first_becomes_the_contact_and_is_told(ann):
    first = Person("first")
    second = Person("second")
    for person in (first, second):
        members.add(ann.team, person.user)
    assert "first@example.org becomes its primary contact." in confirmed(ann).get(DELETE).text
    assert "It goes on without you." in confirmed(second).get(DELETE).text
    delete(ann)
    assert list(ann.team.memberships.values_list("user__username", "is_contact")) == [
        ("first", True),
        ("second", False),
    ]
    assert first.subjects == ["You are your team's primary contact now"]
    assert second.subjects == []
    delete(second)
    assert len(first.subjects) == 1


def test_a_team_with_neither_members_nor_runs_goes(ann, bo):
    accept_licence(ann)
    assert "so it is deleted too" in confirmed(ann).get(DELETE).text
    delete(ann)
    assert list(Team.objects.all()) == [bo.team]
    assert LogEntry.objects.filter(text__startswith="Accepted the licence").exists()


def test_results_stay_under_the_name_of_a_team_with_no_members(ann, bo, organizer, stranger, bakeoff, clock):
    run = ann.submit(run_text(5))
    rival = bo.submit(run_text(30))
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
        files = export_files.files(kind, bakeoff, "http://site", jobs.Progress())
        content = b"".join(data for _, data in files)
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
    teams_run = person.submit(run_text(1))
    delete(person)
    load(**manifest)
    assert list(Run.objects.live()) == [teams_run]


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

    def leave(person):
        try:
            deletion.delete(person.user)
        except Refusal:
            return "refused"
        return "gone"

    assert sorted(at_once(leave, [organizer, stranger])) == ["gone", "refused"]
    assert bakeoff.organizers.count() == 1
