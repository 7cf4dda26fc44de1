"""Receipts, reminders, scores and announcements."""

import pytest

from submissions.domain.mail import scheduled
from submissions.domain.runs import scoring_queue
from submissions.models import Mail
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.addresses import ORGANIZE
from tests.site.browser import among


@pytest.fixture
def mate(ann, stranger):
    stranger.do(ann.get("/b/spring/team/members/").context["invitation"], "join")
    Mail.objects.all().delete()
    return stranger


def sweep_twice():
    scheduled.sweep()
    scheduled.sweep()


def test_a_receipt_goes_to_the_team_and_holds_no_score(ann, mate, bo):
    run = ann.submit(run_text(20))
    ann.submit(DEVELOPMENT, "practice")
    assert len(ann.mail) == 2
    assert len(mate.mail) == 1
    assert len(bo.mail) == 0
    body = mate.mail[0].body
    for part in (run.sha256, "21 Jan 2030, 00:00 UTC", "2 attempts left"):
        assert part in body
    assert "0.88" not in body


def test_a_reminder_comes_once_a_day_before_each_teams_own_deadline(ann, bo, organizer, clock):
    ann.admit()
    organizer.do(ORGANIZE + "teams/2/", "extend", until="2030-02-03T00:00", until_zone="UTC", reason="R")
    Mail.objects.all().delete()
    clock.to("deadline", hours=-24, seconds=-1)
    sweep_twice()
    assert not Mail.objects.exists()
    assert "deadline is near" not in ann.get("/b/spring/team/").text

    clock.advance(seconds=1)
    sweep_twice()
    assert ann.subjects == ["The deadline is 31 Jan 2030, 00:00 UTC"]
    assert bo.subjects == []
    assert "1 run. The primary one is a." in ann.mail[0].body
    assert "deadline is near" in ann.get("/b/spring/team/").text
    clock.to("deadline", days=2, hours=1)
    sweep_twice()
    assert len(ann.mail) == 1
    assert bo.subjects == ["The deadline is 3 Feb 2030, 00:00 UTC"]
    assert "No run yet." in bo.mail[0].body


def test_each_team_gets_its_own_scores_once_at_their_release(ann, mate, bo, clock):
    ann.submit(run_text(20))
    late = bo.admit(run_text(60))
    Mail.objects.all().delete()
    clock.to("scores_release", seconds=-1)
    sweep_twice()
    assert not Mail.objects.exists()

    clock.to("scores_release")
    sweep_twice()
    assert ann.subjects == ["Your scores"]
    assert mate.subjects == ["Your scores"]
    assert bo.subjects == []
    scoring_queue.score(late.pk)
    sweep_twice()
    assert among(ann.mail[0].body, "0.8800", "0.6667") == ["0.8800"]
    assert among(bo.mail[0].body, "0.8800", "0.6667") == ["0.6667"]
    assert Mail.objects.count() == 3


def test_a_round_with_nothing_left_to_mail_costs_no_query(ann, bo, clock, django_assert_num_queries):
    ann.submit(run_text(20))
    clock.to("scores_release")
    scheduled.sweep()
    with django_assert_num_queries(2):  # The rounds, and the teams with an extension.
        scheduled.sweep()


def test_an_announcement_is_public_and_mailed_only_if_asked(ann, mate, organizer, client):
    organizer.do(ORGANIZE + "news/", "post", title="Quiet", body="Nothing *much*.")
    organizer.do(
        ORGANIZE + "news/", "post", title="Loud\r\nBcc: x@example.org", body="R&D <now>", is_mailed="on"
    )
    assert "Nothing <em>much</em>." in client.get("/b/spring/news/").text
    assert ann.subjects == mate.subjects == ["Loud Bcc: x@example.org"]
    assert ann.mail[0].body.startswith("R&D <now>\n")
