"""Changing a published bakeoff's rounds. The clock starts on day 20, as the evaluation opens."""

import pytest

from submissions.models import Bakeoff, SpecialQuota
from tests.bakeoffs import DEVELOPMENT
from tests.site.browser import texts
from tests.site.forms import schedule_form
from tests.site.organizing.steps import team_page
from tests.site.rounds.organizing import ROUNDS, add, change, day, notices, remove, send, stored

SAVED = "The round is saved."
ADDED = "The round is added."
SCHEDULE = "/b/spring/organize/schedule/"
EARLY_SUBTASK = """
[[corpus]]
task = "ws"
slug = "web"
title = "Web"
truth = "truth.txt"

[[round]]
slug = "early"
corpora = ["ws/web"]
opens = "test_release"
closes = 2030-01-22T00:00:00Z
scores = "scores_release"
"""


def test_a_new_round_may_open_now_if_that_releases_nothing(organizer, ann, clock):
    clock.advance(seconds=1.5)
    assert add(organizer, "trials", split="development", opens="now") == ADDED
    assert add(organizer, "more", split="development", opens="training_release") == ADDED
    assert ann.submit(DEVELOPMENT, round="trials").round == "trials"


@pytest.mark.parametrize("opens", ["now", "training_release", -365])
def test_a_slip_does_not_release_the_test_input(organizer, ann, clock, opens):
    clock.to("training_release", days=1)
    assert "release the test input of ws/news at once" in change(organizer, "evaluation", opens=opens)
    assert stored()["evaluation"].opens == "test_release"
    assert change(organizer, "evaluation", opens=12) == SAVED


def test_input_is_not_released_by_moving_or_removing_a_round(organizer, clock):
    clock.to("training_release", days=1)
    blind = {"closes": "deadline", "scores": "scores_release", "table": "never"}
    assert "release the test input" in change(organizer, "practice", split="test", **blind)
    assert change(organizer, "practice", opens=15) == SAVED
    assert "release the development input" in remove(organizer, "practice")


def test_held_scores_are_not_released_by_a_choice_in_a_menu(organizer, ann):
    assert change(organizer, "evaluation", scores="at_once") == SAVED  # It has no run yet.
    assert change(organizer, "evaluation", scores="scores_release") == SAVED
    ann.submit()
    assert "release the scores of the evaluation round" in change(organizer, "evaluation", scores="at_once")
    assert "would be in the past" in change(organizer, "evaluation", closes=-365, scores=-365)
    assert "cannot open while" in change(organizer, "post", opens="now")


def test_a_private_table_is_not_published_at_once(organizer, ann):
    change(organizer, "evaluation", scores="at_once")
    ann.submit()
    assert "release the table of the evaluation round" in change(organizer, "evaluation", table="at_once")
    assert "would be in the past" in change(organizer, "evaluation", table="training_release")
    assert change(organizer, "evaluation", table=21) == SAVED


def test_a_private_live_table_is_not_published_by_a_date_for_the_final_one(organizer, ann):
    assert change(organizer, "evaluation", live_share="0.5", table="never") == SAVED
    ann.submit()
    assert "release the live table" in change(organizer, "evaluation", table="results_public")
    assert "its live share cannot change" in change(organizer, "evaluation", live_share="")


def test_no_steps_reopen_a_blind_round(organizer, ann, clock):
    assert change(organizer, "evaluation", scores="deadline") == SAVED
    ann.submit()
    clock.to("deadline", days=1)
    assert change(organizer, "evaluation", opens="deadline", title="Main") == SAVED
    for fields in ({"scores": "at_once"}, {"scores": 45}, {"closes": 35, "scores": 35}):
        assert "cannot be reopened" in change(organizer, "evaluation", **fields)
    assert "cannot change" in change(organizer, "evaluation", counts="best")
    assert "has runs, so it cannot be removed" in remove(organizer, "evaluation")


def test_no_steps_make_a_round_blind_on_scores_that_teams_have_had(organizer, ann, clock):
    clock.to("results_public", days=1)
    ann.submit(round="post")
    again = {"is_official": "on", "opens": 55, "closes": 60, "scores": 60, "table": 60}
    assert "cannot open while" in add(organizer, "again", **again)
    assert change(organizer, "post", opens=70) == SAVED
    assert "cannot be blind on it" in add(organizer, "again", **again)


def test_no_steps_open_an_official_round_on_a_truth_that_teams_have(organizer, ann, clock):
    organizer.do(SCHEDULE, "save", **schedule_form() | {"truth_release": "2030-03-01T00:00"})
    clock.now = day(70)
    assert ann.get("/b/spring/data/ws/news/test-truth").status_code == 200
    organizer.do(SCHEDULE, "save", **schedule_form())
    assert Bakeoff.objects.get().truth_release is None
    assert "has downloaded the test truth" in change(organizer, "post", is_official="on")


def test_scores_do_not_move_before_an_extension_ends(organizer, ann):
    until = {"until": f"{day(38):%Y-%m-%dT%H:%M}", "until_zone": "UTC"}
    organizer.do(team_page(ann), "extend", reason="Ill.", **until)
    assert "extension runs to" in change(organizer, "evaluation", scores=35)


def test_a_removed_round_leaves_nothing_to_one_of_the_same_name(organizer, bakeoff):
    SpecialQuota.objects.create(bakeoff=bakeoff, track="open", round="post", total=1)
    assert remove(organizer, "post") == "The round is removed."
    assert not SpecialQuota.objects.exists()
    assert bakeoff.log.first().text == "Removed the round post."


def test_a_date_that_no_round_follows_makes_way(organizer):
    assert notices(send(organizer, ROUNDS, "start", shape="benchmark")) == "The rounds are replaced."
    assert organizer.get(SCHEDULE).text.count("No round follows this date") == 2
    page = send(organizer, SCHEDULE, "save", results_public=f"{day(25):%Y-%m-%dT%H:%M}")
    assert notices(page) == "The schedule is saved."
    bakeoff = Bakeoff.objects.get()
    assert bakeoff.deadline == bakeoff.scores_release == bakeoff.results_public == day(25)


def test_an_entrys_page_gives_the_next_date_of_its_own_rounds(organizer, ann, load):
    load(more=EARLY_SUBTASK)
    ann.do("/b/spring/team/", "enter", entries="ws/web/closed")
    [early] = texts(ann.get("/b/spring/entries/ws/web/closed/"), ".next")
    [usual] = texts(ann.get(ann.page), ".next")
    assert early.startswith("Next: Deadline for Early runs")
    assert usual.startswith("Next: Deadline for evaluation runs")
