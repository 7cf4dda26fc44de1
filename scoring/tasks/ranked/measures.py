"""What a ranked list is worth, as trec_eval defines it. A run's figure is the mean over the judged queries."""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Ints
from scoring.messages import gettext_noop
from scoring.tasks.base import Metric
from scoring.tasks.ranked.judgements import Judgements

CUTOFFS = np.array([1, 5, 10, 20, 100])
AT_CUTOFFS = {
    "ndcg": (
        "nDCG",
        gettext_noop(
            "The grades of the documents down to this rank, discounted by rank, as a share of the best possible."
        ),
    ),
    "map": ("MAP", gettext_noop("Mean average precision. Documents below this rank count as not found.")),
    "precision": (
        "P",
        gettext_noop("The share of the places down to this rank that hold a relevant document."),
    ),
    "recall": ("R", gettext_noop("The share of the relevant documents that are found down to this rank.")),
}
WHOLE_LIST = [
    Metric(
        "map",
        "MAP",
        gettext_noop(
            "Mean average precision: the precision at each relevant document, or 0 if it is not found."
        ),
    ),
    Metric(
        "mrr", "MRR", gettext_noop("Mean reciprocal rank: one over the rank of the first relevant document.")
    ),
]
USUAL = ("ndcg@10", "precision@10", "recall@100")
CUT = [
    Metric(f"{key}@{cutoff}", f"{label}@{cutoff}", meaning, is_shown=f"{key}@{cutoff}" in USUAL)
    for key, (label, meaning) in AT_CUTOFFS.items()
    for cutoff in CUTOFFS
]
METRICS = sorted([*WHOLE_LIST, *CUT], key=lambda metric: metric.key != "ndcg@10")
COLUMNS = {metric.key: place for place, metric in enumerate(METRICS, 1)}  # Column 0 counts the queries.
COMPUTED_PLACES = np.array([0, *([*WHOLE_LIST, *CUT].index(metric) + 1 for metric in METRICS)])


class Hits(NamedTuple):
    """Documents with a grade above 0. Those of a query are together, and in order of rank."""

    rows: Ints
    ranks: Ints
    grades: Floats


class Measures:
    def __init__(self, judged: Judgements, relevant_from: int) -> None:
        self._queries = len(judged.query_ids)
        self._relevant_from = relevant_from
        self.relevant = np.bincount(judged.rows[judged.grades >= relevant_from], minlength=self._queries)
        ideal_ranks = np.arange(len(judged.rows)) - judged.bounds[judged.rows] + 1
        # Where a divisor would be 0, so is what it divides.
        self._best_gains = np.maximum(self._gains(Hits(judged.rows, ideal_ranks, judged.grades)), 1)
        self._to_find = np.maximum(self.relevant, 1.0)

    def tally(self, hits: Hits) -> Floats:
        is_relevant = hits.grades >= self._relevant_from
        rows, ranks = hits.rows[is_relevant], hits.ranks[is_relevant]
        is_first = np.ones(len(rows), dtype=bool)
        is_first[1:] = rows[1:] != rows[:-1]
        places = np.arange(len(rows))
        found_so_far = places - np.maximum.accumulate(places * is_first) + 1
        average_precisions = self._down_to(rows, ranks, found_so_far / ranks) / self._to_find
        found = self._down_to(rows, ranks, None)[:-1]
        figures = (
            np.ones((1, self._queries)),
            average_precisions[-1:],
            np.bincount(rows[is_first], 1 / ranks[is_first], self._queries)[None],
            self._gains(hits) / self._best_gains,
            average_precisions[:-1],
            found / CUTOFFS[:, None],
            found / self._to_find,
        )
        return np.asarray(np.concatenate(figures)[COMPUTED_PLACES].T)

    def _gains(self, hits: Hits) -> Floats:
        return self._down_to(hits.rows, hits.ranks, hits.grades / np.log2(hits.ranks + 1))[:-1]

    def _down_to(self, rows: Ints, ranks: Ints, values: Floats | None) -> Floats:
        """For each cutoff, and then for the whole list, each query's sum."""
        cells = CUTOFFS.searchsorted(ranks) * self._queries + rows
        sums = np.bincount(cells, values, (len(CUTOFFS) + 1) * self._queries)
        return sums.reshape(-1, self._queries).cumsum(axis=0, dtype=np.float64)
