"""Times a task beside its oracle, in CPU time and with the truth prepared."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy import stats

from benchmarks.tools import targets
from benchmarks.tools.timing import processor_time, require_agreement, seconds, spell, timed
from scoring import File, Scorer
from scoring.stats import tallies
from scoring.stats.bootstrap import RESAMPLES

TIMED_RESAMPLES = 2  # SciPy's time for these is scaled up.
SMALL_BYTES = 2**20  # A smaller run is timed several times.


def report_scores(
    name: str,
    scorer: Scorer,
    run: File,
    peer: str,
    their_scores: Callable[[], Mapping[str, float]],
    least: float = 2,
) -> None:
    """Both read the run from its bytes. It stops if any figure differs."""

    def our_scores() -> None:
        scorer.task.compute(scorer._answers, tallies.totals(scorer.tally(run, []))[:, None])

    [result] = scorer.score([run])
    theirs, figures = timed(their_scores, processor_time)
    for key, value in figures.items():
        require_agreement(f"{name}, {key}", result.metrics[key], value, 1e-9)
    if len(run.data) < SMALL_BYTES:
        theirs = seconds(their_scores, 3, processor_time)
    ours = seconds(our_scores, 5, processor_time)
    targets.report(f"{name}, all scores", spell(ours), f"{peer}, {spell(theirs)}", theirs / ours, least=least)


def report_interval(
    name: str, scorer: Scorer, run: File, of_resample: Callable[[Sequence[int]], float]
) -> None:
    def their_resamples() -> None:
        rows = (np.arange(scorer.rows),)
        stats.bootstrap(rows, of_resample, n_resamples=TIMED_RESAMPLES, vectorized=False, method="percentile")

    ours = seconds(lambda: scorer.score([run]), 3, processor_time)
    theirs = seconds(their_resamples, 1, processor_time) * RESAMPLES / TIMED_RESAMPLES
    reference = f"`scipy.stats.bootstrap`, {spell(theirs)}"
    targets.report(f"{name}, with its interval", spell(ours), reference, theirs / ours, least=20)
