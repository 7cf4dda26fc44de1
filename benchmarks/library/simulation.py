"""How often the intervals and the ranks are right, on simulated test sets whose true scores are known.

A word's log-odds of being wrong are its system's own level, plus normal effects of its sentence and its document.
Half of each effect's variance is shared by all systems, as hard text is, and half is the system's own.
"""

from dataclasses import astuple, dataclass

import numpy as np

from benchmarks.tools.timing import Setup
from scoring.arrays import Floats, Ints, Numbers
from scoring.stats import binomial, ranks, student
from scoring.stats.bootstrap import Bootstrap, interval
from scoring.tasks.parts.prf import f_score

LEVEL = -2.6  # About one word in eleven is wrong.
# Between neighbours among unequal systems, and at most between the best and the worst: 0.3 and 4 points of F.
STEP, SPREAD = 0.04, 0.5
SENTENCE_SD = 0.7
TRIALS = {2: 20_000, 10: 5000, 100: 2000}  # By the number of systems.


@dataclass(frozen=True)
class Scenario:
    name: str
    documents: int
    sentences_a_document: int  # On average.
    document_sd: float


SCENARIOS = [
    Scenario("1,000 sentences", 1000, 1, 0),
    Scenario("200 documents", 200, 8, 0.4),
    Scenario("40 documents", 40, 25, 0.4),
]


@dataclass(frozen=True)
class Shares:
    covered: float  # Intervals that hold their system's true score.
    covered_by_binomial: float
    falsely_separated: float  # Tables of equal systems with any separation.
    falsely_separated_by_binomial: float
    ranks_held: float  # Tables of unequal systems in which every range holds its true rank.
    separated: float  # Pairs of those systems.


def simulate(scenario: Scenario, systems: int, trials: int) -> Shares:
    random = np.random.default_rng([2006, scenario.documents, systems])
    bootstrap = Bootstrap(scenario.documents)
    equal = np.full(systems, LEVEL)
    unequal = LEVEL + np.linspace(-0.5, 0.5, systems) * min(SPREAD, STEP * (systems - 1))
    truth = _true_score(scenario, LEVEL)
    true_ranks = np.arange(1, systems + 1)
    outcomes = []
    for _ in range(trials):
        tallies = draw(random, scenario, equal)
        evidence = _evidence(bootstrap, tallies)
        bounds = np.array([interval(run.replicates, run.effective_units) for run in evidence])
        true, predicted, right = tallies.sum(axis=1).T
        shares = np.array([right / true, right / predicted])
        margins = binomial.half_width(shares, true)
        apart = np.any((shares - margins).max(axis=1) > (shares + margins).min(axis=1))
        best, worst = np.array(ranks.rank_ranges(_evidence(bootstrap, draw(random, scenario, unequal)))).T
        outcomes.append(
            [
                np.mean((bounds[:, 0] <= truth) & (truth <= bounds[:, 1])),
                np.mean(abs(shares[0] - truth) <= margins[0]),
                ranks.Ranking(evidence).beats.any(),
                apart,
                np.all((best <= true_ranks) & (true_ranks <= worst)),
                (best - 1).sum() / (systems * (systems - 1) / 2),
            ]
        )
    return Shares(*np.mean(outcomes, axis=0).tolist())


def simulation(setup: Setup) -> None:
    print("\n### Simulation\n")
    print(
        "| Test set | Systems | Covered | By R ± Cr | False separation | By overlap | Ranks held | Pairs separated |"
    )
    print("|---|" + "---:|" * 7)
    for scenario in SCENARIOS:
        for systems, trials in TRIALS.items():
            shares = " | ".join(f"{share:.1%}" for share in astuple(simulate(scenario, systems, trials)))
            print(f"| {scenario.name} | {systems} | {shares} |", flush=True)


def draw(random: np.random.Generator, scenario: Scenario, levels: Floats) -> Ints:
    """A new test set, and each system's tally on it by document: true, predicted and right words."""
    sizes = random.geometric(1 / scenario.sentences_a_document, scenario.documents)
    words = np.ceil(random.lognormal(3, 0.6, sizes.sum())).astype(np.intp)

    def effect(sd: float, size: int) -> Numbers:
        return np.asarray(
            sd * 0.5**0.5 * (random.normal(size=size) + random.normal(size=(len(levels), size)))
        )

    odds = levels[:, None] + effect(SENTENCE_SD, len(words))
    odds += np.repeat(effect(scenario.document_sd, len(sizes)), sizes, axis=1)
    wrong = random.binomial(words, 1 / (1 + np.exp(-odds)))
    starts = np.cumsum(sizes) - sizes
    true = np.add.reduceat(words, starts)
    wrong = np.add.reduceat(wrong, starts, axis=1)
    # A wrong word is as likely to be split as merged, so a system's true F is its true recall.
    predicted = true + 2 * random.binomial(wrong, 0.5) - wrong
    return np.asarray(np.stack(np.broadcast_arrays(true, predicted, true - wrong), axis=2))


def _evidence(bootstrap: Bootstrap, tallies: Ints) -> list[ranks.Evidence]:
    units = student.effective_units(tallies[0, :, 0])
    return [
        ranks.Evidence(float(f_score(*tally.sum(axis=0))), f_score(*sums.T), ranks.fingerprints(tally), units)
        for tally, sums in zip(tallies, bootstrap.resampled_sums(list(tallies)), strict=True)
    ]


def _true_score(scenario: Scenario, level: float) -> float:
    points, weights = np.polynomial.hermite_e.hermegauss(60)
    odds = level + points * np.hypot(SENTENCE_SD, scenario.document_sd)
    return float(np.average(1 / (1 + np.exp(odds)), weights=weights))
