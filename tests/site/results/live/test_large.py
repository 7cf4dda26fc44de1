"""Tables that are ranked on the worker. Here a table is large from its first run."""

import threading
import time
from contextlib import closing, contextmanager, nullcontext

import pytest
from django.core.cache import caches
from django.db import connection
from django.utils import timezone

from scoring.stats import moves, ranks
from submissions.domain.caching import keeper, lru, noticeboard, on_worker, stamps, until_changed
from submissions.domain.organizing import rulings
from submissions.domain.results import run_query, significance, table_rows
from submissions.domain.results.lineup import recipe
from submissions.domain.results.lineup.ranking import Ranker
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import scoring_queue, team_actions
from submissions.models import Bakeoff, Entry, Round, Run, State, Team
from submissions.web import pages
from submissions.web.public import refreshing, unchanged
from tests.bakeoffs import run_text
from tests.site.addresses import RESULTS, RESULTS_API
from tests.site.browser import Browser, parse, texts
from tests.site.mishaps import at_once, failing, forget_figures
from tests.site.people import Participant
from tests.system.servers import wait_for

pytestmark = pytest.mark.django_db(transaction=True)

NOTICE = "a new score may take up to two seconds"


@pytest.fixture(autouse=True)
def _large(monkeypatch):
    monkeypatch.setattr(recipe, "MOST_RUNS_IN_REQUEST", 0)
    monkeypatch.setattr(noticeboard, "_failed_at", -float("inf"))


@pytest.fixture
def seconds(monkeypatch):
    """The database's clock. It moves on by a hair at each look, and otherwise only when the test says."""
    now = [0.0]

    def clock():
        now[0] += 1e-6
        return now[0]

    monkeypatch.setattr(stamps, "clock", clock)
    return now


@pytest.fixture
def rankers(monkeypatch):
    """For each ranking of a table that has runs: whether the keeper did it."""
    by_keeper = []
    line_up = Ranker.line_up

    def noted(self, **options):
        lineup = line_up(self, **options)
        if lineup.lines:
            by_keeper.append(hasattr(on_worker.this_thread, "is_keeper"))
        return lineup

    monkeypatch.setattr(Ranker, "line_up", noted)
    return by_keeper


@pytest.fixture
def keeping(monkeypatch):
    """The keeper runs within this context. It keeps its values apart from the readers', as another process does."""
    monkeypatch.setattr(keeper, "PACE_SECONDS", 0)
    monkeypatch.setattr(noticeboard, "SILENCE_SECONDS", 600)
    monkeypatch.setattr(keeper, "close_old_connections", lambda: None)
    make = keeper._make

    def make_and_close(order):
        with closing(connection):
            made = make(order)
        on_worker._latest.clear()
        return made

    monkeypatch.setattr(keeper, "_make", make_and_close)

    @contextmanager
    def keeping():
        working = keeper.Keeper()
        working.look()
        is_over = threading.Event()

        def work():
            with closing(connection):
                while not is_over.is_set():
                    working.pause()
                    working.look()

        thread = threading.Thread(target=work)
        thread.start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()
            working.stop()
            caches["counters"].clear()

    return keeping


def noting(function, by_keeper):
    def noted(*given):
        by_keeper.append(hasattr(on_worker.this_thread, "is_keeper"))
        return function(*given)

    return noted


def listed(**query):
    table = Browser().get(RESULTS_API, query).json()
    return [row["name"] for row in table["runs"]], table["trailing"]


def test_no_visitor_ranks_and_thirty_share_one_ranking(ann, bo, keeping, rankers, clock, monkeypatch):
    ann.submit(run_text(5))
    best = bo.submit()
    bo.entry = bo.enter("open")
    bo.submit()
    rankers.clear()
    tested = []
    for module, name in ((moves, "moves"), (significance, "mean_gain")):
        monkeypatch.setattr(module, name, noting(getattr(module, name), tested))
    with keeping():
        assert at_once(lambda _: listed(), range(30)) == [(["Team bo a", "Team ann a"], False)] * 30
        assert rankers == [True]
        clock.to("results_public")
        for address in (
            RESULTS,
            RESULTS + "?format=csv",
            RESULTS + "moves/",
            "/b/spring/results/",
            best.get_absolute_url(),
        ):
            assert "Team bo" in Browser().get(address).text
    assert set(rankers) == {True}
    assert tested == [True, True]


