import errno
import hashlib
import os

import pytest

from scoring import File, Refusal
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import intake, scoring_queue
from submissions.models import Run
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.addresses import RESULTS_API
from tests.site.api.script import Script
from tests.site.mishaps import failing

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
    before = set((settings.DATA_DIR / "files").iterdir())
    monkeypatch.setattr(os, "fsync", failing(OSError(errno.ENOSPC, "No space left on device")))
    assert "disk is full" in ann.upload(GOOD + b"   \n").text
    assert not Run.objects.exists()
    assert set((settings.DATA_DIR / "files").iterdir()) == before


@pytest.mark.parametrize(
    ("round", "milestone", "seconds", "is_open"),
    [
        ("practice", "training_release", -1, False),
        ("practice", "training_release", 0, True),
        ("evaluation", "test_release", -1, False),
        ("evaluation", "deadline", 0, True),
        ("evaluation", "deadline", 1, False),
        ("post", "results_public", -1, False),
        ("post", "results_public", 0, True),
    ],
)
def test_rounds_follow_the_schedule(ann, clock, round, milestone, seconds, is_open):
    clock.to(milestone, seconds=seconds)
    response = ann.upload(DEVELOPMENT.encode() if round == "practice" else GOOD, round=round)
    assert Run.objects.exists() == is_open
    if not is_open:
        verb = "closed" if seconds > 0 else "opens"
        assert f"The {round} round {verb} on" in response.text


def test_a_run_in_time_counts_however_late_it_is_scored(ann, clock, client):
    clock.to("deadline", seconds=-1)
    run = ann.admit()
    clock.to("results_public")
    scoring_queue.score(run.pk)
    assert len(client.get(RESULTS_API).json()["runs"]) == 1


def test_only_members_upload(ann, bo, stranger, clock):
    assert stranger.post(ann.page).status_code == 404
    rival = Viewer(ann.team.bakeoff, bo.user, clock.now)
    with pytest.raises(Refusal, match="members"):
        intake.submit(
            rival,
            ann.entry,
            ann.entry.corpus.main_round,
            "a",
            File("r", GOOD),
            declaration="",
            is_automatic=True,
        )


def test_an_upload_that_waits_for_its_turn_past_the_deadline_counts(ann, clock, settings):
    script = Script(ann)
    clock.to("deadline", seconds=-1)
    script.client.defaults[settings.RECEIVED_AT_KEY] = clock.now  # As the web server does at the last byte.
    clock.advance(minutes=1)
    assert script.send(run_text()).status_code == 201
    assert Run.objects.get().received_at < Run.objects.get().entry.team.bakeoff.deadline < clock.now
