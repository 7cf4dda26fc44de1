"""Whatever organizers do to a run or for a team, they can take back."""

import pytest

from submissions.domain.rules import quotas
from submissions.models import Run
from tests.bakeoffs import run_text
from tests.site.organizing.steps import rule, standing, team_page, upload_for
from tests.site.steps import table


def attempts_left(participant, clock):
    participant.entry.refresh_from_db()
    return quotas.allowance(participant.entry, participant.entry.corpus.main_round, clock.now).left


def send_to_open_track(participant, text, label="a"):
    closed_entry = participant.entry
    participant.entry = participant.enter("open")
    run = participant.submit(text, label=label)
    participant.entry = closed_entry
    return run


@pytest.mark.parametrize("is_chosen", [False, True])
def test_a_primary_run_that_is_moved_and_moved_back_is_primary_again(organizer, ann, clock, is_chosen):
    send_to_open_track(ann, run_text(20), label="b")
    ann.submit(run_text(30), label="a")
    best = ann.submit(label="b")
    if is_chosen:
        ann.submit(run_text(40), label="c")
        ann.post(f"/b/spring/runs/{best.pk}/primary")
    clock.to("results_public")
    before = standing(), standing("open")
    assert before[0][0][:3] == ("Team ann b", True, 1)

    rule(organizer, best, "move", track="open")
    assert [(name, is_primary) for name, is_primary, *_ in standing("open")] == [
        ("Team ann a", False),
        ("Team ann b", True),
    ]
    rule(organizer, best, "move", track="closed")
    assert (standing(), standing("open")) == before
    assert ann.subjects[-1].startswith("About evaluation run b")


def test_a_run_that_is_reinstated_after_another_move_is_primary_again(organizer, ann, clock):
    ann.submit(run_text(30), label="a")
    best = ann.submit(label="b")
    other = send_to_open_track(ann, run_text(20))
    clock.to("results_public")

    rule(organizer, best, "disqualify")
    rule(organizer, other, "move", track="closed")
    rule(organizer, best, "reinstate")
    assert standing()[0][:3] == ("Team ann b", True, 1)


def test_organizers_set_the_primary_run_with_a_public_note(organizer, ann, clock):
    best = ann.submit(label="a")
    ann.submit(run_text(30), label="b")
    clock.to("results_public")
    rule(organizer, best, "primary")
    assert standing()[0][:3] == ("Team ann a", True, 1)
    assert table()[0]["notes"] == ["Made the primary run by the organizers on 20 Feb 2030: We decided."]
    assert "Made the primary run" in ann.mail[-1].body


def test_a_void_upload_gives_back_its_attempt_and_the_run_that_it_replaced(organizer, ann, clock, client):
    original = ann.submit(run_text(10))
    clock.advance(hours=1)
    mistake = upload_for(organizer, ann, run_text(50), label="a")
    assert attempts_left(ann, clock) == 1
    clock.to("results_public")
    with_mistake = standing()

    rule(organizer, mistake, "void")
    assert list(Run.objects.live()) == [original]
    assert attempts_left(ann, clock) == 2
    assert "Voided by the organizers" in ann.mail[-1].body
    assert "Voided by the organizers" in client.get(mistake.get_absolute_url()).text

    rule(organizer, mistake, "restore")
    assert standing() == with_mistake


def test_voiding_a_moved_upload_strands_no_run_in_the_other_track(organizer, ann, clock):
    original = ann.submit(run_text(10))
    clock.advance(hours=1)
    mistake = upload_for(organizer, ann, label="a")
    rule(organizer, mistake, "move", track="open")
    assert "Move the run back to the closed track first" in rule(organizer, mistake, "void").text

    rule(organizer, mistake, "move", track="closed")
    rule(organizer, mistake, "void")
    assert list(ann.entry.runs.live()) == [original]


def test_a_teams_own_upload_cannot_be_voided(organizer, ann):
    rule(organizer, ann.submit(), "void")
    assert Run.objects.live().count() == 1


def test_a_backdated_upload_does_not_replace_a_run_that_came_later(organizer, ann, clock):
    clock.advance(days=2)
    later = ann.submit()
    backdated = upload_for(organizer, ann, run_text(50), received_at="2030-01-22T00:00", label="a")
    assert backdated != later
    assert list(Run.objects.live()) == [later]
    assert "came later, so that one counts" in ann.mail[-1].body


def test_only_unused_attempts_are_taken_back(organizer, ann, clock):
    form = {"entries": "all", "round": "evaluation", "reason": "A slip."}
    organizer.do(team_page(ann), "grant", number=3, **form)
    ann.entry.refresh_from_db()
    for label in "abcd":
        ann.admit(label=label)
    refusal = organizer.do(team_page(ann), "take_back", number=3, **form)
    assert "has 2 unused extra evaluation attempts" in refusal.text

    organizer.do(team_page(ann), "take_back", number=2, **form)
    assert attempts_left(ann, clock) == 0
    assert "loses 2 extra evaluation attempts" in ann.mail[-1].body


def test_an_extension_needs_a_date_and_can_be_taken_back(organizer, ann, clock):
    form = {"until_zone": "UTC", "reason": "A storm."}
    assert organizer.do(team_page(ann), "extend", until="", **form).status_code == 400
    assert ann.mail == []

    organizer.do(team_page(ann), "extend", until="2030-02-05T00:00", **form)
    organizer.do(team_page(ann), "end_extension", reason="The wrong team.")
    clock.to("deadline", seconds=1)
    assert "round closed" in ann.upload(run_text()).text


def test_attempts_that_could_not_be_used_are_not_granted(organizer, ann, clock):
    for label in "abc":
        ann.submit(label=label)
    clock.to("deadline", seconds=1)
    refusal = organizer.do(
        team_page(ann), "grant", entries="all", round="evaluation", number=1, reason="Late."
    )
    assert "Grant an extension first" in refusal.text
    assert attempts_left(ann, clock) == 0

    in_time = "2030-01-30T00:00"
    assert upload_for(organizer, ann, received_at=in_time).label == "c"
    assert upload_for(organizer, ann, received_at=in_time, beyond_quota="on").label == "d"
