"""An organizer's own scorer, in the sandbox. The times are wall times, since an interval uses two cores."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from benchmarks.tools import targets
from benchmarks.tools.timing import Setup, require_agreement, spell, timed
from scoring import File, Scorer, make_task
from scoring.programs import code
from scoring.programs.evaluation import CustomScorer

ROUNDS = 7
PROGRAM = """
import json, sys
import pandas
from sklearn.metrics import accuracy_score, f1_score

truth = pandas.read_csv(sys.argv[1] + "/ref/truth.tsv", sep="\\t")
run = pandas.read_csv(sys.argv[1] + "/res/answer.tsv", sep="\\t")
both = truth.merge(run, on="ID", suffixes=("", "_run"))
scores = {
    "weighted_f1": f1_score(both.label, both.label_run, average="weighted"),
    "accuracy": accuracy_score(both.label, both.label_run),
}
with open(sys.argv[2] + "/scores.json", "w") as output:
    json.dump(scores, output)
"""


def custom_scorers(setup: Setup) -> None:
    targets.heading("An organizer's own scorer")
    _function(setup)
    _program(setup)


def _function(setup: Setup) -> None:
    folder = setup.data / "sigmorphon"
    truth, test_input, run = (
        File.read(folder / "ces" / name) for name in ("truth.tsv", "input.tsv", "runs/CLUZH.tsv")
    )
    task = make_task("custom", options={"answer": 2})
    given = CustomScorer(File.read(folder / "morphemes.py"))
    tried = Scorer(task, truth, input=test_input, scorer=given)
    expected = json.loads((folder / "expected.json").read_text())["custom/ces"]["ces/runs/CLUZH.tsv"]
    require_agreement("morphemes.py", tried.score([run])[0].metrics["f1"], expected["f1"], 1e-6)

    def prepared() -> Scorer:
        return Scorer(task, truth, input=test_input, scorer=replace(given, metrics=tried.metrics))

    at_once, whole = _in_turns(
        lambda: prepared().without_intervals().score([run]), lambda: prepared().score([run])
    )
    targets.report(
        "`morphemes.py` on 4,000 Czech words, from bytes to a score", spell(at_once), "1 s", at_once
    )
    targets.report("The same, with its interval", spell(whole), "1 s", whole, most=1)


def write_program(setup: Setup, folder: Path) -> tuple[File, File]:
    """With its input, as Codabench lays them out. Returns the truth and the run."""
    truth = File.read(setup.data / "recent/afrisenti/pcm_test.tsv", "truth.tsv")
    rows = [line.split("\t") for line in truth.data.decode().splitlines()]
    answers = [(cells[0], "positive" if row % 4 == 1 else cells[-1]) for row, cells in enumerate(rows)]
    run = File("answer.tsv", "".join(f"{id}\t{label}\n" for id, label in answers).encode())
    files = {
        "program/metadata": b"command: python $program/score.py $input $output\n",
        "program/score.py": PROGRAM.encode(),
        "input/ref/truth.tsv": truth.data,
        "input/res/answer.tsv": run.data,
    }
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return truth, run


def _program(setup: Setup) -> None:
    truth, run = write_program(setup, setup.scratch)
    given = CustomScorer(code.read(setup.scratch / "program"), example=run)
    scorer = Scorer(make_task("custom"), truth, scorer=given)

    by_hand, at_once, whole = _in_turns(
        lambda: subprocess.run(
            [sys.executable, "program/score.py", "input", "."], cwd=setup.scratch, check=True
        ),
        lambda: scorer.without_intervals().score([run]),
        lambda: scorer.score([run]),
    )
    [result] = scorer.score([run])
    theirs = json.loads((setup.scratch / "scores.json").read_text())["weighted_f1"]
    require_agreement(
        "The scoring program", result.metrics["weighted_f1"] if result.intervals else None, theirs, 1e-9
    )
    reference = f"once by hand, {spell(by_hand)}"
    work = f"A program with pandas and scikit-learn on {scorer.units:,} tweets, its score"
    targets.report(work, spell(at_once), reference, at_once / by_hand, most=1.5)
    both = at_once + whole
    targets.report("Its score, and then its interval", spell(both), reference, both / by_hand, most=10)


def _in_turns(*works: Callable[[], object]) -> list[float]:
    """The median time of each. Taking turns lets a busy machine disturb all alike."""
    rounds = [[timed(work, time.perf_counter)[0] for work in works] for _ in range(ROUNDS)]
    return list(map(statistics.median, zip(*rounds, strict=True)))
