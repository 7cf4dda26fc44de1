"""What a refusal and a crash cost, and who learns what of them."""

import re

import pytest

from scoring.programs import sandbox
from submissions.domain.datasets.programs import checks
from submissions.domain.mail import scheduled
from submissions.domain.runs import scoring_queue
from submissions.domain.runs.programs import turns
from submissions.models import Corpus, Mail, Run, State
from tests.site.addresses import ORGANIZE
from tests.site.api.script import Script
from tests.site.browser import Browser
from tests.site.corrections.steps import apply, propose
from tests.site.mishaps import failing
from tests.site.people import Participant
from tests.site.programs.steps import (
    CHECK,
    DATA,
    SCORER,
    SECRET,
    left,
    organizers_page,
    run_text,
    step,
    table,
    truth_of,
)
from tests.site.rounds.manifests import live_rows
from tests.site.steps import work

LIVE = 'live_seed = "a-seed-for-the-tests"\n[[round]]\nslug = "evaluation"\nlive_share = 0.5\n'
MANY = 50


@pytest.fixture(autouse=True)
def _mail(settings):
    settings.SMTP = {"EMAIL_HOST": "localhost"}


def all_that_others_see(person, run):
    """The team's pages, mail and API, and the public's."""
    script, visitor = Script(person), Browser()
    pages = [f"{person.page}?receipt={run.pk}", "/b/spring/team/", run.get_absolute_url()]
    public = ["/b/spring/", "/b/spring/results/custom/news/closed/", run.get_absolute_url()]
    public += ["/api/v1/bakeoffs/spring/results/custom/news/closed"]
    responses = [*map(person.get, pages), *map(visitor.get, public)]
    responses += [script("get", path) for path in (f"runs/{run.pk}", "team", "entries/custom/news/closed")]
    texts = [re.sub(r'"[\w-]{64}"', "TOKEN", response.text) for response in responses]
    return [*texts, *(mail.subject + mail.body for mail in person.mail)]


def test_the_scorers_check_refuses_for_free_and_says_why(load_custom):
    ann = Participant("ann", load_custom(SCORER + CHECK).bakeoff)
    before = left(ann)
    for only in ({}, {"check": "only"}):
        assert "No answer may be rude." in ann.upload(run_text(rude=2).encode(), **only).text
    assert (left(ann), Run.objects.count()) == (before, 0)


def test_a_check_that_an_upload_cannot_wait_for_is_made_by_the_worker(load_custom, monkeypatch):
    ann = Participant("ann", load_custom(SCORER + CHECK).bakeoff)
    before = left(ann)
    monkeypatch.setattr(checks, "REQUEST_SECONDS", 0.3)
    run = ann.submit(run_text(dawdle=1, rude=2, crash=3))
    assert (run.state, left(ann)) == (State.FAILED, before)
    assert "No answer may be rude." in ann.get(f"{ann.page}?receipt={run.pk}").text
    assert "No answer may be rude." in ann.mail[-1].body


def test_slow_checks_get_only_a_share_of_the_web_servers_time(load_custom, monkeypatch):
    ann = Participant("ann", load_custom(SCORER + CHECK).bakeoff)
    monkeypatch.setattr(checks, "MOST_DEBT_SECONDS", 0.01)
    monkeypatch.setattr(checks, "FREE_SECONDS", -5)
    ann.admit(run_text())
    monkeypatch.setattr(sandbox, "run", failing(AssertionError()))
    assert "has not run yet" in ann.admit(run_text(rude=1)).notices[0]


def test_a_crash_uses_an_attempt_until_it_is_given_back(ann, organizer, clock):
    good = ann.submit(run_text(wrong=6))
    before = left(ann)
    run = ann.submit(run_text(crash=2))
    assert (run.state, left(ann)) == (State.FAILED, before - 1)
    seen = all_that_others_see(ann, run)
    assert not [text for text in seen if SECRET in text or "Traceback" in text]
    assert "It used an attempt" in seen[0]
    assert "It used an attempt" in ann.mail[-1].body
    assert "It used an attempt" in Script(ann)("get", f"runs/{run.pk}").json()["failure"]
    assert SECRET in organizer.get(organizers_page(run)).text
    repeated = Script(ann).send(run_text(crash=2), "entries/custom/news/closed/runs")
    assert (repeated.status_code, repeated.json()["number"]) == (200, run.pk)

    assert "The attempt is given back" in organizer.do(organizers_page(run), "give_back").text
    assert left(ann) == before
    assert "attempt back" in ann.mail[-1].body
    assert list(Run.objects.live()) == [good]


