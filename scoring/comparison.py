"""Two runs side by side. It needs only their tallies and replicates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Floats
from scoring.messages import gettext as _
from scoring.messages import paragraph
from scoring.scorer import DECIMALS, Result, Scorer
from scoring.stats import overlap, tallies
from scoring.stats.permutation import PERMUTATIONS, TOLERANCE, Memo, Permutations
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


@dataclass(frozen=True)
class PairVerdict:
    """The one verdict on two runs in words, and why the figures beside it may seem to say otherwise."""

    first: str
    second: str
    metric: Metric
    difference: float  # The first run's score less the second's.
    interval: tuple[float, float] | None
    p: float | None  # Of the permutation test. None until that is made.
    is_separated: bool  # By the test of a table that ranks both runs, or else by the permutation test.
    ranked: int = 0  # How many runs the deciding table ranks.

    def __str__(self) -> str:
        return paragraph(self.answer, self.gap, self.discrepancy)

    @property
    def answer(self) -> str:
        if not self.is_separated:
            return _("{first} and {second} cannot be separated.").format(first=self.first, second=self.second)
        better, worse = self._better_first
        return _("{better} is significantly better than {worse}.").format(better=better, worse=worse)

    @property
    def gap(self) -> str:
        metric = _(self.metric.label)
        if self.difference == 0:
            sentence = _("They have the same {metric}, which does not show that they are equal.")
        elif self.is_separated:
            sentence = _(
                "It is ahead by {gap} in {metric}, which is unlikely to be an accident of the test text."
            )
        else:
            sentence = _(
                "{better} is ahead by {gap} in {metric}, but that could be an accident of the test text."
            )
        direction = _("In {metric}, lower is better.") if self.metric.lower_is_better else ""
        gap = self.metric.format(abs(self.difference))
        if not float(gap):
            gap = f"< {self.metric.format(10**-self.metric.decimals)}"
        return paragraph(sentence, direction).format(better=self._better_first[0], gap=gap, metric=metric)

    @property
    def discrepancy(self) -> str:
        """Empty if the interval and the p agree with the verdict."""
        excludes_zero = self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)
        passes_alone = excludes_zero if self.p is None else self.p <= ALPHA
        if self.is_separated:
            all_agree = passes_alone and (excludes_zero or self.interval is None)
            return "" if all_agree else _("The case is borderline: the other tests do not all agree.")
        if passes_alone and self.ranked > 2:
            return self._correction(excludes_zero)
        if passes_alone:
            return _("The case is borderline: the other tests do not all agree.")
        if excludes_zero:
            return _(
                "The interval of the difference excludes 0, but it is only approximate. It is too narrow where runs "
                "differ in few places, and can disagree with the test on a borderline gap."
            )
        return ""

    @property
    def _better_first(self) -> tuple[str, str]:
        is_first_better = self.metric.sign * self.difference >= 0
        return (self.first, self.second) if is_first_better else (self.second, self.first)

    def _correction(self, excludes_zero: bool) -> str:
        if excludes_zero:
            alone = _(
                "Taken alone, this pair would be separated, and the interval of its difference excludes 0."
            )
        else:
            alone = _("Taken alone, this pair would be separated.")
        pairs = self.ranked * (self.ranked - 1) // 2
        together = _(
            "But the table tests {pairs} pairs at once, and asks more of each so that luck separates none."
        )
        return paragraph(alone, together.format(pairs=f"{pairs:,}"))


def compare(
    scorer: Scorer, results: Sequence[Result], pairs: Iterable[tuple[int, int]], memo: Memo | None = None
) -> list[Comparison | None]:
    """Each pair of results, given by their places. A pair with an undefined score has no comparison."""
    permutations = Permutations(
        [scorer.bootstrap.swapped_together(result.tally) for result in results],
        scorer.measure,
        scorer.ranking_columns,
        memo,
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
