"""Going back to earlier data restores the table, with the runs that the correction set aside."""

import pytest

from submissions.models import Job, Run, State
from tests.bakeoffs import TRUTH, run_text
from tests.site.corrections.steps import PAGE, apply, propose
from tests.site.organizing.steps import rule
from tests.site.steps import table, work

OTHER_TEXT = "另 一 句\n" * 60


def by_the_button(organizer):
    organizer.do(PAGE, "undo")
    work()
    return organizer.get(PAGE)


def by_the_old_file(organizer):
    return propose(organizer, test_truth=TRUTH)


@pytest.mark.parametrize("go_back", [by_the_button, by_the_old_file])
def test_the_runs_that_were_set_aside_count_again_and_their_teams_are_told(
    organizer, ann, bo, clock, go_back
):
    ann.submit(run_text(10))
    bo.submit(run_text(20))
    before = organizer.get("/api/v1/bakeoffs/spring/results/ws/news/closed").json()["runs"]
    propose(organizer, test_truth=OTHER_TEXT)
    apply(organizer)
    ann.submit(OTHER_TEXT, label="b")

    clock.to("results_public")
    assert "2 runs would count again" in go_back(organizer).text
    apply(organizer, note="The wrong file.")
    assert table() == before
    for participant in (ann, bo):
        assert "They count again" in participant.mail[-1].body
    assert "They no longer count" in ann.mail[-1].body


def test_going_back_cannot_cost_a_team_its_only_run(organizer, ann, clock):
    propose(organizer, test_truth=OTHER_TEXT)
    apply(organizer)
    ann.submit(OTHER_TEXT)
    clock.to("results_public")
    assert "the data cannot be applied" in by_the_button(organizer).text


def test_a_disqualified_run_that_does_not_fit_keeps_its_row_and_its_notes(organizer, ann, clock, client):
    run = ann.submit()
    clock.to("results_public")
    rule(organizer, run, "disqualify")
    propose(organizer, test_truth=OTHER_TEXT)
    apply(organizer)

    [row] = table()
    assert (row["disqualified"], row["metrics"]["f1"]) == (True, None)
    assert [note[:12] for note in row["notes"]] == ["Disqualified", "It does not "]
    for address in ("", "?format=csv", "?sort=f1", "?post=1&all_tracks=1"):
        assert "Team ann" in client.get(f"/b/spring/results/ws/news/closed/{address}").text
    assert "Disqualified by the organizers" in client.get(run.get_absolute_url()).text
    for kind in ("report", "archive", "static"):
        organizer.do("/b/spring/organize/exports/", "export", kind)
    work()
    assert not Job.objects.exclude(state=State.DONE).exists()

    by_the_button(organizer)
    apply(organizer)
    assert (table()[0]["metrics"]["f1"], len(table()[0]["notes"])) == (1, 1)
    assert Run.objects.get().is_disqualified
