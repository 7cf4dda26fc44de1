"""Sequences on which the site once differed from the model. They are too rare to leave to a few random games."""

import pytest

from tests.site.sequences.model.record import DEADLINE, HOUR, RESULTS_PUBLIC, File
from tests.site.sequences.model.steps import Step

RIVER = File("river", 0)
UPLOAD = {"team": "bo", "track": "closed", "id": "a", "file": File("spring", 3)}
ENTRY = {"team": "bo", "track": "closed"}


def upload(**details):
    return Step("upload", **UPLOAD | {"round": "evaluation"} | details)


def upload_for(**details):
    return Step("upload_for", **UPLOAD | {"received_at": None, "waive_quota": False} | details)


@pytest.fixture
def game(new_game):
    with new_game() as game:
        yield game


def test_a_team_cannot_move_a_disqualified_run_along_with_another(game):
    game.set_up(upload(), upload_for(file=File("spring", 12)), Step("void", run=2))
    game.set_up(Step("disqualify", run=1), Step("restore", run=2))
    assert not game.play(Step("change_track", run=2))


def test_a_run_that_fits_again_brings_back_the_entry_that_was_given_up(game):
    game.set_up(upload(), Step("correct", truth=RIVER), Step("give_up", **ENTRY))
    assert game.play(Step("undo_correction"))
    assert ("closed", "evaluation") in game.site.members["bo"].attempts()


def test_undoing_a_correction_restores_the_post_runs_of_a_declined_team(game):
    game.set_up(Step("withdraw", run=0), Step("wait", until=RESULTS_PUBLIC), upload(round="post"))
    game.set_up(Step("decline", team="bo"), Step("correct", truth=RIVER))
    assert game.play(Step("undo_correction"))
    assert [row.team for row in game.site.visitor.table("closed", "post")] == ["bo"]


def test_a_replaced_run_does_not_make_up_for_one_that_a_correction_costs(game):
    game.set_up(upload(), upload(), Step("withdraw", run=2), Step("correct", truth=RIVER))
    game.set_up(upload(file=RIVER, id="b"), Step("wait", until=DEADLINE + HOUR))
    assert not game.play(Step("undo_correction"))


def test_a_grant_gives_an_attempt_after_a_restored_run_has_overdrawn_the_last(game):
    game.set_up(upload(), upload(), upload(), upload_for(waive_quota=True), Step("void", run=4))
    game.set_up(Step("take_back", **ENTRY), Step("restore", run=4))
    assert game.play(Step("grant", **ENTRY))
    assert game.site.members["bo"].attempts()["closed", "evaluation"] == 1


def test_a_waiting_file_does_not_take_the_attempt_of_an_upload_beyond_the_quota(game):
    game.set_up(Step("upload_unnamed", team="bo", file=File("spring", 3)), upload(), upload())
    game.set_up(upload(track="open"), Step("move", run=3))
    assert game.play(upload_for(waive_quota=True))


def test_a_run_that_stayed_out_while_its_team_was_declined_can_be_queued_again(game):
    game.set_up(upload(), Step("correct", truth=RIVER), Step("give_up", **ENTRY), Step("decline", team="bo"))
    game.set_up(Step("undo_correction"), Step("approve", team="bo"))
    assert game.play(Step("queue_again", run=1))
    assert [row.team for row in game.site.organizer.table("closed", "evaluation")] == ["ann", "bo"]
