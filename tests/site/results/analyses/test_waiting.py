"""What a page and the API answer while a worker makes their analysis, and afterwards."""

from dataclasses import asdict

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scoring import comparison
from submissions.domain.background import jobs, leases
from submissions.domain.datasets import scorers
from submissions.domain.results.analyses import analysis_queue, asking, blocks, making, upkeep
from submissions.exchange.exports import Kind
from submissions.models import Analysis, Bakeoff, Run, Score
from submissions.publishing import export_files
from tests.bakeoffs import run_text
from tests.site.browser import among
from tests.site.people import Participant
from tests.site.steps import work

API = "/api/v1/bakeoffs/spring"
WAIT = "The analysis is being made"
POLL = {"HX-Request": "true"}


def pages(first, second):
    """Each page that needs an analysis, and words that it has only with it."""
    return {
        f"/b/spring/runs/{first}/": "Kinds of error",
        f"/b/spring/runs/{first}/errors/": "<mark>春天</mark>",
        f"/b/spring/compare/?a={first}&b={second}": "15 won, 0 lost",
    }


def test_no_request_reads_the_truth_and_each_analysis_is_made_once(organizer, runs, made, monkeypatch):
    def ask_all(**headers):
        with monkeypatch.context() as patch:
            patch.delattr(scorers, "_cached")
            return [(organizer.get(page, headers=headers), words) for page, words in pages(*runs).items()]

    for response, words in ask_all() + ask_all():
        signs = [WAIT, '<script src="/static/django_htmx/', '<noscript><meta http-equiv="refresh"']
        assert among(response.text, *signs, words) == signs
        assert "no-store" in response["Cache-Control"]
    assert [response.status_code for response, _ in ask_all(**POLL)] == [204] * 3
    assert made == []

    work()
    for response, words in ask_all() + ask_all(**POLL):
        assert among(response.text, WAIT, words, 'id="analysis"', "http-equiv") == [words, 'id="analysis"']
    assert made == ["breakdown", "errors", "comparison"]


def test_a_poll_is_answered_as_soon_as_the_worker_has_finished(organizer, runs, settings, monkeypatch):
    settings.ANALYSIS_WAIT_SECONDS = 20
    monkeypatch.setattr(asking.time, "sleep", lambda _: work())
    for page, words in pages(*runs).items():
        assert WAIT in organizer.get(page).text
        assert words in organizer.get(page, headers=POLL).text


def test_the_static_copy_does_not_wait_for_an_interval(runs):
    Score.objects.update(awaits_interval=True)
    files = dict(export_files.files(Kind.STATIC, Bakeoff.objects.get(), "http://testserver", jobs.Progress()))
    assert any(name.startswith("compare") for name in files)
    assert among(b"".join(files.values()).decode(), WAIT, "hx-get", "http-equiv") == []


def test_a_comparison_has_its_difference_at_once_and_is_stored_once_for_both_orders(runs, client, made):
    orders = [runs, runs[::-1]]
    addresses = [f"/b/spring/compare/?a={first}&b={second}" for first, second in orders]
    early = [client.get(address) for address in addresses]
    work()
    assert made == ["comparison"]
    for order, address, waiting in zip(orders, addresses, early, strict=True):
        scores = [Score.objects.get(run=number) for number in order]
        edition = scores[0].edition
        results = [score.result(edition) for score in scores]
        [expected] = comparison.compare(scorers.scorer(edition), results, [(0, 1)])
        assert client.get(address).context["figures"] == expected
        assert asdict(waiting.context["figures"]).items() <= asdict(expected).items()
        shown = ["95% interval", "This is the verdict of", "All figures"]
        assert among(waiting.text, *shown, "p, uncorrected", " won, ") == shown


def test_who_may_not_see_an_analysis_neither_queues_it_nor_learns_of_it(ann, bo, client):
    run = ann.submit(run_text(20))
    addresses = [*pages(run.pk, run.pk), f"{API}/runs/{run.pk}/analysis"]
    for who in (ann, bo, client):
        for address in addresses:
            response = who.get(address, headers=POLL)
            assert response.status_code in (200, 404)
            assert WAIT not in response.text
    assert not Analysis.objects.exists()


@pytest.mark.parametrize("route", ["runs/{0}/analysis", "comparison?a={0}&b={1}"])
def test_the_api_waits_for_the_worker_and_says_when_to_ask_again(runs, client, settings, monkeypatch, route):
    address = f"{API}/{route.format(*runs)}"
    response = client.get(address)
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert response.json()["error"]["code"] == "unavailable"

    settings.ANALYSIS_WAIT_SECONDS = 5
    monkeypatch.setattr(asking.time, "sleep", lambda seconds: analysis_queue.analyse_next())
    assert client.get(address).status_code == 200


def test_a_failure_is_told_plainly_and_tried_again_later(runs, client, clock, monkeypatch):
    def fail(analysis):
        raise ValueError("a secret of the truth")

    page = f"/b/spring/runs/{runs[0]}/"
    client.get(page)
    with monkeypatch.context() as patch:
        patch.setattr(making, "content_of", fail)
        for _ in range(leases.MOST_ATTEMPTS):
            work()
            clock.advance(minutes=1)
    text = client.get(page, headers=POLL).text
    assert among(text, "The analysis failed", "Signature", WAIT, "secret") == [
        "The analysis failed",
        "Signature",
    ]
    response = client.get(f"{API}/runs/{runs[0]}/analysis")
    assert response.status_code == 500
    assert "The analysis failed" in response.json()["error"]["message"]

    clock.advance(hours=1)
    upkeep.delete_old()
    client.get(page)
    work()
    assert "Kinds of error" in client.get(page).text


def test_the_static_copy_makes_what_it_lacks(runs):
    files = export_files.files(Kind.STATIC, Bakeoff.objects.get(), "http://testserver", jobs.Progress())
    text = b"".join(content for name, content in files if name.endswith(".html")).decode()
    assert among(text, "Kinds of error", "15 won", WAIT) == ["Kinds of error", "15 won"]


def test_a_page_of_errors_loads_only_its_own_blocks(load, stranger, monkeypatch):
    monkeypatch.setattr(blocks, "ITEMS_A_BLOCK", 7)
    truth = "id,score\n" + "".join(f"{number},{number % 10}\n" for number in range(200))
    given = "id,score\n" + "".join(f"{number},{number % 10 + number % 7 - 3}\n" for number in range(200))
    bakeoff = load(truth=truth, corpus={"task": "number", "training": None, "development": None}).bakeoff
    bakeoff.organizers.add(stranger.user)
    run = Participant("ann", bakeoff).submit(given)
    address = f"/b/spring/runs/{run.pk}/errors/"
    stranger.get(address)
    work()

    score = Score.objects.get(run=run)
    analyst = scorers.analyst(score.edition)
    review = analyst.review(Run.objects.get().read())
    for kind in ("", "too low"):
        with CaptureQueriesContext(connection) as queries:
            response = stranger.get(address, {"kind": kind, "page": 2})
        rows = analyst.worst_rows(review, score.read_tally(), kind)
        assert response.context["page"].paginator.count == len(rows) > 20
        assert response.context["shown"] == [(row + 1, review.show(row)) for row in rows[20:40]]
        block_queries = [query["sql"] for query in queries if "analysisblock" in query["sql"]]
        assert block_queries
        assert all('"number" IN' in query for query in block_queries)
