"""The tasks label, multilabel and transcript beside scikit-learn and jiwer, in CPU time with the truth prepared."""

import io
import random
from collections.abc import Sequence
from functools import partial

import jiwer
import numpy as np
import pandas
from sklearn import metrics

from benchmarks.tools import oracles, targets
from benchmarks.tools.timing import Setup
from scoring import File, Scorer, make_task

LARGE = 100_000
UTTERANCES = 20_000
SET_ORACLES = {
    "macro_f1": partial(metrics.f1_score, average="macro", zero_division=0),
    "micro_f1": partial(metrics.f1_score, average="micro"),
    "item_f1": partial(metrics.f1_score, average="samples", zero_division=1),
    "exact_match": metrics.accuracy_score,
}


def label_sets(setup: Setup) -> None:
    targets.heading("Several labels")
    folder = setup.data / "recent/emotion"
    _time_sets("SemEval-2025 emotions", File.read(folder / "truth.csv"), File.read(folder / "runs/svm.csv"))
    rng = np.random.default_rng(0)
    true = rng.random((LARGE, 12)) < 0.2
    given = true ^ (rng.random(true.shape) < 0.1)
    files = (_table(pandas.DataFrame(flags.astype(int)).add_prefix("topic_")) for flags in (true, given))
    _time_sets(f"{LARGE:,} items of 12 labels", *files)


def transcripts(setup: Setup) -> None:
    targets.heading("Transcripts")
    folder = setup.data / "recent/poleval"
    truth = File.read(folder / "truth.txt")
    _time_texts("PolEval, 200 pages", truth, File.read(folder / "runs/dehyphenate.txt"))
    rng = random.Random(0)
    words = truth.data.decode().split()
    true = [rng.choices(words, k=rng.randint(3, 30)) for _ in range(UTTERANCES)]
    given = [[word if rng.random() < 0.9 else rng.choice(words) for word in line] for line in true]
    files = (File("text", "\n".join(map(" ".join, lines)).encode()) for lines in (true, given))
    _time_texts(f"{len(true):,} utterances", *files)


def _table(frame: pandas.DataFrame) -> File:
    return File("table.csv", frame.rename(index="item-{}".format).to_csv(index_label="id").encode())


def _time_sets(name: str, truth: File, run: File) -> None:
    def read(file: File) -> pandas.DataFrame:
        return pandas.read_csv(io.BytesIO(file.data), index_col=0).select_dtypes("number")

    frame = read(truth)
    true, given = frame.to_numpy(), read(run).reindex(frame.index).to_numpy()

    def their_scores() -> dict[str, float]:
        flags = read(run).reindex(frame.index).to_numpy()
        return {key: oracle(true, flags) for key, oracle in SET_ORACLES.items()}

    def of_rows(rows: Sequence[int]) -> float:
        return float(SET_ORACLES["macro_f1"](true[rows], given[rows]))

    scorer = Scorer(make_task("multilabel"), truth)
    oracles.report_scores(name, scorer, run, "pandas and scikit-learn", their_scores)
    oracles.report_interval(name, scorer, run, of_rows)


def _time_texts(name: str, truth: File, run: File) -> None:
    def read(file: File) -> list[str]:
        return [" ".join(line.split()) for line in file.data.decode().removesuffix("\n").split("\n")]

    true, given = read(truth), read(run)

    def their_scores() -> dict[str, float]:
        lines = read(run)
        return {"wer": jiwer.wer(true, lines), "cer": jiwer.cer(true, lines)}

    def of_rows(rows: Sequence[int]) -> float:
        return float(jiwer.wer([true[row] for row in rows], [given[row] for row in rows]))

    scorer = Scorer(make_task("transcript"), truth)
    oracles.report_scores(name, scorer, run, "jiwer", their_scores)
    oracles.report_interval(name, scorer, run, of_rows)
