"""Two runs side by side. It needs only their tallies and replicates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Floats
from scoring.messages import gettext as _
from scoring.scorer import DECIMALS, Result, Scorer
from scoring.stats import overlap, tallies
from scoring.stats.permutation import PERMUTATIONS, TOLERANCE, Permutations
from scoring.stats.ranks import ALPHA, units_apart
from scoring.stats.tallies import Tally
from scoring.tasks.base import Metric


@dataclass(frozen=True)
class Comparison:
    """Of the first run with the second, in the ranking metric."""

    difference: float
    interval: tuple[float, float] | None
    p: float  # Of a paired permutation test, with no correction for other tests.
    overlap: bool  # By the 2006 bakeoff's rule.
    won: int  # Rows of the tally, or what the task's `compared` names.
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
        if metric.lower_is_better:
            return self._meaning_where_lower_is_better(first, second, metric)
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

    def _meaning_where_lower_is_better(self, first: str, second: str, metric: Metric) -> str:
        better, worse = (first, second) if self.difference < 0 else (second, first)
        if self.is_significant:
            sentence = _(
                "{better} scores {gap} lower in {metric} than {worse}, which is better, "
                "and taken by itself that gap is unlikely to be an accident of the test text."
            )
        else:
            sentence = _(
                "{better} scores {gap} lower in {metric} than {worse}, which is better, "
                "but that gap could be an accident of the test text, which cannot separate the two."
            )
        gap = metric.format(abs(self.difference))
        return sentence.format(better=better, worse=worse, gap=gap, metric=_(metric.label))


def compare(
    scorer: Scorer, results: Sequence[Result], pairs: Iterable[tuple[int, int]]
) -> list[Comparison | None]:
    """Each pair of results, given by their places. A pair with an undefined score has no comparison."""
    permutations = Permutations(
        [scorer.bootstrap.swapped_together(result.tally) for result in results],
        scorer.measure,
        scorer.ranking_columns,
    )

    def compare_pair(first_place: int, second_place: int) -> Comparison | None:
        first, second = results[first_place], results[second_place]
        p = scorer.special_p_value(first.tally, second.tally)
        if p is None:
            p = permutations.p_value(first_place, second_place)
        if not (first.evidence and second.evidence) or p is None:
            return None
        sign = scorer.ranking.sign
        difference = sign * (first.evidence.score - second.evidence.score)
        # Where rows depend on each other, a few changed answers alter them all. Only those few can be swapped.
        p = max(
            p, min(1.0, 2 * 0.5 ** units_apart(first.evidence.fingerprints, second.evidence.fingerprints))
        )
        leads = scorer.leads(first.tally, second.tally)
        rows = len(first.tally if leads is None else leads)
        if leads is None:
            # A row is won if exchanging it would narrow the run's lead. A row's own score would not do: F is 0
            # in a sentence without names, whether or not a run invents some there.
            leads = sign * (difference - _gaps_after_exchange(scorer, first.tally, second.tally))
        won = int(np.count_nonzero(leads > TOLERANCE))
        lost = int(np.count_nonzero(leads < -TOLERANCE))
        differences = sign * (first.evidence.replicates - second.evidence.replicates)
        return Comparison(
            difference=round(difference, DECIMALS) + 0.0,
            interval=scorer.interval(differences, difference),
            p=p,
            overlap=overlap.overlap(_overlap_intervals(scorer, first), _overlap_intervals(scorer, second)),
            won=won,
            lost=lost,
            tied=rows - won - lost,
        )

    return [compare_pair(*pair) for pair in pairs]


def _gaps_after_exchange(scorer: Scorer, first: Tally, second: Tally) -> Floats:
    """For each row in which the runs differ, the first's score less the second's if they exchanged it."""
    change = tallies.change(first, second)
    first_sums, second_sums = (tallies.totals(tally)[:, None] for tally in (first, second))
    gaps = [np.zeros(0)]
    for block in tallies.in_blocks(change, tallies.filled_rows(change)):
        gaps.append(scorer.measure(first_sums + block) - scorer.measure(second_sums - block))
    return np.concatenate(gaps)


def _overlap_intervals(scorer: Scorer, result: Result) -> list[overlap.Interval]:
    bootstrap = result.intervals.get(scorer.ranking.key)
    return overlap.bakeoff_intervals(result.metrics, bootstrap, scorer.task.margins_for(scorer.ranking.key))
