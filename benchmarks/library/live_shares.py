"""The live share: how often a move from it to the rest is called real when nothing moved, and what two parts cost."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from benchmarks.library import metric_simulation, simulation
from benchmarks.library.metric_simulation import Scenario
from benchmarks.tools.corpora import TASKS, corpus
from benchmarks.tools.timing import Setup, seconds, spell
from scoring import File, Share
from scoring.arrays import Floats, Numbers
from scoring.stats import moves, ranks, shares, student
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.tallies import Tally
from scoring.tasks.parts.prf import f_score

FRACTION = 0.3
SYSTEMS = 10
TRIALS = 600


@dataclass(frozen=True)
class Words(Scenario):
    """The items are documents, which may have one sentence each."""

    sentences_a_document: int
    document_sd: float

    def draw(self, random: Generator, items: int, systems: int) -> list[Tally]:
        scenario = simulation.Scenario(self.name, items, self.sentences_a_document, self.document_sd)
        return list(simulation.draw(random, scenario, np.full(systems, simulation.LEVEL)))

    def measure(self, sums: Floats) -> Floats:
        return f_score(*sums)

    def weights(self, tally: Tally) -> Numbers:
        return np.asarray(tally)[:, 0]


SCENARIOS = [
    Words("F, 1,000 sentences", 1000, 1, 0),
    Words("F, 67 sentences", 67, 1, 0),
    Words("F, 200 documents", 200, 8, 0.4),
    Words("F, 30 documents", 30, 25, 0.4),
    *metric_simulation.SCENARIOS,
]


@dataclass(frozen=True)
class FalseAlarms:
    of_runs: float  # Runs whose own change is called real.
    of_tables: float  # Tables in which any change against the field is.


def simulate(scenario: Scenario, systems: int, trials: int) -> FalseAlarms:
    random = np.random.default_rng([2006, scenario.items, systems])
    live_items = round(FRACTION * scenario.items)
    bootstraps = Bootstrap(live_items), Bootstrap(scenario.items - live_items)
    outcomes: list[tuple[float, float]] = []
    for _ in range(trials):
        live, final = (_evidence(random, scenario, bootstrap, systems) for bootstrap in bootstraps)
        table = moves.moves(list(zip(live, final, strict=True)))
        alone = [move.change.verdict != moves.Verdict.NOISE for move in table]
        relative = filter(None, (move.against_field for move in table))
        has_alarm = any(change.verdict != moves.Verdict.NOISE for change in relative)
        outcomes.append((sum(alone) / systems, has_alarm))
    return FalseAlarms(*np.mean(outcomes, axis=0).tolist())


def move_simulation(setup: Setup) -> None:
    print("\n### Simulation of moves from live to final\n")
    print(f"| Test set | Runs that moved | Tables of {SYSTEMS} with a move against the field |")
    print("|---|---:|---:|")
    for scenario in SCENARIOS:
        alarms = simulate(scenario, SYSTEMS, TRIALS)
        print(f"| {scenario.name} | {alarms.of_runs:.1%} | {alarms.of_tables:.1%} |", flush=True)


def parts(setup: Setup) -> None:
    print("\n### One run on the live share and the rest\n")
    print("| Task | The whole | Both parts | Ratio | Making the parts, once |")
    print("|---|" + "---:|" * 4)
    for task in TASKS:
        files = corpus(setup, task)
        scorer, run = files.scorer(), File.read(files.runs[0])
        live = Share(FRACTION, shares.new_seed(FRACTION, [scorer.named_rows()]), is_live=True)
        sides = [live, live.rest]
        making = sum(seconds(partial(scorer.part, share), 1, setup.clock) for share in sides)
        whole = seconds(partial(scorer.score, [run]), 9, setup.clock)
        both = seconds(partial(scorer.score_parts, run, sides), 9, setup.clock)
        print(
            f"| `{task}` | {spell(whole)} | {spell(both)} | {both / whole:.2f} | {spell(making)} |",
            flush=True,
        )


def _evidence(
    random: Generator, scenario: Scenario, bootstrap: Bootstrap, systems: int
) -> list[ranks.Evidence]:
    runs = scenario.draw(random, bootstrap.units, systems)
    units = student.effective_units(scenario.weights(runs[0]))
    return [
        ranks.Evidence(scenario.measure(sums[:, :1])[0], scenario.replicates(sums), prints, units)
        for sums, prints in zip(bootstrap.sums(runs), map(scenario.fingerprints, runs), strict=True)
    ]
