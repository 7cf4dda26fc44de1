"""From the live share to the rest."""

import numpy as np
import pytest

from benchmarks.library import live_shares
from scoring.stats import moves, ranks
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.moves import Verdict

LIVE, REST = Bootstrap(300), Bootstrap(700)


def evidence(bootstrap, is_right):
    tally = is_right[:, None].astype(float)
    [sums] = bootstrap.resampled_sums([tally])
    return ranks.Evidence(tally.mean(), sums[:, 0] / len(tally), ranks.fingerprints(tally), len(tally))


def run(live_accuracy, final_accuracy, seed):
    random = np.random.default_rng(seed)
    return tuple(
        evidence(bootstrap, random.permutation(bootstrap.units) < round(accuracy * bootstrap.units))
        for bootstrap, accuracy in ((LIVE, live_accuracy), (REST, final_accuracy))
    )


def test_the_interval_is_that_of_two_independent_samples():
    change = moves.change(*run(0.8, 0.77, 0))
    margin = 1.96 * np.sqrt(0.779 * 0.221 * (1 / 300 + 1 / 700))
    assert change.difference == pytest.approx(-0.03)
    assert change.interval == pytest.approx((-0.03 - margin, -0.03 + margin), abs=0.002)
    assert change.verdict == Verdict.NOISE


def test_where_lower_is_better_a_rise_is_worse():
    change = moves.change(*run(0.9, 0.7, 0), sign=-1)
    assert (change.difference, change.verdict) == (pytest.approx(0.2), Verdict.WORSE)
    assert 0 < change.interval[0] < 0.2 < change.interval[1]


def test_an_easy_share_moves_all_teams_and_none_against_the_field():
    table = moves.moves([run(0.85, 0.7, seed) for seed in range(5)])
    assert {move.change.verdict for move in table} == {Verdict.WORSE}
    assert {move.against_field.verdict for move in table} == {Verdict.NOISE}


def test_a_team_that_fitted_the_share_falls_alone():
    fitted, *others = moves.moves([run(1, 0.3, 0), *(run(0.7, 0.7, seed) for seed in range(1, 5))])
    assert (fitted.against_field.verdict, fitted.against_field.difference) == (
        Verdict.WORSE,
        pytest.approx(-0.7),
    )
    assert {(move.against_field.verdict, move.against_field.difference) for move in others} == {
        (Verdict.NOISE, 0)
    }


def test_the_verdict_allows_for_the_number_of_teams():
    moved, *_others = moves.moves([run(0.78, 0.7, 0), *(run(0.7, 0.7, seed) for seed in range(1, 30))])
    assert moved.against_field.interval[1] < 0
    assert moved.against_field.verdict == Verdict.NOISE


def test_runs_that_differ_in_few_units_do_not_move_apart():
    right = np.arange(300) % 2 == 0
    final = evidence(REST, np.arange(700) % 2 == 0)
    table = moves.moves(
        [(evidence(LIVE, right), final), (evidence(LIVE, right | (np.arange(300) < 10)), final)]
    )
    assert {move.against_field.verdict for move in table} == {Verdict.NOISE}


def test_a_lone_run_has_no_field_and_an_undefined_resample_no_interval():
    live, final = run(0.9, 0.5, 0)
    undefined = live._replace(replicates=np.append(live.replicates[1:], np.nan))
    lone, broken = moves.moves([(live, final), (undefined, final)])
    assert lone.against_field is broken.against_field is broken.change.interval is None
    assert moves.moves([]) == []


def test_perfect_runs_stay():
    table = moves.moves([run(1, 1, 0)] * 3)
    assert {change for move in table for change in (move.change, move.against_field)} == {
        moves.Change(0, (0, 0), Verdict.NOISE)
    }


def test_the_simulation_in_small():
    alarms = live_shares.simulate(live_shares.SCENARIOS[1], 5, 200)
    assert 0.025 <= alarms.of_runs <= 0.08
    assert 0.01 <= alarms.of_tables <= 0.08


def test_many_far_movers_cost_no_more_readings_of_the_replicates(monkeypatch):
    runs = [run(0.7 + 0.3 * (seed < 9), 0.7 - 0.3 * (seed < 9), seed) for seed in range(24)]
    readings = []
    test = moves._test
    monkeypatch.setattr(moves, "_test", lambda *given: readings.append(True) or test(*given))
    verdicts = [move.against_field.verdict for move in moves.moves(runs)]
    assert verdicts == [Verdict.WORSE] * 9 + [Verdict.NOISE] * 15
    assert len(readings) == 2 * len(runs)
