"""How often intervals and tests are right for metrics of ranks, for WER, and for macro F1 with rare classes.

Each trial draws a test set and ten equal systems, which share half of the variance of their errors. The true score
is that of a very large draw.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.random import Generator

from benchmarks.tools.timing import Setup
from scoring.arrays import Floats, Numbers
from scoring.stats import ranks, rare_classes, student, tallies
from scoring.stats.bootstrap import Bootstrap, interval
from scoring.stats.tallies import Tally
from scoring.tasks.numeric import tallying
from scoring.tasks.parts.prf import f_score

SYSTEMS = 10
TRIALS = 600
POPULATION = 400_000


@dataclass(frozen=True)
class Scenario(ABC):
    name: str
    items: int

    @abstractmethod
    def draw(self, random: Generator, items: int, systems: int) -> list[Tally]:
        """A new test set, and each system's tally on it."""

    @abstractmethod
    def measure(self, sums: Floats) -> Floats: ...

    def replicates(self, sums: Floats) -> Floats:
        return self.measure(sums[:, 1:])

    def true_score(self, population: Floats, test_set: Floats) -> float:
        return float(self.measure(population[:, None])[0])

    def fingerprints(self, tally: Tally) -> ranks.Fingerprints:
        return ranks.fingerprints(tally)

    def weights(self, tally: Tally) -> Numbers:
        return np.ones(len(tally))


@dataclass(frozen=True)
class Scores(Scenario):
    """The truth is 1 for a share of the items, or else a skewed grade from 0 to 5 in steps of a fifth."""

    key: str
    noise: float
    positives: float = 0

    def draw(self, random: Generator, items: int, systems: int) -> list[Tally]:
        if self.positives:
            true = signal = (random.random(items) < self.positives).astype(np.float64)
        else:
            signal = random.normal(size=items)
            true = np.minimum(np.rint(5 * np.exp(0.8 * signal)), 25) / 5
        numbers = tallying.TrueNumbers(true, is_binary=bool(self.positives))
        return [
            numbers.tally(signal + self.noise * errors)
            for errors in correlated_errors(random, items, systems)
        ]

    def measure(self, sums: Floats) -> Floats:
        return tallying.measure(self.key, sums)

    def fingerprints(self, tally: Tally) -> ranks.Fingerprints:
        return tallying.fingerprints(self.key, np.asarray(tally))


@dataclass(frozen=True)
class Transcripts(Scenario):
    """Edits over words. One output in a hundred runs away, and inserts about as many words as its reference has."""

    def draw(self, random: Generator, items: int, systems: int) -> list[Tally]:
        words = np.ceil(random.lognormal(2.7, 0.7, items)).astype(np.intp)
        rates = np.exp(-2.5 + 0.8 * correlated_errors(random, items, systems)) + (
            random.random((systems, items)) < 0.01
        )
        return [np.column_stack((words, edits)) for edits in random.poisson(rates * words)]

    def measure(self, sums: Floats) -> Floats:
        return np.asarray(sums[1] / sums[0])

    def weights(self, tally: Tally) -> Numbers:
        return np.asarray(tally)[:, 0]


