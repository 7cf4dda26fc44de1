"""A scorer's figures as a tally, from which runs are ranked and compared without running it again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Floats, Ints
from scoring.messages import gettext as _
from scoring.programs.evaluation import CustomScorer, Evaluation, evaluate
from scoring.refusal import ScorerFailed, quote
from scoring.stats import tallies
from scoring.stats.jackknife import Jackknife
from scoring.stats.tallies import Tally
from scoring.tasks.base import Metric
from scoring.tasks.custom import sides
from scoring.tasks.custom.sides import Side
from scoring.tasks.items.handout import Handout

# The columns: each item's contribution to the ranking metric, and its answer's hash. The first row has the figures.
CONTRIBUTIONS, HASHES, FIGURES = range(3)
MOST_DECIMALS = 8


@dataclass(frozen=True)
class Answers:
    truth: Side
    count: int
    handout: Handout | None  # None if the items lie in several files.
    metrics: Sequence[Metric]
    ranking: str
    jackknife: Jackknife


def evaluated(scorer: CustomScorer, answers: Answers, run: Side, with_interval: bool) -> Evaluation:
    jackknife = answers.jackknife
    job = answers.truth.for_driver(is_truth=True) | run.for_driver(is_truth=False)
    job["groups"] = jackknife.group_of_row.tolist()
    return evaluate(scorer, job, jackknife.groups if with_interval and jackknife.groups > 1 else 0)


def tally(answers: Answers, run: Side, evaluation: Evaluation, has_interval: bool) -> Tally:
    figures = evaluation.whole.values
    if answers.ranking not in figures:
        raise ScorerFailed(_missing(answers.ranking, evaluation), evaluation.log)
    values = np.array([figures.get(metric.key) for metric in answers.metrics], dtype=np.float64)
    contributions = np.full(answers.count, np.nan)
    if has_interval:
        score, *others = _ranking_figures(answers, evaluation)
        contributions = answers.jackknife.contributions(score, np.array(others))
    rows = np.arange(answers.count)
    entries: list[tuple[Ints, ArrayLike, ArrayLike]] = [
        (rows, CONTRIBUTIONS, contributions),
        (rows, HASHES, sides.hashes(run, answers.count)),
        (np.zeros(len(values), dtype=np.intp), FIGURES + np.arange(len(values)), values),
    ]
    return tallies.of_entries((answers.count, FIGURES + len(values)), entries)


def obstacle(answers: Answers, evaluation: Evaluation) -> str:
    """Why a run gets no interval, if it gets none. It is as secret as the score."""
    if answers.jackknife.groups < 2:
        return _("The files cannot be split into items, so the score has no interval.")
    figures = _ranking_figures(answers, evaluation)
    if evaluation.failure or np.isnan(figures).any():
        return _("The score has no interval, because the scorer gives none for a part of the test set.")
    if _is_too_coarse(figures):
        return _("The score has no interval, because the scorer rounds it to too few decimals.")
    return ""


def _ranking_figures(answers: Answers, evaluation: Evaluation) -> Floats:
    every = [evaluation.whole, *evaluation.without_groups]
    return np.array([figures.values.get(answers.ranking) for figures in every], dtype=np.float64)


def _is_too_coarse(figures: Floats) -> bool:
    """Leaving out a group moves a score little. If rounding hides that, every difference would seem real."""
    decimals = next((n for n in range(MOST_DECIMALS) if (np.round(figures, n) == figures).all()), None)
    # Figures such as 0, 0.5, 1 and 100 are exact for a run that is constant or perfect.
    is_exact = np.ptp(figures) == 0 and figures[0] in (0, 0.5, 1, -1, 50, 100)
    if decimals is None or is_exact:
        return False
    is_count = decimals == 0 and np.ptp(figures) > 1
    return not is_count and bool(figures[1:].std() < 10.0**-decimals / 2)


def _missing(key: str, evaluation: Evaluation) -> str:
    if key in evaluation.whole.not_numbers:
        return _("The figure {name}, which ranks, is no number.").format(name=quote(key))
    return _("The scorer gave no figure {name}, which ranks.").format(name=quote(key))


def column(tally: Tally, place: int) -> Floats:
    if not isinstance(tally, tallies.Sparse):
        return np.asarray(tally[:, place], dtype=np.float64)
    is_inside = tally.columns == place
    return np.bincount(tally.rows[is_inside], tally.counts[is_inside], len(tally)).astype(np.float64)
