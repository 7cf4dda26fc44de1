"""A manifest's run that was loaded before is left as it is."""

import pytest
from django.core.management import call_command

from submissions.domain.runs import team_actions
from submissions.domain.teams import members, registration
from submissions.models import Bakeoff, Entry, Run, State, Team
from tests.bakeoffs import run_text
from tests.site.exchange.steps import RUNS, everything, refused
from tests.site.people import Participant

CHOSEN = [RUNS[0] | {"primary": True}, RUNS[1]]


def rename(run, now):
    registration.update_team(run.entry.team, now, "Birch")
    Participant("ann", run.entry.team.bakeoff)
    registration.update_team(Team.objects.get(name="Team ann"), now, "Alder")


def give_up(run, now):
    for listed in Run.objects.all():
        team_actions.withdraw(listed, now)
    registration.leave(run.entry, now)


def move(run, now):
    Run.objects.update(declaration="A lexicon.")
    team_actions.change_track(Run.objects.get(pk=run.pk), "open", now)


def choose_another(run, now):
    team_actions.choose_primary(Run.objects.get(label="b"), now)


def marking(**fields):
    return lambda run, now: Run.objects.filter(pk=run.pk).update(**fields)


EVENTS = {
    "renamed": rename,
    "given up": give_up,
    "moved": move,
    "another chosen": choose_another,
    "void": marking(is_void=True, state=State.FAILED),
    "misfit": marking(is_misfit=True, state=State.FAILED),
    "disqualified": marking(is_disqualified=True),
}


@pytest.mark.parametrize("event", EVENTS)
def test_whatever_has_happened_to_it(load, clock, stranger, event):
    load(runs=CHOSEN)
    members.add(Team.objects.get(), stranger.user)
    EVENTS[event](Run.objects.get(label="a"), clock.now)
    before = everything()
    load(runs=CHOSEN)
    assert everything() == before

    Bakeoff.objects.update(loaded_values=None)  # As release 0.1.0 stored it.
    load(runs=RUNS)
    assert everything() | {Bakeoff: None} == before | {Bakeoff: None}


def test_a_renamed_team_is_found_in_an_archive_without_a_history(load, clock, tmp_path):
    load(runs=RUNS)
    registration.update_team(Team.objects.get(), clock.now, "Birch")
    Bakeoff.objects.update(loaded_values=None)
    call_command("archive", "spring", tmp_path / "a.zip")
    Run.objects.all().delete()
    Bakeoff.objects.all().delete()
    call_command("load", tmp_path / "a.zip")
    assert load(runs=[*RUNS, {"team": "Alder", "id": "c", "text": run_text()}]).new_runs == 1
    assert Team.objects.get().name == "Birch"


def test_only_a_failure_by_the_sites_fault_is_queued_again(load):
    load(runs=RUNS)
    assert {run.is_by_organizers for run in Run.objects.all()} == {True}
    Run.objects.update(state=State.FAILED)
    load(runs=RUNS)
    assert {run.state for run in Run.objects.all()} == {State.DONE}


def test_another_file_is_a_new_run(load):
    load(runs=RUNS[:1])
    assert load(runs=[RUNS[0] | {"text": run_text()}]).new_runs == 1
    assert Run.objects.live().get() == Run.objects.latest("pk")


def test_a_new_primary_run_does_not_undo_a_choice(load, clock):
    load(runs=RUNS)
    choose_another(None, clock.now)
    third = {"team": "Alder", "id": "c", "text": run_text(), "primary": True}
    assert 'primary run is "b" on the site, and "c" in the manifest' in refused(load, runs=[*RUNS, third])


def test_a_primary_run_stays_when_its_key_is_left_out(load):
    load(runs=[RUNS[0], RUNS[1] | {"primary": True}])
    load(runs=RUNS)
    assert Entry.objects.get().primary_labels == {"evaluation": "b"}


def test_a_new_run_replaces_no_upload_and_revives_no_entry(load, ann, bo, clock):
    ann.submit()
    registration.leave(bo.entry, clock.now)
    cause = refused(load, runs=[{"team": person.team.name, "text": run_text(5)} for person in (ann, bo)])
    assert "would replace the evaluation run a of Team ann" in cause
    assert "Team bo in ws/news, closed track was given up" in cause
