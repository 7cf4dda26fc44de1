import pytest

from bakeoff_site.celery import app
from scoring import Scorer
from submissions.domain import prepared, queue
from submissions.models import Edition, Score, State
from tests.bakeoffs import TRUTH


@pytest.fixture
def woken(monkeypatch, django_capture_on_commit_callbacks):
    """Call a function, and return the rows for which it sent a message."""

    def woken(function):
        rows = []
        monkeypatch.setattr(app, "send_task", lambda task, args, **_: rows.extend(args))
        with django_capture_on_commit_callbacks(execute=True):
            function()
        return rows

    return woken


def state(run):
    run.refresh_from_db()
    return run.state


def scored_under_current_edition(run):
    edition = Edition.objects.get(split="test", is_current=True)
    return edition, prepared.scorer(edition).score([run.read()])[0]


def test_time_outs_nest(settings):
    assert settings.CELERY_TASK_SOFT_TIME_LIMIT < settings.CELERY_TASK_TIME_LIMIT < settings.LEASE_SECONDS


def test_a_repeated_message_scores_once(ann):
    run = ann.submit()
    queue.score(run.pk)
    assert (state(run), run.attempts, run.scores.count()) == (State.SCORED, 1, 1)
    assert run.scores.get().read_tally().sum(axis=0)[:3].tolist() == [240, 240, 240]


def test_the_sweep_replaces_a_lost_message(ann, clock, woken):
    run = ann.admit()
    assert woken(queue.sweep) == []
    clock.advance(seconds=11)
    assert woken(queue.sweep) == [run.pk]
    assert woken(queue.sweep) == []


def test_a_worker_whose_lease_ran_out_stores_nothing(ann, clock, settings, woken):
    run = ann.admit()
    stale = queue.claim(run.pk)
    assert queue.claim(run.pk) is None
    clock.advance(seconds=settings.LEASE_SECONDS - 1)
    assert woken(queue.sweep) == []
    clock.advance(seconds=1)
    assert woken(queue.sweep) == [run.pk]

    fresh = queue.claim(run.pk)
    queue.finish(run.pk, stale, *scored_under_current_edition(run))
    assert (state(run), run.scores.count()) == (State.SCORING, 0)
    queue.finish(run.pk, fresh, *scored_under_current_edition(run))
    assert (state(run), run.scores.count()) == (State.SCORED, 1)


def test_a_run_that_kills_its_worker_fails_after_three_tries(ann, clock):
    run = ann.admit()
    for _ in range(3):
        assert queue.claim(run.pk)
        clock.advance(hours=1)
        queue.sweep()
    assert state(run) == State.FAILED
    assert queue.claim(run.pk) is None


def test_a_crash_is_retried_and_its_cause_goes_to_organizers_only(ann, organizer, monkeypatch):
    run = ann.admit()
    monkeypatch.setattr(Scorer, "score", lambda *_: {}["a secret word"])
    states = []
    for _ in range(3):
        queue.score(run.pk)
        states.append(state(run))
    assert states == [State.RECEIVED, State.RECEIVED, State.FAILED]

    page = ann.get(ann.page, {"receipt": run.pk}).text
    assert "The fault is ours" in page
    assert "3 attempts left" in page
    assert "a secret word" not in page + ann.get("/b/spring/").text
    assert "a secret word" in organizer.get("/b/spring/organize/").text


def test_a_correction_during_scoring_sends_the_run_round_again(ann, load):
    run = ann.admit()
    token = queue.claim(run.pk)
    outdated = scored_under_current_edition(run)
    load(truth=TRUTH.replace("春天", "春 天"))
    queue.finish(run.pk, token, *outdated)
    assert state(run) == State.RECEIVED
    queue.score(run.pk)
    assert Score.objects.get(run=run).edition.is_current
