"""Which analyses are queued, in what order they are made, and when they are deleted."""

from datetime import timedelta
from itertools import combinations

from celery import current_app

from submissions.domain.background import leases
from submissions.domain.results.analyses import analysis_queue, asking, upkeep
from submissions.models import Analysis, AnalysisBlock, Run, State
from tests.bakeoffs import DAYS, START, run_text
from tests.site.steps import work


def test_a_dead_workers_analysis_is_made_by_another(
    runs, client, clock, settings, monkeypatch, django_capture_on_commit_callbacks
):
    queues = []
    monkeypatch.setattr(current_app, "send_task", lambda *_, queue, **__: queues.append(queue))
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(3):
            client.get(f"/b/spring/runs/{runs[0]}/")
    assert queues == ["analyses"]

    leases.claim(analysis_queue.ready(), settings.ANALYSIS_LEASE_SECONDS)
    for seconds in (1, settings.ANALYSIS_LEASE_SECONDS, settings.SWEEP_SECONDS):
        assert queues == ["analyses"]
        clock.advance(seconds=seconds)
        with django_capture_on_commit_callbacks(execute=True):
            analysis_queue.sweep()
    assert queues == ["analyses"] * 2
    work()
    assert Analysis.objects.get().is_done


def test_the_background_worker_steps_in_when_no_other_takes_an_analysis(
    runs, client, clock, monkeypatch, django_capture_on_commit_callbacks
):
    client.get(f"/b/spring/runs/{runs[0]}/")
    queues = []
    monkeypatch.setattr(current_app, "send_task", lambda *_, queue, **__: queues.append(queue))
    for _ in range(2):
        clock.advance(seconds=6)
        with django_capture_on_commit_callbacks(execute=True):
            analysis_queue.sweep()
    assert queues == ["analyses", "analyses", "background"]


def test_breakdowns_are_foreseen_and_one_that_a_reader_waits_for_goes_first(runs, client, made):
    upkeep.foresee_breakdowns()
    last = analysis_queue.ready().last()
    page = Run.objects.get(sha256=last.run_sha256).get_absolute_url()
    client.get(page)
    analysis_queue.analyse_next()
    assert "Kinds of error" in client.get(page).text
    upkeep.foresee_breakdowns()
    work()
    assert made == ["breakdown"] * 2


def test_the_likely_pairs_are_compared_before_their_release(load, clock, client, monkeypatch):
    monkeypatch.setattr(upkeep, "TOP_RUNS", 3)
    listed = [{"team": f"Team {rank}", "text": run_text(5 * rank)} for rank in range(5)]
    runs = load(runs=[*listed, {"team": "Team 4", "track": "open", "text": run_text(1)}]).run_ids
    upkeep.foresee_comparisons()
    assert not Analysis.objects.exists()
    clock.to("deadline")
    upkeep.foresee_comparisons()
    work()
    top, with_leader, with_neighbour, across_tracks = "01 02 12", "03 04", "23 34", "45"
    expected = sorted(" ".join([top, with_leader, with_neighbour, across_tracks]).split())
    assert Analysis.objects.count() == len(expected)

    clock.to("results_public")
    pages = {
        f"{first}{second}": client.get(f"/b/spring/compare/?a={runs[second]}&b={runs[first]}").text
        for first, second in combinations(range(len(runs)), 2)
    }
    assert [pair for pair, text in pages.items() if "p, uncorrected" in text] == expected


def test_comparisons_start_before_a_deadline_that_releases_the_table(load, clock):
    deadline = START + timedelta(days=DAYS["deadline"])
    schedule = {"scores_release": deadline, "results_public": deadline}
    load(schedule=schedule, runs=[{"team": f"Team {rank}", "text": run_text(rank)} for rank in range(2)])
    clock.to("deadline")
    clock.advance(minutes=-5)
    upkeep.foresee_comparisons()
    assert Analysis.objects.count() == 1


def test_visitors_queue_and_store_only_so_much(runs, client, clock, monkeypatch):
    monkeypatch.setattr(asking, "MOST_ASKED", 2)
    monkeypatch.setattr(upkeep, "MOST_ASKED_COMPARISONS", 1)
    addresses = [f"/b/spring/compare/?a={first}&b={second}" for first in runs for second in runs]
    for address in [*addresses, f"/b/spring/runs/{runs[0]}/"]:
        assert "being made" in client.get(address).text
    assert sorted(Analysis.objects.values_list("kind", flat=True)) == ["breakdown", *["comparison"] * 2]

    work()
    clock.advance(seconds=1)
    client.get(addresses[-1], headers={"HX-Request": "true"})
    work()
    upkeep.delete_old()
    assert Analysis.objects.filter(kind="comparison").count() == 1
    assert "p, uncorrected" in client.get(addresses[-1]).text


def test_a_correction_or_an_upgrade_shows_no_old_analysis_and_deletes_it(ann, organizer, load):
    page = ann.submit(run_text(20)).get_absolute_url() + "errors/"

    def correct():
        load(truth=run_text(5))

    def upgrade():
        Analysis.objects.update(code_version="older")

    organizer.get(page)
    for change in (correct, upgrade):
        work()
        upkeep.delete_old()
        assert "<mark>" in organizer.get(page).text
        change()
        assert "being made" in organizer.get(page).text
        upkeep.delete_old()
        assert Analysis.objects.get().state == State.WAITING
        assert not AnalysisBlock.objects.exists()
