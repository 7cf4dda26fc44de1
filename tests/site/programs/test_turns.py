"""The workers of organizers' own scorers: whose turn it is, and a table between a score and its interval."""

from datetime import timedelta
from unittest import mock

import pytest

from bakeoff_site.celery import app
from scoring import ScorerFailed
from submissions import watchdog
from submissions.domain.background import jobs
from submissions.domain.results.analyses import upkeep
from submissions.domain.runs import scoring_queue
from submissions.domain.runs.programs import running, turns
from submissions.models import Analysis, Corpus, Job, Remainder, Run, Score, State
from tests.site.api.script import Script
from tests.site.mishaps import failing
from tests.site.programs.steps import DATA, run_text, step, table
from tests.site.steps import work
from tests.system.servers import wait_for

BOARDS = """
[[board]]
slug = "{0}"
title = "Both"
combine = "{0}"
corpora = ["custom/news", "custom/more"]
"""
SECOND_CORPUS = """
[[corpus]]
task = "custom"
slug = "more"
title = "More"
scorer = "scorer.py"
truth = "truth.txt"
"""


@pytest.fixture
def messages(monkeypatch, django_capture_on_commit_callbacks):
    """Call a function, and return the options of each message that it sent."""

    def messages(function):
        sent = []
        monkeypatch.setattr(app, "send_task", lambda *_, **options: sent.append(options))
        with django_capture_on_commit_callbacks(execute=True):
            function()
        return sent

    return messages


def watched():
    """The queues in which the watchdog finds work."""
    with mock.patch.object(watchdog, "connection"):
        return [queue for queue in ("runs", "background", "scorers") if watchdog._has_work({queue})]


def listed(team, corpus, wrong):
    return {"team": team, "task": "custom", "corpus": corpus, "text": run_text(wrong)}


def test_a_run_goes_to_its_own_workers_with_limits_that_follow_the_corpus(ann, messages):
    Corpus.objects.update(time_limit=500)
    [message] = messages(lambda: ann.admit(run_text()))
    assert message["queue"] == "scorers"
    assert 2 * 500 < message["soft_time_limit"] < message["time_limit"]
    assert not scoring_queue.ready(in_bulk=False).exists()
    assert watched() == ["scorers"]


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_lease_lasts_while_a_slow_scorer_runs_and_ends_soon_after_its_worker(
    ann, settings, clock, monkeypatch
):
    def slowly(*arguments, **options):
        clock.advance(hours=1)
        wait_for(lambda: Run.objects.get().due_at > clock.now, "the lease's renewal")
        assert Run.objects.get().due_at <= clock.now + timedelta(seconds=settings.LEASE_SECONDS)
        scoring_queue.sweep()
        return result(*arguments, **options)

    settings.LEASE_SECONDS = 0.3
    result = running.result
    monkeypatch.setattr(running, "result", slowly)
    run = ann.submit(run_text())
    assert (run.state, run.attempts) == (State.DONE, 1)


def test_its_jobs_leave_the_background_worker_and_some_processes_free(organizer, messages):
    [message] = messages(lambda: organizer.do(DATA, "propose", **{"option-figures": "right"}))
    assert message["queue"] == "scorers"
    assert watched() == ["scorers"]
    job = Job.objects.get()
    for _ in range(jobs.MOST_WITH_SCORER):
        Job.objects.create(kind=job.kind, arguments=job.arguments, state=State.RUNNING, due_at=job.due_at)
    jobs.run(job.pk, {})
    assert Job.objects.get(pk=job.pk).attempts == 0


def test_a_corpus_takes_one_process_for_its_scores_and_then_waits_its_turn(load_custom, monkeypatch):
    monkeypatch.setattr("submissions.exchange.loading.score_here", lambda _: None)
    runs = [listed(team, corpus, 1) for corpus in ("news", "more") for team in ("Ash", "Elm")]
    load_custom(more=SECOND_CORPUS, runs=runs)
    first, second = turns.ready()
    slow = turns.claim(first)
    assert turns.claim(first) is None
    assert turns.ready() == [second]
    scoring_queue.attempt(*slow)
    assert turns.ready() == [second, first, first._replace(lane="intervals")]


@pytest.mark.slow
def test_the_score_comes_first_and_every_table_follows_its_interval(load_custom, monkeypatch, clock, client):
    def boards():
        addresses = [f"/api/v1/bakeoffs/spring/boards/{slug}/closed" for slug in ("mean", "mean_rank")]
        return [row for address in addresses for row in client.get(address).json()["teams"]]

    def compared():
        ash, elm = Run.objects.filter(entry__corpus__slug="news").order_by("pk")
        return client.get("/b/spring/compare/", {"a": ash.pk, "b": elm.pk}).text

    runs = [
        listed(team, corpus, wrong)
        for corpus in ("news", "more")
        for team, wrong in (("Ash", 1), ("Elm", 11))
    ]
    with monkeypatch.context() as patched:
        patched.setattr("submissions.domain.runs.programs.remainders.finish_here", lambda _: None)
        load_custom(more=SECOND_CORPUS + BOARDS.format("mean") + BOARDS.format("mean_rank"), runs=runs)
    clock.to("results_public")
    before = table()
    assert [(row["intervals"], row["rank_range"]) for row in before] == [({}, [1, 2])] * 2
    assert "Its interval follows" in client.get("/b/spring/results/custom/news/closed/").text
    assert [(row["interval"], row["rank_range"]) for row in boards()] == [(None, [1, 2])] * 4
    assert "hx-get" in compared()
    upkeep.foresee_comparisons()
    upkeep.foresee_breakdowns()
    assert not Analysis.objects.exists()

    work()
    assert [row["metrics"] for row in table()] == [row["metrics"] for row in before]
    assert [(row["rank_range"], row["notes"]) for row in table()] == [([1, 1], []), ([2, 2], [])]
    assert [row["rank_range"] for row in boards()] == [[1, 1], [2, 2]] * 2
    assert "Groups" in compared()
    assert not Remainder.objects.exists()


def test_a_score_that_never_gets_an_interval_says_so_and_stays(ann, bo, monkeypatch, clock):
    run = ann.submit(run_text(wrong=3))
    other = bo.submit(run_text(wrong=9))
    clock.to("results_public")
    assert Script(ann)("get", f"runs/{run.pk}").json()["score"]["awaits_interval"]
    assert "Its interval follows." in ann.get(f"{ann.page}?receipt={run.pk}").text
    monkeypatch.setattr(running, "result", failing(ScorerFailed("It failed.")))
    step("intervals")
    monkeypatch.setattr(running, "result", failing(MemoryError()))
    work()

    assert not Score.objects.filter(awaits_interval=True).exists()
    assert [row["metrics"]["right"] for row in table()] == pytest.approx([0.75, 0.25])
    assert all("It has no interval" in row["notes"][0] for row in table())
    assert "need an interval" in ann.get("/b/spring/compare/", {"a": run.pk, "b": other.pk}).text
    page = ann.get(run.get_absolute_url()).text
    assert "It has no interval." in page
    assert "errors" not in page and "truth is hidden" not in page