def test_a_table_trails_a_new_score_for_under_two_seconds_and_says_so(ann, bo, client, clock, seconds):
    ann.submit(run_text(5))
    assert listed() == (["Team ann a"], False)
    bo.submit()
    seconds[0] += 1.6
    assert listed() == (["Team ann a"], True)
    assert NOTICE in client.get(RESULTS).text
    seconds[0] += 0.2
    clock.advance(seconds=0.2)
    assert listed() == (["Team bo a", "Team ann a"], False)


def test_a_closed_table_says_so_only_while_it_trails_and_a_spreadsheet_never_trails(
    ann, bo, client, clock, seconds
):
    ann.submit()
    late = bo.admit()
    clock.to("results_public")
    assert NOTICE not in client.get(RESULTS + "?primary=0").text
    scoring_queue.score(late.pk)
    page = client.get(RESULTS + "?primary=0")
    assert (texts(page, "tbody .team"), NOTICE in page.text) == (["Team ann"], True)
    assert "Team bo" in client.get(RESULTS + "?format=csv").text


def test_a_runs_page_may_trail_the_scores_of_others_but_not_its_own(ann, bo, client, seconds):
    earlier = ann.submit(run_text(5))
    assert NOTICE not in client.get(earlier.get_absolute_url()).text
    later = bo.submit()
    page = client.get(earlier.get_absolute_url())
    assert "1 of 1" in texts(page, ".terse dd")[0] and NOTICE in page.text
    page = client.get(later.get_absolute_url())
    assert " of 2" in texts(page, ".terse dd")[0] and NOTICE not in page.text


def test_a_small_table_never_trails(ann, bo, client, seconds, monkeypatch):
    monkeypatch.setattr(recipe, "MOST_RUNS_IN_REQUEST", 2)
    ann.submit(run_text(5))
    assert listed() == (["Team ann a"], False)
    bo.submit()
    assert listed() == (["Team bo a", "Team ann a"], False)
    assert NOTICE not in client.get(RESULTS).text


@pytest.mark.parametrize("has_keeper", [True, False])
def test_nothing_but_a_new_score_trails(ann, bo, organizer, clock, seconds, keeping, has_keeper, monkeypatch):
    """Before each change the table is made to trail, and the answer is kept. No time passes."""
    first, second, third = (ann.submit(run_text(wrong), label=label) for wrong, label in enumerate("abc"))
    Round.objects.update(daily=None)
    ruler = Viewer(ann.team.bakeoff, organizer.user, timezone.now())
    changes = [
        lambda: team_actions.choose_primary(third, timezone.now()),
        lambda: team_actions.withdraw(third, timezone.now()),
        lambda: rulings.set_disqualified(ruler, first, True, "It was edited by hand."),
        lambda: Run.objects.filter(pk=second.pk).update(state=State.FAILED),
        lambda: Team.objects.filter(pk=ann.team.pk).update(name="Renamed"),
        lambda: Team.objects.filter(pk=ann.team.pk).update(exclusion_note="They saw the truth."),
        lambda: Bakeoff.objects.update(anonymous=True),
        lambda: clock.to("results_public"),
    ]
    with keeping() if has_keeper else nullcontext():
        monkeypatch.setattr(keeper, "PACE_SECONDS", 60)
        Browser().get(RESULTS_API)
        for number, change in enumerate(changes):
            bo.entry = Entry.objects.get(pk=bo.entry.pk)
            bo.submit(run_text(10 + number), label=f"r{number}")
            assert listed()[1]
            change()
            shown = Browser().get(RESULTS_API).json()
            assert shown == as_a_small_table(RESULTS_API + "?small").json()


def as_a_small_table(address):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recipe, "MOST_RUNS_IN_REQUEST", 1000)
        patch.setattr(until_changed, "_cache", lru.LruCache(lru.MB))
        patch.setattr(unchanged, "_answers", lru.LruCache(lru.MB))
        return Browser().get(address)


