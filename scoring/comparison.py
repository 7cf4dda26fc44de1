"""Two runs side by side. It needs only their tallies and replicates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from scoring.arrays import Floats
from scoring.messages import gettext as _
from scoring.scorer import DECIMALS, Result, Scorer
from scoring.stats import overlap
from scoring.stats.permutation import PERMUTATIONS, TOLERANCE, Permutations
from scoring.stats.ranks import ALPHA
from scoring.tasks.base import Metric


@dataclass(frozen=True)
class Comparison:
    """Of the first run with the second, in the ranking metric."""

    difference: float
    interval: tuple[float, float] | None
    p: float  # Of a paired permutation test, with no correction for other tests.
    overlap: bool  # By the 2006 bakeoff's rule.
    won: int  # Rows of the tally.
    lost: int
    tied: int

    @property
    def is_significant(self) -> bool:
        return self.p <= ALPHA

    @property
    def p_text(self) -> str:
        return f"≤ {1 / PERMUTATIONS:.4f}" if self.p <= 1 / PERMUTATIONS else f"{self.p:.4f}"

    def meaning(self, first: str, second: str, metric: Metric) -> str:
        label = _(metric.label)
        if self.difference == 0:
            return _(
                "{first} and {second} have the same {metric}, which does not show that they are equal."
            ).format(first=first, second=second, metric=label)
        higher, lower = (first, second) if self.difference > 0 else (second, first)
        if self.is_significant:
            sentence = _(
                "{higher} scores {gap} higher in {metric} than {lower}, "
                "and taken by itself that gap is unlikely to be an accident of the test text."
            )
        else:
            sentence = _(
                "{higher} scores {gap} higher in {metric} than {lower}, "
                "but that gap could be an accident of the test text, which cannot separate the two."
            )
        return sentence.format(
            higher=higher, lower=lower, gap=metric.format(abs(self.difference)), metric=label
        )


def compare(
    scorer: Scorer, results: Sequence[Result], pairs: Iterable[tuple[int, int]]
) -> list[Comparison | None]:
    """Each pair of results, given by their places. A pair with an undefined score has no comparison."""
    permutations = Permutations(
        [scorer.bootstrap.by_unit(result.tally) for result in results],
        scorer.measure,
        scorer.task.ranking_columns,
    )

    @cache
    def rows(run: int) -> Floats:
        return results[run].tally.T.astype(np.float64)

    def one(first: int, second: int) -> Comparison | None:
        own, other = results[first], results[second]
        p = permutations.p_value(first, second)
        if not (own.evidence and other.evidence) or p is None:
            return None
        # A row is won if exchanging it would narrow the run's lead. A row's own score would not do: F is 0 in a
        # sentence without names, whether or not a run invents some there.
        change = rows(second) - rows(first)
        exchanged = scorer.measure(rows(first).sum(axis=1, keepdims=True) + change) - scorer.measure(
            rows(second).sum(axis=1, keepdims=True) - change
        )
        difference = own.evidence.score - other.evidence.score
        won, lost = (int(np.count_nonzero(sign * (difference - exchanged) > TOLERANCE)) for sign in (1, -1))
        margins = (
            overlap.bakeoff_intervals(r.metrics, r.intervals.get(scorer.task.ranking), scorer.task.margins)
            for r in (own, other)
        )
        return Comparison(
            round(difference, DECIMALS),
            scorer.interval(own.evidence.replicates - other.evidence.replicates),
            p,
            overlap.overlap(*margins),
            won,
            lost,
            len(exchanged) - won - lost,
        )

    return [one(*pair) for pair in pairs]
