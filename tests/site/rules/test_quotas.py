"""Quotas, extensions and extra attempts."""

from datetime import timedelta

import pytest

from scoring import Refusal
from submissions.domain.rules import quotas, schedule
from submissions.domain.runs import team_actions
from submissions.models import Bakeoff, Entry, Round, Run, State, Team
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.forms import schedule_form
from tests.site.mishaps import at_once
from tests.site.steps import table, work

QUOTAS = "/b/spring/organize/quotas/"
TEAM = "/b/spring/organize/teams/1/"


def left(entry, clock, round="evaluation"):
    return quotas.allowance(Entry.objects.get(pk=entry.pk), Round.objects.get(slug=round), clock.now).left


def extend(organizer, until):
    return organizer.do(TEAM, "extend", until=until, until_zone="UTC", reason="A power cut.").text


def test_the_most_particular_quota_holds(organizer, ann, clock):
    entries = [ann.entry, ann.enter("open")]
    organizer.do(QUOTAS, "save", evaluation_total=5, post_daily=1)
    assert [left(entry, clock) for entry in entries] == [5, 5]
    assert left(ann.entry, clock, "practice") is None
    for place, total, expected in [
        ({"track": "open"}, 6, [5, 6]),
        ({"corpus": "ws/news"}, 7, [7, 7]),
        ({"corpus": "ws/news", "track": "open"}, 0, [7, 0]),
    ]:
        page = organizer.do(QUOTAS, "add", round="evaluation", total=total, **place)
        assert [left(entry, clock) for entry in entries] == expected
    organizer.do(QUOTAS, "remove", page.context["special"][-1][0].pk)
    assert [left(entry, clock) for entry in entries] == [7, 7]


def test_the_next_attempt_is_shown_before_the_last_is_used(ann, clock):
    ann.admit(DEVELOPMENT, "practice")
    for page in (ann.page, "/b/spring/team/", "/b/spring/upload/"):
        assert '19 attempts left, one more on <time datetime="2030-01-22T00:00:00' in ann.get(page).text


def test_no_attempt_is_promised_for_after_the_teams_deadline(organizer, ann, clock):
    organizer.do(QUOTAS, "save", evaluation_daily=1, evaluation_total=5)
    clock.to("deadline", hours=-1)
    ann.upload(run_text().encode())

    def why_spent():
        return quotas.allowance(
            Entry.objects.get(), Round.objects.get(slug="evaluation"), clock.now
        ).why_spent

    assert "next attempt" not in why_spent()
    extend(organizer, f"{clock.now + timedelta(hours=25):%Y-%m-%dT%H:%M}")
    assert "The next attempt comes on" in why_spent()


def test_extra_attempts_go_to_one_team_and_past_both_limits(organizer, ann, bo, clock):
    organizer.do(QUOTAS, "save", evaluation_daily=1, evaluation_total=2)
    ann.entry.corpus.bakeoff.refresh_from_db()
    organizer.do(TEAM, "grant", entries="all", round="evaluation", number=2, reason="Our file was wrong.")
    assert [left(person.entry, clock) for person in (ann, bo)] == [3, 1]
    assert "Our file was wrong." in ann.mail[-1].body
    for label in "abcd":
        ann.upload(run_text().encode(), label=label)
    assert Run.objects.count() == 3
    clock.advance(days=1)
    assert left(ann.entry, clock) == 1


def test_an_extension_moves_one_teams_deadline_and_shows_on_late_runs(organizer, ann, bo, clock):
    early = ann.submit(run_text(10))
    assert "deadline is set" in extend(organizer, "2030-02-02T00:00")
    assert "Your team&#x27;s extended deadline" in ann.get("/b/spring/").text
    clock.to("deadline", days=2)
    for person in (ann, bo):
        person.upload(run_text().encode(), label="b")
    assert "now your primary" in ann.post(f"/b/spring/runs/{early.pk}/primary", follow=True).text
    clock.advance(seconds=1)
    assert "deadline has passed" in ann.post(f"/b/spring/runs/{early.pk}/withdraw", follow=True).text
    assert "round closed" in ann.upload(run_text().encode(), label="c").text

    work()
    clock.to("results_public")
    notes = {row["name"]: row["notes"] for row in table()}
    late = "Received after the general deadline, on 2 Feb 2030, 00:00 UTC, under an extension."
    assert notes == {"Team ann a": [], "Team ann b": [late]}


def test_no_extension_runs_past_the_release_of_scores(organizer, ann, clock, load):
    assert "No extension can run past" in extend(organizer, "2030-02-10T00:00:01")
    assert "after the general deadline" in extend(organizer, "2030-01-30T00:00")
    extend(organizer, "2030-02-10T00:00")
    earlier = schedule_form() | {"scores_release": "2030-02-05T00:00"}
    assert "extension runs to" in organizer.do("/b/spring/organize/schedule/", "save", **earlier).text

    release = clock.now + timedelta(days=11)
    with pytest.raises(Refusal, match="extension runs to"):
        load(schedule={"scores_release": release})

    Bakeoff.objects.update(scores_release=release)  # As a load by release 0.1.0 could leave it.
    assert schedule.team_deadline(Team.objects.get(), Round.objects.get(slug="evaluation")) == release
    clock.now = release + timedelta(seconds=1)
    ann.entry = Entry.objects.get()
    with pytest.raises(Refusal, match="round closed"):
        ann.admit()


def test_a_grant_needs_a_reason(organizer, ann):
    assert organizer.do(TEAM, "extend", until="2030-02-02T00:00", until_zone="UTC").status_code == 400
    assert organizer.do(TEAM, "grant", entries="all", round="post", number=1, reason=" ").status_code == 400


def test_superseded_and_withdrawn_runs_use_quota_but_failed_ones_do_not(ann, clock):
    first = ann.admit()
    second = ann.admit()
    third = ann.admit(label="b")
    team_actions.withdraw(third, clock.now)
    assert list(Run.objects.live()) == [second]
    with pytest.raises(Refusal, match="No attempts are left"):
        ann.admit()

    Run.objects.filter(pk=second.pk).update(state=State.FAILED)
    assert list(Run.objects.live()) == [first]
    assert quotas.allowance(ann.entry, Round.objects.get(slug="evaluation"), clock.now).left == 1


def test_a_daily_quota_frees_an_attempt_after_24_hours(ann, clock):
    clock.to("results_public")
    for _ in range(2):
        ann.admit(round="post")
        clock.advance(hours=10)
    with pytest.raises(Refusal, match="next attempt comes on 21 Feb 2030, 00:00 UTC"):
        ann.admit(round="post")
    clock.advance(hours=4)
    assert quotas.allowance(ann.entry, Round.objects.get(slug="post"), clock.now).left == 1


@pytest.mark.django_db(transaction=True)
def test_twenty_simultaneous_uploads_against_a_quota_of_three(ann):
    def is_admitted(number):
        try:
            ann.admit(label=f"r{number}")
        except Refusal:
            return False
        return True

    assert at_once(is_admitted, range(20)).count(True) == Run.objects.count() == 3
