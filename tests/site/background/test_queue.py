import pytest
from django.core.files.storage import default_storage

from bakeoff_site.celery import app
from scoring import Scorer
from submissions.domain.background import jobs
from submissions.domain.runs import scoring_queue
from submissions.exchange import loading
from submissions.models import Edition, Job, Run, Score, State
from tests.bakeoffs import DEVELOPMENT, TRUTH, run_text, write_manifest
from tests.site.addresses import ORGANIZE
from tests.site.mishaps import failing


@pytest.fixture
def woken(monkeypatch, django_capture_on_commit_callbacks):
    """Call a function, and return the queue of each message that it sent."""

    def woken(function):
        queues = []
        monkeypatch.setattr(app, "send_task", lambda *_, queue, **__: queues.append(queue))
        with django_capture_on_commit_callbacks(execute=True):
            function()
        return queues

    return woken


def state(run):
    run.refresh_from_db()
    return run.state


def scored_under_current_edition(run):
    edition = Edition.objects.get(split="test", is_current=True)
    return edition, scoring_queue.results_of(run, edition), 0.1


def test_time_outs_nest(settings):
    assert settings.CELERY_TASK_SOFT_TIME_LIMIT < settings.CELERY_TASK_TIME_LIMIT < settings.LEASE_SECONDS


def test_a_repeated_message_scores_once(ann):
    run = ann.submit()
    scoring_queue.score(run.pk)
    assert state(run) == State.DONE
    assert run.attempts == 1
    assert run.scores.count() == 1
    assert run.scores.get().read_tally().sum(axis=0)[:3].tolist() == [240, 240, 240]


def test_the_sweep_replaces_a_lost_message(ann, woken):
    run = ann.admit()
    assert woken(scoring_queue.sweep) == ["runs"]
    scoring_queue.score_next(in_bulk=False)
    assert state(run) == State.DONE
    assert woken(scoring_queue.sweep) == []


def order_of_scoring():
    while Run.objects.filter(state=State.WAITING).exists():
        scoring_queue.score_next(in_bulk=False)
    scores = Score.objects.exclude(run=None).order_by("pk")
    return [f"{score.run.uploaded_by.username} {score.run.label}" for score in scores]


def test_one_teams_flood_delays_only_that_team(ann, bo, clock):
    for label in "abcdefgh":
        ann.admit(DEVELOPMENT, "practice", label)
    scoring_queue.score_next(in_bulk=False)
    clock.advance(seconds=1)
    for label in "ab":
        bo.admit(DEVELOPMENT, "practice", label)
    assert order_of_scoring()[:6] == ["ann a", "bo a", "ann b", "bo b", "ann c", "ann d"]


def test_a_worker_wakes_the_next_while_runs_wait(ann, woken):
    for label in "ab":
        ann.admit(label=label)
    assert [woken(lambda: scoring_queue.score_next(in_bulk=False)) for _ in range(3)] == [["runs"], [], []]


def test_jobs_imports_and_rescoring_go_to_the_background_worker(ann, tmp_path, woken):
    manifest = write_manifest(tmp_path, runs=[{"team": "Imported", "text": run_text(1)}])
    assert woken(lambda: loading.load(manifest)) == ["background"]
    assert woken(lambda: jobs.start(Job.Kind.EXPORT, None, None)) == ["background"]
    again = ann.submit()
    assert set(woken(lambda: scoring_queue.start_over(Run.objects.filter(pk=again.pk)))) == {"background"}

    assert woken(lambda: ann.admit(label="b")) == ["runs"]
    for _ in range(3):
        scoring_queue.score_next(in_bulk=False)
    assert list(Run.objects.filter(state=State.DONE).values_list("label", flat=True)) == ["b"]


def test_a_second_try_waits_and_comes_after_fresh_uploads(ann, bo, clock, monkeypatch):
    ann.admit()
    with monkeypatch.context() as patch:
        patch.setattr(Scorer, "score", failing(RuntimeError))
        for _ in range(3):
            scoring_queue.score_next(in_bulk=False)
    assert Run.objects.get().attempts == 1
    clock.advance(minutes=1)
    bo.admit()
    assert order_of_scoring() == ["bo a", "ann a"]


def test_an_outage_of_the_files_costs_a_run_none_of_its_tries(ann, clock, monkeypatch):
    run = ann.admit()
    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "open", failing(ConnectionError("The bucket cannot be used")))
        for _ in range(10):
            scoring_queue.score_next(in_bulk=False)
            clock.advance(minutes=1)
    assert state(run) == State.WAITING
    assert run.attempts == 0
    scoring_queue.score_next(in_bulk=False)
    assert state(run) == State.DONE


def test_a_worker_whose_lease_ran_out_stores_nothing(ann, clock, settings, woken):
    run = ann.admit()
    stale = scoring_queue.claim(run.pk)
    assert scoring_queue.claim(run.pk) is None
    clock.advance(seconds=settings.LEASE_SECONDS - 1)
    assert woken(scoring_queue.sweep) == []
    clock.advance(seconds=1)
    scoring_queue.sweep()
    clock.advance(seconds=settings.SWEEP_SECONDS)
    assert woken(scoring_queue.sweep) == ["runs"]

    fresh = scoring_queue.claim(run.pk)
    scoring_queue.finish(run.pk, stale, *scored_under_current_edition(run))
    assert state(run) == State.RUNNING
    assert run.scores.count() == 0
    scoring_queue.finish(run.pk, fresh, *scored_under_current_edition(run))
    assert state(run) == State.DONE
    assert run.scores.count() == 1


def test_a_run_that_kills_its_worker_fails_after_three_tries(ann, clock):
    run = ann.admit()
    for _ in range(3):
        assert scoring_queue.claim(run.pk)
        clock.advance(hours=1)
        scoring_queue.sweep()
    assert state(run) == State.FAILED
    assert scoring_queue.claim(run.pk) is None


def test_a_crash_is_retried_and_its_cause_goes_to_organizers_only(ann, organizer, monkeypatch):
    run = ann.admit()
    monkeypatch.setattr(Scorer, "score", failing(KeyError("a secret word")))
    states = []
    for _ in range(3):
        scoring_queue.score(run.pk)
        states.append(state(run))
    assert states == [State.WAITING, State.WAITING, State.FAILED]

    page = ann.get(ann.page, {"receipt": run.pk}).text
    assert "The fault is ours" in page
    assert "3 attempts left" in page
    assert "a secret word" not in page + ann.get("/b/spring/").text
    assert "a secret word" in organizer.get(ORGANIZE).text


def test_a_correction_during_scoring_sends_the_run_round_again(ann, load):
    run = ann.admit()
    token = scoring_queue.claim(run.pk)
    outdated = scored_under_current_edition(run)
    load(truth=TRUTH.replace("春天", "春 天"))
    scoring_queue.finish(run.pk, token, *outdated)
    assert state(run) == State.WAITING
    scoring_queue.score(run.pk)
    assert Score.objects.get(run=run).edition.is_current
