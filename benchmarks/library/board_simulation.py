"""How often a board's intervals and ranks are right, on simulated corpora of labelled items.

Each truth is sorted by class, and one class is far harder than the other. An item has an effect on the log-odds of
an error that all systems share, and one for each system. In parallel corpora, its translations have the same ones.
"""

from dataclasses import dataclass

import numpy as np

from benchmarks.tools.timing import Setup
from scoring.arrays import Floats
from scoring.stats import boards, ranks
from scoring.stats.bootstrap import Bootstrap, interval

LEVELS = np.array([-2.5, 1.0])  # The log-odds of an error in the two classes, which are equally common.
ITEM_SD = 1.5
TRIALS = {2: 4000, 10: 2000, 40: 600}  # By the number of systems.


@dataclass(frozen=True)
class Scenario:
    name: str
    sizes: tuple[int, ...]
    is_parallel: bool = False


SCENARIOS = [
    Scenario("3 parallel, of 400 items", (400,) * 3, is_parallel=True),
    Scenario("3 independent, of 400 items", (400,) * 3),
    Scenario("3 independent, of 30, 200 and 1,000 items", (30, 200, 1000)),
    Scenario("12 independent, of 200 items", (200,) * 12),
]


@dataclass(frozen=True)
class Shares:
    covered: float  # Intervals that hold their system's true mean, or its expected mean rank.
    falsely_separated: float  # Boards of equal systems with any separation.


def simulate(
    scenario: Scenario, systems: int, trials: int, *, by_rank: bool = False, mistaken: bool = False
) -> Shares:
    """A `mistaken` board takes parallel corpora for independent ones, or the other way round."""
    random = np.random.default_rng([2006, *scenario.sizes, scenario.is_parallel, systems])
    bootstraps = {size: Bootstrap(size) for size in scenario.sizes}
    truth = -(systems + 1) / 2 if by_rank else _true_accuracy()
    outcomes = []
    for _ in range(trials):
        columns = [
            boards.Column(f"label/{number}", 1, _evidence(bootstraps[right.shape[1]], right))
            for number, right in enumerate(_draw(random, scenario, systems))
        ]
        combined = boards.combine(columns, by_rank=by_rank, parallel=scenario.is_parallel != mistaken)
        teams = list(filter(None, combined))
        low, high = np.array([interval(team.replicates, team.effective_units) for team in teams]).T
        outcomes.append([np.mean((low <= truth) & (truth <= high)), ranks.Ranking(teams).beats.any()])
    return Shares(*np.mean(outcomes, axis=0).tolist())


def simulation(setup: Setup) -> None:
    print("\n### Simulation of boards\n")
    print(
        "| Corpora | Systems | Covered | False separation | Covered, with `parallel` wrong "
        "| Mean rank: covered | Mean rank: false separation |"
    )
    print("|---|" + "---:|" * 6)
    for scenario in SCENARIOS:
        for systems, trials in TRIALS.items():
            mean = simulate(scenario, systems, trials)
            mean_rank = simulate(scenario, systems, trials, by_rank=True)
            mistaken = "–"
            if len(set(scenario.sizes)) == 1:
                mistaken = f"{simulate(scenario, systems, trials // 4, mistaken=True).covered:.1%}"
            print(
                f"| {scenario.name} | {systems} | {mean.covered:.1%} | {mean.falsely_separated:.1%} | {mistaken} "
                f"| {mean_rank.covered:.1%} | {mean_rank.falsely_separated:.1%} |",
                flush=True,
            )


def _draw(random: np.random.Generator, scenario: Scenario, systems: int) -> list[Floats]:
    """For each corpus, a row for each system, with 1 for an item that it has right."""
    if scenario.is_parallel:
        chances = [_chances_of_error(random, scenario.sizes[0], systems)] * len(scenario.sizes)
    else:
        chances = [_chances_of_error(random, size, systems) for size in scenario.sizes]
    return [(random.random(chance.shape) >= chance).astype(float) for chance in chances]


def _chances_of_error(random: np.random.Generator, items: int, systems: int) -> Floats:
    sorted_classes = np.sort(random.integers(2, size=items))
    effects = random.normal(size=items) + random.normal(size=(systems, items))
    odds = LEVELS[sorted_classes] + ITEM_SD * 0.5**0.5 * effects
    return np.asarray(1 / (1 + np.exp(-odds)))


def _evidence(bootstrap: Bootstrap, right: Floats) -> list[ranks.Evidence]:
    items = right.shape[1]
    [sums] = bootstrap.resampled_sums([right.T])
    return [
        ranks.Evidence(row.mean(), resampled / items, ranks.fingerprints(row[:, None]), items)
        for row, resampled in zip(right, sums.T, strict=True)
    ]


def _true_accuracy() -> float:
    points, weights = np.polynomial.hermite_e.hermegauss(60)
    odds = LEVELS[:, None] + points * ITEM_SD
    return float(np.average(1 / (1 + np.exp(odds)), axis=1, weights=weights).mean())
