"""A bakeoff of the 2006 shape, from the call to the post round: 36 teams, 5 corpora, 2 tasks, 2 tracks, 144 runs.

The organizers, two teams and the public use Chromium, and the other teams plain HTTP. The data is real. PKU's truth
starts with a planted fault, so that the tables must equal the known figures once it is corrected.
"""

import pytest

from tests.system.replay import afterwards, evaluation, judging, preparation, registration
from tests.system.replay.world import World

pytestmark = [pytest.mark.slow, pytest.mark.takes(seconds=110)]


def test_a_bakeoff_of_the_2006_shape(production, inbox, browser, data):
    world = World(production, inbox, browser, data)
    with production.serving():
        preparation.the_administrator_lets_the_chair_create_bakeoffs(world)
        preparation.the_chair_imports_four_corpora_with_a_fault_in_one(world)
        preparation.the_chair_writes_the_call_the_rules_and_the_schedule(world)
        preparation.the_chair_adds_a_fifth_corpus(world)
        preparation.a_cochair_joins_and_publishes(world)
        preparation.the_public_reads_the_announcement(world)

        registration.ann_creates_a_team_and_invites_a_mate(world)
        registration.bo_gets_no_mail_and_is_activated_by_hand(world)
        registration.the_chair_approves_the_teams(world)
        registration.the_crowd_registers(world)
        registration.the_training_data_opens_and_ann_practises(world)
        registration.bo_declares_earlier_use_of_a_corpus(world)
        registration.the_chair_announces_the_data(world)

        evaluation.ann_fetches_the_input_and_checks_her_runs(world)
        evaluation.ann_uploads_an_archive(world)
        evaluation.the_crowd_uploads(world)
        evaluation.reminders_go_out(world)
        evaluation.the_round_closes_to_the_second(world)
        evaluation.the_chair_uploads_a_run_that_came_by_mail(world)

        judging.teams_get_their_scores(world)
        judging.the_chair_corrects_the_truth(world)
        judging.the_chair_rules_on_three_runs(world)
        judging.the_results_become_public(world)
        judging.every_row_has_the_figures_of_its_own_file(world)

        afterwards.a_post_run_leaves_the_official_table_alone(world)
        afterwards.the_truth_and_the_names_are_released(world)
        afterwards.bo_resets_a_forgotten_password(world)

    assert world.browser_faults() == []
    assert len(inbox.texts(world.ann.email, "Your scores")) == 1
    assert len(inbox.texts(world.ann.email, "deadline is")) == 1
    assert "Traceback" not in production.output
