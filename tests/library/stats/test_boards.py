import numpy as np
import pytest
from scipy.stats import rankdata

from benchmarks.library import board_simulation
from scoring.stats import boards, ranks
from scoring.stats.boards import Column
from scoring.stats.bootstrap import RESAMPLES

NOISE = np.random.default_rng(1).normal(size=RESAMPLES)


def run(score, spread=0.01, units=100, wrong=range(0)):
    fingerprints = np.zeros(units, dtype=np.uint32)
    fingerprints[list(wrong)] = 2**31
    return ranks.Evidence(score, score + spread * NOISE, fingerprints, units)


def columns_of(*scores_by_corpus, weights=None):
    return [
        Column(
            f"label/{number}", weights[number] if weights else 1, [score and run(score) for score in scores]
        )
        for number, scores in enumerate(scores_by_corpus)
    ]


def scores_of(columns, **options):
    return [team and team.score for team in boards.combine(columns, **options)]


def test_a_mean_is_weighted_and_a_team_that_lacks_a_corpus_is_not_ranked():
    columns = columns_of([0.9, 0.5, 0.7], [0.1, 0.3, None], weights=[3, 1])
    assert scores_of(columns) == [0.7, 0.45, None]
    assert scores_of(columns, missing_is_worst=True) == [0.7, 0.45, 0.55]


def test_a_corpus_without_runs_leaves_all_unranked_or_does_not_count():
    columns = columns_of([0.9, 0.5], [None, None])
    assert scores_of(columns) == [None, None]
    assert scores_of(columns, missing_is_worst=True) == [0.9, 0.5]
    assert scores_of(columns_of([], [])) == []


@pytest.mark.parametrize("seed", range(5))
def test_mean_ranks_are_scipys_with_ties_and_missing_runs(seed):
    random = np.random.default_rng(seed)
    scores = random.integers(0, 6, size=(4, 12))  # A 0 is a missing run.
    scores[:, 0] = 3
    weights = random.integers(1, 4, size=4).tolist()
    columns = columns_of(
        *[[score or None for score in corpus] for corpus in scores.tolist()], weights=weights
    )

    expected = np.average(rankdata(-scores, axis=1), axis=0, weights=weights)
    assert scores_of(columns, by_rank=True, missing_is_worst=True) == pytest.approx(-expected)
    expected = np.average(rankdata(-scores[:, scores.all(axis=0)], axis=1), axis=0, weights=weights)
    assert list(filter(None, scores_of(columns, by_rank=True))) == pytest.approx(-expected)


def test_only_parallel_corpora_share_their_resamples_and_the_order_of_corpora_changes_nothing():
    columns = columns_of([0.9], [0.5], [0.7], [0.2])
    [parallel] = boards.combine(columns, parallel=True)
    [independent] = boards.combine(columns)
    [reordered] = boards.combine(columns[::-1])
    assert parallel.replicates.std() == pytest.approx(0.01, rel=0.05)
    assert independent.replicates.std() == pytest.approx(0.005, rel=0.05)
    assert reordered.replicates == pytest.approx(independent.replicates)
    assert (parallel.effective_units, independent.effective_units) == (100, 4 * 99 + 1)


def test_a_small_corpus_with_most_of_the_variance_sets_the_effective_units():
    [team] = boards.combine([Column("a", 1, [run(0.5, 0.1, 20)]), Column("b", 1, [run(0.5, 0.001, 5000)])])
    assert team.effective_units == pytest.approx(20, abs=0.1)


@pytest.mark.parametrize(
    ("differing", "parallel", "is_separated"),
    [(2, False, False), (3, False, True), (5, True, False), (6, True, True)],
)
def test_teams_that_differ_in_few_units_of_all_the_corpora_are_not_separated(
    differing, parallel, is_separated
):
    runs = [run(0.9), run(0.1, wrong=range(differing))]
    teams = boards.combine([Column("a", 1, runs), Column("b", 1, runs)], parallel=parallel)
    assert ranks.Ranking(teams).beats.any() == is_separated


@pytest.mark.parametrize("scenario", [0, 1])
def test_the_simulation_in_small(scenario):
    scenario = board_simulation.SCENARIOS[scenario]
    shares = board_simulation.simulate(scenario, 4, 300)
    assert 0.93 <= shares.covered <= 0.97
    assert shares.falsely_separated <= 0.06
    assert not 0.93 <= board_simulation.simulate(scenario, 4, 100, mistaken=True).covered <= 0.97


def test_mean_ranks_of_equal_systems_are_seldom_separated():
    shares = board_simulation.simulate(board_simulation.SCENARIOS[0], 15, 300, by_rank=True)
    assert shares.covered >= 0.93
    assert shares.falsely_separated <= 0.06
