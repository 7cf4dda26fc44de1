"""The task number beside pandas, SciPy and scikit-learn, in CPU time and with the truth prepared."""

import io
from collections.abc import Callable
from timeit import timeit

import numpy as np
import pandas
from scipy import stats
from sklearn import metrics

from benchmarks.tools import targets
from benchmarks.tools.timing import Setup, processor_time, require_agreement, seconds, spell
from scoring import File, Scorer, make_task
from scoring.arrays import Floats
from scoring.stats import tallies
from scoring.stats.bootstrap import RESAMPLES

LARGE = 100_000
TIMED_RESAMPLES = 40  # SciPy's time for these is scaled up.
ORACLES = {
    "spearman": lambda true, given: stats.spearmanr(true, given).statistic,
    "pearson": lambda true, given: stats.pearsonr(true, given).statistic,
    "kendall": lambda true, given: stats.kendalltau(true, given).statistic,
    "rmse": metrics.root_mean_squared_error,
    "mae": metrics.mean_absolute_error,
    "auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
}


def numbers(setup: Setup) -> None:
    targets.heading("Numbers")
    folder = setup.data / "recent/semrel"
    _time("SemRel", File.read(folder / "truth.csv"), File.read(folder / "runs/dice.csv"), "spearman")
    hidden, noise = np.random.default_rng(0).normal(size=(2, LARGE))
    run = _file((hidden + noise).round(6))
    _time(f"{LARGE:,} grades", _file(hidden.round(2)), run, "spearman")
    header, *rows = run.data.splitlines(keepends=True)
    reordered = File(run.name, header + b"".join(rows[row] for row in np.argsort(noise)))
    _time(f"{LARGE:,} grades in another order", _file(hidden.round(2)), reordered, "spearman")
    _time(f"{LARGE:,} of 0 and 1", _file(1.0 * (hidden > 1.3)), run, "auc")


def _file(values: Floats) -> File:
    rows = "".join(f"item-{row},{value}\n" for row, value in enumerate(values.tolist()))
    return File("numbers.csv", f"id,score\n{rows}".encode())


def _time(name: str, truth: File, run: File, key: str) -> None:
    scorer = Scorer(make_task("number", options={"rank_by": key}), truth)
    true_column = _last_column(truth)
    true = true_column.to_numpy()

    def given() -> Floats:
        return np.asarray(_last_column(run).reindex(true_column.index))

    def their_scores() -> dict[str, float]:
        values = given()
        return {metric.key: ORACLES[metric.key](true, values) for metric in scorer.metrics}

    def our_scores() -> None:
        scorer.task.compute(scorer._answers, tallies.totals(scorer.tally(run, []))[:, None])

    def their_resamples() -> None:
        options = {"paired": True, "vectorized": False, "method": "percentile"}
        stats.bootstrap((true, values), ORACLES[key], n_resamples=TIMED_RESAMPLES, **options)

    values = given()
    [result] = scorer.score([run])
    for metric, value in their_scores().items():
        require_agreement(f"{name}, {metric}", result.metrics[metric], value, 1e-9)

    ours, theirs = _in_turns(our_scores, their_scores, calls=max(2, LARGE // len(true) // 2))
    peer = f"pandas, SciPy and scikit-learn, {spell(theirs)}"
    targets.report(f"{name}, all scores", spell(ours), peer, theirs / ours, least=2)
    ours = seconds(lambda: scorer.score([run]), 3, processor_time)
    theirs = seconds(their_resamples, 1, processor_time) * RESAMPLES / TIMED_RESAMPLES
    peer = f"`scipy.stats.bootstrap`, {spell(theirs)}"
    targets.report(f"{name}, {key} with its interval", spell(ours), peer, theirs / ours, least=20)


def _in_turns(ours: Callable[[], object], theirs: Callable[[], object], calls: int) -> Floats:
    """The median time of a call of each. Taking turns lets a busy machine disturb both alike."""
    times = [[timeit(work, number=calls, timer=processor_time) for work in (ours, theirs)] for _ in range(15)]
    return np.asarray(np.median(times, axis=0) / calls)


def _last_column(file: File) -> pandas.Series:
    return pandas.read_csv(io.BytesIO(file.data), index_col=0).iloc[:, -1]
