"""A correction is previewed, then applied or dropped as a whole."""

import pytest

from submissions import tasks
from submissions.domain.mail import notifications
from submissions.models import Announcement, Edition, Revision, Run, Score, State
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.corrections.steps import PAGE, apply, propose
from tests.site.steps import table, work


def order():
    return [row["team"] for row in table()]


@pytest.fixture
def rivals(ann, bo):
    ann.submit(run_text(0))
    bo.submit(run_text(60))


def test_nothing_changes_until_it_is_applied_and_then_everything_does(rivals, organizer, ann, clock, client):
    clock.to("results_public")
    before = table()
    [preview] = propose(organizer, test_truth=run_text(60)).context["previews"]
    changes = preview.tables[0].changes
    assert [change.new.team for change in changes] == ["Team bo", "Team ann"]
    assert [(change.old.rank, change.new.rank) for change in changes] == [(2, 1), (1, 2)]
    assert [round(change.difference, 2) for change in changes] == [0.33, -0.33]
    assert table() == before
    assert apply(organizer, note="").status_code == 400
    assert table() == before

    apply(organizer)
    assert order() == ["Team bo", "Team ann"]
    assert Score.objects.exclude(run=None).count() == 4
    for address in ("results/ws/news/closed/", "news/", "corpora/ws/news/"):
        assert "Spring is two words." in client.get(f"/b/spring/{address}").text
    assert "Run a (primary): F 0.6667" in ann.mail[-1].body
    note = f"/b/spring/organize/news/{Announcement.objects.get().pk}/"
    assert "A correction note stays" in organizer.do(note, "delete").text


def test_a_dropped_correction_leaves_no_trace_for_others(rivals, organizer, ann, clock):
    clock.to("results_public")
    before = table()
    mail = ann.mail
    number = propose(organizer, test_truth=run_text(60)).context["revision"].pk
    organizer.do(PAGE, "drop", number)
    organizer.do(PAGE, "apply", revision=number, note="Too late.")
    work()
    assert table() == before
    assert ann.mail == mail
    assert Announcement.objects.count() == 0


def test_only_the_proposal_on_the_screen_is_applied(rivals, organizer):
    seen = propose(organizer, test_truth=run_text(60)).context["revision"].pk
    propose(organizer, test_truth=run_text(30))
    assert "replaced in the meantime" in organizer.do(PAGE, "apply", revision=seen, note="N").text


def test_a_proposal_that_is_dropped_while_it_is_being_applied_is_not(rivals, organizer, clock):
    revision = propose(organizer, test_truth=run_text(60)).context["revision"]
    organizer.do(PAGE, "apply", revision=revision.pk, note="N")
    job = Revision.objects.get().job_id
    organizer.do(PAGE, "drop", revision.pk)
    tasks.run_job(job)
    clock.to("results_public")
    assert order() == ["Team ann", "Team bo"]


def test_an_untouched_form_changes_nothing(rivals, organizer):
    assert "there is nothing to apply" in propose(organizer).text
    assert Edition.objects.count() == 2


def test_a_run_that_arrives_after_the_preview_is_rescored_before_the_switch(ann, bo, organizer, clock):
    ann.submit()
    propose(organizer, test_truth=run_text(60))
    bo.submit(run_text(60))
    organizer.do(PAGE, "apply", revision=Revision.objects.get().pk, note="N")
    tasks.run_job(Revision.objects.get().job_id)
    clock.to("results_public")
    assert order() == ["Team bo", "Team ann"]


def test_a_correction_before_the_release_of_scores_mails_none(rivals, organizer, ann):
    ann.submit(DEVELOPMENT, "practice")
    ann.get("/b/spring/data/ws/news/test-input")
    mail = ann.mail
    propose(organizer, test_truth=run_text(60))
    apply(organizer)
    assert ann.mail == mail

    propose(organizer, development_truth=DEVELOPMENT.replace("河水", "河 水"))
    apply(organizer)
    assert "scored again" in ann.mail[-1].body
    assert "F 0." not in ann.mail[-1].body


def test_teams_that_fetched_a_changed_file_are_told_until_they_fetch_it_again(ann, bo, organizer):
    ann.get("/b/spring/data/ws/news/local-training")
    bo.get("/b/spring/data/ws/news/test-input")
    page = propose(organizer, test_training="春天\n")
    assert "1 team has fetched one of them" in page.text
    apply(organizer, "A word was missing.")
    assert ann.subjects == ["Correction to Word segmentation: News"]
    assert bo.subjects == []
    assert "fetch them again:\n  Training data" in ann.mail[0].body
    assert "Data that you downloaded has changed" in ann.get("/b/spring/team/").text
    ann.get("/b/spring/data/ws/news/training")
    assert "has changed" not in ann.get("/b/spring/team/").text


def test_a_run_that_does_not_fit_gives_its_attempt_back_while_the_team_can_send_another(ann, organizer):
    run = ann.submit()
    assert "1 run does not fit the new data" in propose(organizer, test_truth="另 一 句\n" * 60).text
    apply(organizer)
    assert Run.objects.get().state == State.FAILED
    page = ann.get(ann.page, {"receipt": run.pk}).text
    assert "3 attempts left" in page
    assert "does not fit the corrected data" in page
    assert "you have their attempts back" in ann.mail[-1].body


def test_no_correction_can_cost_a_team_its_official_run(ann, organizer, clock):
    ann.submit()
    propose(organizer, test_truth="另 一 句\n" * 60)
    clock.to("deadline", seconds=1)
    assert "can no longer send another" in apply(organizer).text
    assert Run.objects.get().state == State.DONE


def test_a_correction_by_manifest_is_announced_too(ann, load):
    ann.get("/b/spring/data/ws/news/development-truth")
    load(corpus={"development": "training.txt", "correction": "The wrong file."})
    assert Announcement.objects.get().body == "The wrong file."
    work()
    assert "Development truth" in ann.mail[0].body


def test_telling_teams_goes_on_where_a_crash_stopped_it(ann, bo, organizer, monkeypatch):
    for person in (ann, bo):
        person.get("/b/spring/data/ws/news/training")
    propose(organizer, test_training="春天\n")
    write = notifications.to_team
    crashes = [RuntimeError]

    def to_team(team, *args, **kwargs):
        write(team, *args, **kwargs)
        if team == bo.team and crashes:
            raise crashes.pop()

    monkeypatch.setattr(notifications, "to_team", to_team)
    apply(organizer)
    assert len(ann.mail) == 1
    assert len(bo.mail) == 1
    assert crashes == []