def test_a_table_that_grows_score_by_score_is_the_one_made_afresh(bakeoff, clock, seconds, monkeypatch):
    people = [Participant(f"p{number}", bakeoff) for number in range(5)]
    for number, person in enumerate(people):
        person.submit(run_text(50 - 9 * number))
    loaded = []
    load = run_query.listed
    monkeypatch.setattr(run_query, "listed", lambda *given: loaded.append(load(*given)) or loaded[-1])
    queries = [
        "?primary=0",
        "?primary=1&sort=-last_upload",
        "?primary=0&sort=team&all_tracks=1",
        "?format=csv",
    ]
    for step, (sender, wrong, label) in enumerate([(0, 0, "b"), (1, 60, "b"), (4, 55, "a"), (2, 0, "b")]):
        clock.advance(minutes=1)
        people[sender].submit(run_text(wrong), label=label)
        seconds[0] += 2
        loaded.clear()
        shown = [Browser().get(RESULTS + query).text for query in queries]
        if step:
            assert {run.entry.pk for runs in loaded for run in runs} == {people[sender].entry.pk}
        fresh = [as_a_small_table(RESULTS + query).text for query in queries]
        assert list(map(table_of, shown)) == list(map(table_of, fresh))


def test_after_a_ruling_no_pair_is_tested_again(bakeoff, organizer, monkeypatch):
    monkeypatch.setattr(significance, "MOST_RUNS_SHARED", 0)
    runs = [Participant(f"p{number}", bakeoff).submit(run_text(9 * number)) for number in range(4)]
    listed()
    ruler = Viewer(bakeoff, organizer.user, timezone.now())
    rulings.set_disqualified(ruler, runs[0], True, "It was edited by hand.")
    with monkeypatch.context() as patch:
        patch.setattr(ranks, "_paired_tests", failing(AssertionError("A pair was tested again.")))
        shown = Browser().get(RESULTS_API).json()
    assert [row["rank"] for row in shown["runs"]] == [1, 2, 3, None]
    assert shown == as_a_small_table(RESULTS_API + "?small").json()


def table_of(text):
    return [str(part) for part in parse(text).select("table, .caption, figure")] or text


def test_readers_share_the_drawn_table_unless_they_see_more(
    ann, bo, organizer, stranger, seconds, monkeypatch
):
    ann.submit(run_text(5))
    drawn = []
    draw = refreshing.render_to_string
    monkeypatch.setattr(refreshing, "render_to_string", lambda *given: drawn.append(given) or draw(*given))

    def drawings(*readers):
        drawn.clear()
        return [reader.get(RESULTS).text for reader in readers], len(drawn)

    assert drawings(ann, bo, stranger, Browser())[1] == 1
    assert drawings(organizer, ann)[1] == 1
    bo.submit()
    seconds[0] += 2
    [of_ann, of_stranger], times = drawings(ann, stranger)
    assert times == 1 and "Team bo" in of_ann and "Team bo" in of_stranger

    Bakeoff.objects.update(anonymous=True)
    [of_ann, of_stranger, of_bo], times = drawings(ann, stranger, bo)
    assert times == 3 and "Team bo" not in of_ann
    notes = [
        " ".join(str(note.text) for note in parse(text).select("#notes"))
        for text in (of_ann, of_stranger, of_bo)
    ]
    sites = [Team.objects.get(pk=person.team.pk).site_name for person in (ann, bo)]
    assert [[site in note for site in sites] for note in notes] == [
        [True, False],
        [False, False],
        [False, True],
    ]


def test_a_page_makes_only_its_own_rows(ann, client, monkeypatch):
    for label in "abcd":
        ann.submit(label=label)
    made = []
    make = table_rows.public_row
    monkeypatch.setattr(table_rows, "public_row", lambda *given: made.append(given) or make(*given))
    monkeypatch.setattr(pages, "ROWS_A_PAGE", 2)
    assert len(texts(client.get(RESULTS + "?primary=0"), ".standings tbody .team")) == len(made) == 2


def test_readers_rank_for_themselves_while_the_cache_or_the_keeper_fails(
    ann, bo, keeping, seconds, monkeypatch
):
    ann.submit(run_text(5))
    with keeping():
        with monkeypatch.context() as patch:
            patch.setattr(noticeboard, "publish", failing(OSError("No space left on device")))
            started = time.monotonic()
            assert listed() == (["Team ann a"], False)
            assert time.monotonic() - started < on_worker.PATIENCE_SECONDS
        bo.submit()
        seconds[0] += 2
        with monkeypatch.context() as patch:
            patch.setattr(type(caches["counters"]), "get", failing(ConnectionError("Redis is down")))
            assert listed() == (["Team bo a", "Team ann a"], False)


def test_the_keeper_publishes_again_what_the_cache_has_lost(ann, keeping, rankers):
    ann.submit()
    rankers.clear()
    with keeping():
        listed()
        forget_figures()
        wait_for(lambda: noticeboard.report() is not None, "the keeper's report")
        assert listed() == (["Team ann a"], False)
    assert set(rankers) == {True}
