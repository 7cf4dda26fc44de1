import pytest

from benchmarks.library import jackknife_simulation, metric_simulation, simulation


@pytest.mark.parametrize(
    ("scenario", "systems", "trials"), [(0, 2, 400), (1, 10, 300), (2, 10, 300), (2, 100, 100)]
)
def test_the_simulation_in_small(scenario, systems, trials):
    shares = simulation.simulate(simulation.SCENARIOS[scenario], systems, trials)
    assert 0.93 <= shares.covered <= 0.97
    assert shares.falsely_separated <= 0.06
    assert shares.ranks_held >= 0.94
    assert shares.separated > 0
    assert shares.covered_by_binomial < 0.9


@pytest.mark.parametrize(("scenario", "trials"), [(0, 80), (1, 80), (4, 200), (5, 60), (7, 400)])
def test_the_simulation_of_other_metrics_in_small(scenario, trials):
    shares = metric_simulation.simulate(metric_simulation.SCENARIOS[scenario], trials)
    assert 0.93 <= shares.covered <= 0.97
    assert shares.pairs_separated <= 0.06
    assert shares.tables_separated <= 0.06


@pytest.mark.parametrize(("scenario", "trials"), [(3, 200), (4, 200)])
def test_the_simulation_of_the_jackknife_in_small(scenario, trials):
    shares = jackknife_simulation.simulate(jackknife_simulation.SCENARIOS[scenario], trials)
    assert 0.93 <= shares.covered <= 0.97
    assert shares.pairs_separated <= 0.06
    assert shares.tables_separated <= 0.06
