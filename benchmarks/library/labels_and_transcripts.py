"""The tasks label, multilabel and transcript beside scikit-learn and jiwer, in CPU time with the truth prepared."""

import io
import random
from collections.abc import Callable
from functools import partial

import jiwer
import numpy as np
import pandas
from scipy import stats
from sklearn import metrics

from benchmarks.tools import targets
from benchmarks.tools.timing import Setup, processor_time, require_agreement, seconds, spell
from scoring import File, Scorer, make_task
from scoring.arrays import Ints
from scoring.comparison import compare
from scoring.stats import tallies
from scoring.stats.bootstrap import RESAMPLES

LARGE = 100_000
TIMED_RESAMPLES = 4  # SciPy's time for these is scaled up.
WIDE_ITEMS, WIDE_CLASSES = 20_000, 1000
SET_ORACLES = {
    "macro_f1": partial(metrics.f1_score, average="macro", zero_division=0),
    "micro_f1": partial(metrics.f1_score, average="micro"),
    "item_f1": partial(metrics.f1_score, average="samples", zero_division=1),
    "exact_match": metrics.accuracy_score,
}


def many_classes(setup: Setup) -> None:
    targets.heading(f"A comparison of two runs of {WIDE_ITEMS:,} items in {WIDE_CLASSES:,} classes")
    rng = np.random.default_rng(0)
    true, *guesses = rng.integers(WIDE_CLASSES, size=(3, WIDE_ITEMS))
    runs = [np.where(rng.random(WIDE_ITEMS) < 0.8, true, guess) for guess in guesses]
    truth, *files = (_table(pandas.DataFrame({"label": labels})) for labels in (true, *runs))
    offered = Scorer(make_task("label", options={"positive": 1}), truth).metrics
    for metric in offered[:-WIDE_CLASSES]:
        scorer = Scorer(make_task("label", options={"positive": 1, "rank_by": metric.key}), truth)
        taken = seconds(partial(compare, scorer, scorer.score(files), [(0, 1)]), 3, processor_time)
        targets.report(metric.key, spell(taken), "1 s", taken, most=1)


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
    true = [rng.choices(words, k=rng.randint(3, 30)) for _ in range(LARGE // 2)]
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

    def of_rows(rows: Ints) -> float:
        return float(SET_ORACLES["macro_f1"](true[rows], given[rows]))

    _time(name, Scorer(make_task("multilabel"), truth), run, "pandas and scikit-learn", their_scores, of_rows)


def _time_texts(name: str, truth: File, run: File) -> None:
    def read(file: File) -> list[str]:
        return [" ".join(line.split()) for line in file.data.decode().removesuffix("\n").split("\n")]

    true, given = read(truth), read(run)

    def their_scores() -> dict[str, float]:
        lines = read(run)
        return {"wer": jiwer.wer(true, lines), "cer": jiwer.cer(true, lines)}

    def of_rows(rows: Ints) -> float:
        return float(jiwer.wer([true[row] for row in rows], [given[row] for row in rows]))

    _time(name, Scorer(make_task("transcript"), truth), run, "jiwer", their_scores, of_rows)


def _time(
    name: str,
    scorer: Scorer,
    run: File,
    peer: str,
    their_scores: Callable[[], dict[str, float]],
    of_rows: Callable[[Ints], float],
) -> None:
    def our_scores() -> None:
        scorer.task.compute(scorer._answers, tallies.totals(scorer.tally(run, []))[:, None])

    def their_resamples() -> None:
        rows = (np.arange(scorer.rows),)
        stats.bootstrap(rows, of_rows, n_resamples=TIMED_RESAMPLES, vectorized=False, method="percentile")

    [result] = scorer.score([run])
    for metric, value in their_scores().items():
        require_agreement(f"{name}, {metric}", result.metrics[metric], value, 1e-9)

    ours, theirs = (seconds(work, 3, processor_time) for work in (our_scores, their_scores))
    targets.report(f"{name}, all scores", spell(ours), f"{peer}, {spell(theirs)}", theirs / ours, least=2)
    ours = seconds(lambda: scorer.score([run]), 3, processor_time)
    theirs = seconds(their_resamples, 1, processor_time) * RESAMPLES / TIMED_RESAMPLES
    reference = f"`scipy.stats.bootstrap`, {spell(theirs)}"
    targets.report(
        f"{name}, {scorer.ranking.key} with its interval", spell(ours), reference, theirs / ours, least=20
    )