@dataclass(frozen=True)
class Labels(Scenario):
    """Classes follow Zipf's law. Recall falls with the rank, and wrong labels are mostly the common ones."""

    classes: int
    exponent: float
    recalls: tuple[float, float]  # Of the commonest class and of the rarest.

    def draw(self, random: Generator, items: int, systems: int) -> list[Tally]:
        sizes = np.arange(1.0, self.classes + 1) ** -self.exponent
        true = random.choice(self.classes, items, p=sizes / sizes.sum())
        bars = np.array([NormalDist().inv_cdf(recall) for recall in np.linspace(*self.recalls, self.classes)])
        guesses = random.choice(self.classes, (systems, items), p=sizes**0.8 / (sizes**0.8).sum())
        runs = np.where(correlated_errors(random, items, systems) < bars[true], true, guesses)
        rows = np.tile(np.arange(items), 3)

        def tally(run: Numbers) -> Tally:
            columns = np.concatenate((true, self.classes + run, 2 * self.classes + run))
            counts = np.concatenate((np.ones(2 * items, dtype=np.intp), run == true))
            return tallies.counted((items, 3 * self.classes), rows, columns, counts)

        return list(map(tally, runs))

    def measure(self, sums: Floats) -> Floats:
        true, predicted, right = np.split(sums, 3)
        return np.asarray(f_score(true, predicted, right).sum(axis=0) / (true > 0).sum(axis=0))

    def replicates(self, sums: Floats) -> Floats:
        true, predicted, right = np.split(sums, 3)
        return rare_classes.macro_f(true, predicted, right)

    def true_score(self, population: Floats, test_set: Floats) -> float:
        """A macro average is over the classes that the test set has."""
        return super().true_score(population * np.tile(test_set[: self.classes] > 0, 3), test_set)


SCENARIOS = [
    Scores("Spearman, 500 graded items", 500, "spearman", noise=0.65),
    Scores("AUC, 500 items, 10% positive", 500, "auc", noise=0.43, positives=0.1),
    Scores("AUC, 2,000 items, 10% positive", 2000, "auc", noise=0.43, positives=0.1),
    Scores("Average precision, 1,000 items, 10% positive", 1000, "average_precision", 0.43, positives=0.1),
    Transcripts("WER, 1,000 segments", 1000),
    Labels("Macro F1, 500 items, 20 classes", 500, 20, exponent=1.4, recalls=(0.9, 0.4)),
    Labels("Macro F1, 2,000 items, 20 classes", 2000, 20, exponent=2, recalls=(0.9, 0.2)),
    Labels("Macro F1, 500 items, 3 classes, one rare", 500, 3, exponent=4.4, recalls=(0.9, 0.5)),
]


@dataclass(frozen=True)
class Shares:
    true_score: float
    covered: float
    pairs_separated: float  # Each as a table of its own.
    tables_separated: float  # Tables of all the systems with any separation.


def simulate(scenario: Scenario, trials: int) -> Shares:
    random = np.random.default_rng([2006, scenario.items])
    population = tallies.totals(scenario.draw(random, POPULATION, 1)[0])
    bootstrap = Bootstrap(scenario.items)
    outcomes = []
    for _ in range(trials):
        runs = scenario.draw(random, scenario.items, SYSTEMS)
        units = student.effective_units(scenario.weights(runs[0]))
        truth = scenario.true_score(population, tallies.totals(runs[0]))
        evidence = [
            ranks.Evidence(scenario.measure(sums[:, :1])[0], scenario.replicates(sums), prints, units)
            for sums, prints in zip(bootstrap.sums(runs), map(scenario.fingerprints, runs), strict=True)
        ]
        lows, highs = np.array([interval(run.replicates, units) for run in evidence]).T
        pairs = [ranks.Ranking(evidence[first : first + 2]).beats.any() for first in range(0, SYSTEMS, 2)]
        covered = np.mean((lows <= truth) & (truth <= highs))
        outcomes.append(np.array([truth, covered, np.mean(pairs), ranks.Ranking(evidence).beats.any()]))
    return Shares(*np.mean(outcomes, axis=0).tolist())


def metric_simulation(setup: Setup) -> None:
    print("\n### Simulation of other metrics\n")
    print(f"| Test set | True score | Covered | False separation, 2 systems | {SYSTEMS} systems |")
    print("|---|" + "---:|" * 4)
    for scenario in SCENARIOS:
        shares = simulate(scenario, TRIALS)
        rates = f"{shares.covered:.1%} | {shares.pairs_separated:.1%} | {shares.tables_separated:.1%}"
        print(f"| {scenario.name} | {shares.true_score:.2f} | {rates} |", flush=True)


def correlated_errors(random: Generator, items: int, systems: int) -> Floats:
    """Standard normal, by system and item."""
    return np.asarray((random.normal(size=items) + random.normal(size=(systems, items))) * 0.5**0.5)
