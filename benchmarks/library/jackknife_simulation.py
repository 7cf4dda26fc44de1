"""How often the jackknife's intervals and tests are right, for metrics that it knows only by running them.

Each trial draws a test set and equal systems, which share half of the variance of their errors. The true score is
that of a very large draw.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from benchmarks.library.metric_simulation import POPULATION, SYSTEMS, Shares, correlated_errors
from benchmarks.tools.timing import Setup
from scoring.arrays import Floats, Numbers
from scoring.stats import ranks
from scoring.stats.bootstrap import Bootstrap, interval
from scoring.stats.jackknife import Jackknife

TRIALS = 1000
CLASSES = 5

Drawn = tuple[Numbers, Numbers]  # The truth by item, and the runs by system and item.


@dataclass(frozen=True)
class Scenario:
    name: str
    items: int
    draw: Callable[[Generator, int, int], Drawn]
    metric: Callable[[Numbers, Numbers], Floats]  # Of each run.
    systems: int = SYSTEMS


def grades(random: Generator, items: int, systems: int) -> Drawn:
    true = random.normal(size=items)
    return true, true + 0.65 * correlated_errors(random, items, systems)


def positives(random: Generator, items: int, systems: int) -> Drawn:
    true = (random.random(items) < 0.2).astype(np.float64)
    return true, true + 0.6 * correlated_errors(random, items, systems)


def classes(random: Generator, items: int, systems: int) -> Drawn:
    sizes = 1 / np.arange(1, CLASSES + 1)
    true = random.choice(CLASSES, items, p=sizes / sizes.sum())
    guesses = random.choice(CLASSES, (systems, items), p=sizes / sizes.sum())
    return true, np.where(correlated_errors(random, items, systems) < 0.5, true, guesses)


def edits(random: Generator, items: int, systems: int) -> Drawn:
    words = np.ceil(random.lognormal(2.7, 0.7, items))
    return words, random.poisson(words * np.exp(-2.5 + 0.8 * correlated_errors(random, items, systems)))


def spearman(true: Numbers, runs: Numbers) -> Floats:
    items = float(len(true))
    return np.asarray(1 - 6 * np.square(_ranks(runs) - _ranks(true)).sum(axis=1) / (items**3 - items))


def auc(true: Numbers, runs: Numbers) -> Floats:
    ones = true.sum()
    return np.asarray((_ranks(runs) @ true - ones * (ones - 1) / 2) / (ones * (len(true) - ones)))


def macro_f1(true: Numbers, runs: Numbers) -> Floats:
    scores = []
    for label in range(CLASSES):
        is_true, is_given = true == label, runs == label
        scores.append(2 * (is_true & is_given).sum(axis=1) / (is_true.sum() + is_given.sum(axis=1)))
    return np.asarray(np.mean(scores, axis=0))


def rmse(true: Numbers, runs: Numbers) -> Floats:
    return np.asarray(np.sqrt(np.square(runs - true).mean(axis=1)))


def error_rate(words: Numbers, errors: Numbers) -> Floats:
    return np.asarray(errors.sum(axis=1) / words.sum())


SCENARIOS = [
    Scenario("Spearman, 1,000 items", 1000, grades, spearman),
    Scenario("AUC, 1,000 items, 20% positive", 1000, positives, auc),
    Scenario("Macro F1, 1,000 items, 5 classes", 1000, classes, macro_f1),
    Scenario("WER, 1,000 segments", 1000, edits, error_rate),
    Scenario("RMSE, 100 items", 100, grades, rmse),
    Scenario("RMSE, 30 items in 30 groups", 30, grades, rmse),
    Scenario("Macro F1, 1,000 items, 100 systems", 1000, classes, macro_f1, systems=100),
]


def simulate(scenario: Scenario, trials: int) -> Shares:
    random = np.random.default_rng([2006, scenario.items])
    truth = float(np.mean([scenario.metric(*scenario.draw(random, POPULATION, 1)) for _ in range(5)]))
    jackknife = Jackknife(Bootstrap(scenario.items))
    units = jackknife.effective_units(np.ones(scenario.items))
    kept = [np.flatnonzero(jackknife.group_of_row != group) for group in range(jackknife.groups)]
    outcomes = []
    for _ in range(trials):
        true, runs = scenario.draw(random, scenario.items, scenario.systems)
        scores = scenario.metric(true, runs)
        without_groups = np.array([scenario.metric(true[rows], runs[:, rows]) for rows in kept]).T
        tallies = [
            jackknife.contributions(*pair)[:, None] for pair in zip(scores, without_groups, strict=True)
        ]
        evidence = [
            ranks.Evidence(score, sums[0, 1:], ranks.fingerprints(run[:, None]), units)
            for score, sums, run in zip(scores, jackknife.sums(tallies), runs, strict=True)
        ]
        lows, highs = np.array([interval(run.replicates, units) for run in evidence]).T
        pairs = [ranks.Ranking(evidence[first : first + 2]).beats.any() for first in range(0, SYSTEMS, 2)]
        covered = np.mean((lows <= truth) & (truth <= highs))
        outcomes.append(np.array([truth, covered, np.mean(pairs), ranks.Ranking(evidence).beats.any()]))
    return Shares(*np.mean(outcomes, axis=0).tolist())


def simulation(setup: Setup) -> None:
    print("\n### Simulation of the jackknife\n")
    print("| Test set | True score | Covered | False separation, 2 systems | All systems | Met |")
    print("|---|" + "---:|" * 4 + "---|")
    for scenario in SCENARIOS:
        shares = simulate(scenario, TRIALS)
        is_met = (
            0.93 <= shares.covered <= 0.97 and max(shares.pairs_separated, shares.tables_separated) <= 0.06
        )
        rates = f"{shares.covered:.1%} | {shares.pairs_separated:.1%} | {shares.tables_separated:.1%}"
        print(
            f"| {scenario.name} | {shares.true_score:.2f} | {rates} | {'yes' if is_met else '**no**'} |",
            flush=True,
        )


def _ranks(values: Numbers) -> Floats:
    """From 0, of numbers that are all different."""
    places = np.empty(values.shape)
    np.put_along_axis(places, np.argsort(values), np.arange(values.shape[-1]), axis=-1)
    return places
