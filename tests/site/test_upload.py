import errno
import hashlib
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from scoring import File, Refusal
from submissions.domain.rules import quotas
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import intake, scoring_queue, team_actions
from submissions.models import Round, Run, State
from tests.bakeoffs import DEVELOPMENT, run_text

GOOD = run_text().encode()


def test_the_receipt_then_the_state_then_the_score(ann):
    data = DEVELOPMENT.encode("gb18030")
    response = ann.upload(data, round="practice")
    run = Run.objects.get()
    assert run.read().data == data
    for part in (hashlib.sha256(data).hexdigest(), "21 Jan 2030, 00:00:00 UTC", "Received.", "hx-get"):
        assert part in response.text

    scoring_queue.score(run.pk)
    polled = ann.get(ann.page, {"receipt": run.pk}, headers={"HX-Target": "runs"}).text
    assert "<strong>1.0000</strong>" in polled
    assert "hx-get" not in polled


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (GOOD[:-22], "run.txt, line 60: The run ends within line 60 of 60"),
        (GOOD + b"\xff\xff", "line 61: This line is not valid UTF-8 or GB18030"),
        (b"", "The run is empty"),
        (DEVELOPMENT.encode(), "Send it to the practice round"),
        (b"<b>x</b>", "&lt;b&gt;x"),
    ],
    ids=range(5),
)
def test_a_bad_file_costs_nothing_and_the_form_keeps_what_was_typed(ann, data, cause):
    response = ann.upload(data, label="k9")
    assert response.status_code == 400
    for part in (
        cause,
        'value="k9"',
        'id="id_automatic" checked',
        'value="evaluation" required checked',
        "3 attempts left",
    ):
        assert part in response.text
    assert not Run.objects.exists()


def test_a_refusal_says_nothing_of_an_input_that_is_not_released(ann, clock):
    clock.to("test_release", seconds=-1)
    assert "evaluation round" not in ann.upload(GOOD, round="practice").text


def test_an_oversized_upload_is_refused(ann, settings):
    settings.UPLOAD_BYTES = 2**20
    assert "larger than the limit of 1 MB" in ann.upload(b"a" * (2**20 + 1)).text
    assert ann.upload(b"a" * 2**21).status_code == 413


def test_a_full_disk_gives_no_receipt_and_leaves_nothing(ann, settings, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = set((settings.DATA_DIR / "files").iterdir())
    monkeypatch.setattr(os, "fsync", full)
    assert "disk is full" in ann.upload(GOOD + b"   \n").text
    assert not Run.objects.exists()
    assert set((settings.DATA_DIR / "files").iterdir()) == before


@pytest.mark.parametrize(
    ("round", "milestone", "seconds", "is_open"),
    [
        (Round.PRACTICE, "training_release", -1, False),
        (Round.PRACTICE, "training_release", 0, True),
        (Round.EVALUATION, "test_release", -1, False),
        (Round.EVALUATION, "deadline", 0, True),
        (Round.EVALUATION, "deadline", 1, False),
        (Round.POST, "results_public", -1, False),
        (Round.POST, "results_public", 0, True),
    ],
)
def test_rounds_follow_the_schedule(ann, clock, round, milestone, seconds, is_open):
    clock.to(milestone, seconds=seconds)
    response = ann.upload(DEVELOPMENT.encode() if round == Round.PRACTICE else GOOD, round=round)
    assert Run.objects.exists() == is_open
    assert is_open or f"The {round} round {'closed' if seconds > 0 else 'opens'} on" in response.text


def test_a_run_in_time_counts_however_late_it_is_scored(ann, clock, client):
    clock.to("deadline", seconds=-1)
    run = ann.admit()
    clock.to("results_public")
    scoring_queue.score(run.pk)
    assert len(client.get("/api/v1/bakeoffs/spring/results/ws/news/closed").json()["runs"]) == 1


def test_superseded_and_withdrawn_runs_use_quota_but_failed_ones_do_not(ann, clock):
    first, second, third = ann.admit(), ann.admit(), ann.admit(label="b")
    team_actions.withdraw(third, clock.now)
    assert list(Run.objects.live()) == [second]
    with pytest.raises(Refusal, match="No attempts are left"):
        ann.admit()

    Run.objects.filter(pk=second.pk).update(state=State.FAILED)
    assert list(Run.objects.live()) == [first]
    assert quotas.allowance(ann.entry, Round.EVALUATION, clock.now).left == 1


def test_a_daily_quota_frees_an_attempt_after_24_hours(ann, clock):
    clock.to("results_public")
    for _ in range(2):
        ann.admit(round=Round.POST)
        clock.advance(hours=10)
    with pytest.raises(Refusal, match="next attempt comes on 21 Feb 2030, 00:00 UTC"):
        ann.admit(round=Round.POST)
    clock.advance(hours=4)
    assert quotas.allowance(ann.entry, Round.POST, clock.now).left == 1


def test_only_members_upload(ann, bo, stranger, clock):
    assert stranger.post(ann.page).status_code == 404
    with pytest.raises(Refusal, match="members"):
        member = Viewer(ann.team.bakeoff, bo.user, clock.now)
        intake.submit(
            member, ann.entry, Round.EVALUATION, "a", File("r", GOOD), declaration="", is_automatic=True
        )


@pytest.mark.django_db(transaction=True)
def test_twenty_simultaneous_uploads_against_a_quota_of_three(ann):
    gate = threading.Barrier(20)

    def upload(number):
        gate.wait(30)
        try:
            return ann.admit(label=f"r{number}")
        except Refusal:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as pool:
        admitted = list(filter(None, pool.map(upload, range(20))))
    assert len(admitted) == Run.objects.count() == 3