@pytest.mark.slow
def test_a_time_out_is_a_crash(load_custom, organizer, ann):
    Corpus.objects.update(time_limit=1)
    before = left(ann)
    run = ann.submit(run_text(hang=1))
    assert left(ann) == before - 1
    assert "time limit of 1 s" in organizer.get(organizers_page(run)).text
    assert "time limit" not in ann.get(f"{ann.page}?receipt={run.pk}").text


def test_the_sites_own_faults_stay_free(ann, monkeypatch):
    before = left(ann)
    run = ann.admit(run_text())
    monkeypatch.setattr(sandbox, "run", failing(sandbox.Unavailable()))
    step("scores")
    run.refresh_from_db()
    assert (run.state, run.attempts) == (State.WAITING, 0)
    monkeypatch.setattr(sandbox, "run", failing(MemoryError()))
    work()
    assert (Run.objects.get().state, left(ann)) == (State.FAILED, before)


def test_runs_are_kept_and_wait_while_scorers_are_off(load_custom, turn_off, monkeypatch, client):
    bakeoff = load_custom(SCORER + CHECK).bakeoff
    ann = Participant("ann", bakeoff)
    bakeoff.organizers.add(Participant("chair", bakeoff).user)
    with monkeypatch.context() as patched:
        patched.setattr(sandbox, "run", failing(AssertionError()))
        turn_off("No bubblewrap.")
        assert "is off for now" in ann.upload(run_text().encode()).text
        work()
        step("scores")
        assert Run.objects.get().state == State.WAITING
        client.force_login(bakeoff.organizers.get())
        for page in (DATA, ORGANIZE):
            assert "No bubblewrap." in client.get(page).text
        assert (client.get("/ready").status_code, client.get("/ready").json()["sandbox"]) == (200, False)
    turn_off(None)
    step("scores")
    assert Run.objects.get().state == State.DONE


@pytest.mark.slow
def test_a_corrected_scorer_brings_a_crashed_run_back(ann, organizer, clock):
    ann.submit(run_text(crash=2))
    page = propose(organizer, DATA, {}, test_scorer=SCORER.replace('"crash" in run', "False"))
    assert "1 run would count again" in page.text
    apply(organizer, page=DATA)
    clock.to("results_public")
    assert table()[0]["metrics"]["right"] == pytest.approx(11 / 12)
    assert not Run.objects.get().failure


class TestWithALiveShare:
    @pytest.fixture
    def bakeoff(self, load_custom):
        return load_custom(truth=truth_of(MANY), more=LIVE).bakeoff

    @pytest.fixture
    def hidden_item(self, bakeoff):
        return min(set(range(MANY)) - set(live_rows("news"))) + 1

    @pytest.mark.slow
    def test_a_crash_on_the_live_units_is_told(self, ann):
        run = ann.submit(run_text(items=MANY, crash=live_rows("news")[0] + 1))
        assert run.failure == "crashed"
        assert turns.ready() == []

    def test_a_crash_on_the_rest_shows_only_to_organizers_until_the_release(
        self, ann, organizer, hidden_item, clock
    ):
        earlier = ann.submit(run_text(wrong=20, items=MANY))
        work()
        run = ann.submit(run_text(items=MANY, crash=hidden_item))
        step("intervals")
        # The hidden units have not been scored yet, so nothing of this can depend on them.
        before = all_that_others_see(ann, run)
        assert table()[0]["intervals"] and table()[0]["metrics"]["right"] == pytest.approx(1)

        step("hidden")
        scoring_queue.sweep()
        assert all_that_others_see(ann, run) == before
        assert SECRET in organizer.get(organizers_page(run)).text
        assert "failed on the hidden units" in organizer.get(ORGANIZE).text
        assert organizer.subjects == ["A run could not be scored on the hidden units"]
        organizer.do(organizers_page(run), "again")
        assert all_that_others_see(ann, run) == before
        step("hidden")

        attempts = left(ann)
        clock.to("scores_release")
        scheduled.sweep()
        assert not Mail.objects.filter(subject__icontains="your scores").exists()
        scoring_queue.sweep()
        assert "It used an attempt" in ann.mail[-1].body
        assert left(ann) == attempts
        assert list(Run.objects.live()) == [earlier]
        clock.to("results_public")
        assert [row["rank"] for row in table()] == [1]

    @pytest.mark.slow
    def test_a_correction_that_crashes_on_the_rest_tells_the_team_nothing_of_that(
        self, ann, organizer, hidden_item
    ):
        run = ann.submit(run_text(items=MANY, odd=hidden_item))
        work()
        page = propose(organizer, DATA, {}, test_scorer=SCORER.replace('"crash"', '"odd"'))
        assert "The scorer fails on the hidden units" in page.text
        apply(organizer, page=DATA)
        assert Run.objects.get().state == State.DONE
        assert not [text for text in all_that_others_see(ann, run) if "fail" in text.replace('"failure"', "")]
