"""Where a run succeeds and fails. Tasks say what is wrong where, and this turns it into figures for all of them."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import Any, Self

import numpy as np

from scoring.arrays import Bools, Floats, Ints, ratio
from scoring.formats.text import File, Text
from scoring.scorer import DECIMALS, Scorer
from scoring.stats import one_pass, tallies
from scoring.stats.shares import Share
from scoring.stats.tallies import Tally
from scoring.tasks.base import Metric, TestSet
from scoring.tasks.parts.count_names import UNIT_PLURALS
from scoring.tasks.reviews.base import Grouping, Review

LENGTH_BINS = 5
MOST_UNITS_KEPT = 500_000  # Of more, too few resamples can be kept to be worth their memory.
FEWEST_ITEMS = 10  # A smaller group gets no interval, which would be misleadingly narrow.


@dataclass(frozen=True)
class Group:
    name: str
    size: int
    value: float | None
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Section:
    title: str
    metric: Metric
    items: str
    groups: list[Group]
    is_named_by_data: bool = False


@dataclass(frozen=True)
class Breakdown:
    """Figures only. It quotes neither the truth nor the run."""

    sections: list[Section]
    kinds: list[tuple[str, str, int]]  # Each kind of mistake, its meaning, and how many items it costs.
    confusions: list[tuple[str, str, int]]  # True, given and how often, with the commonest first.


class Analyst(Scorer):
    """A scorer that can also review runs against its test set."""

    def _prepare_more(self, test_set: TestSet) -> None:
        self._reviewer = self.task.reviewer(test_set, self._answers)
        self._test_set = _unparsed(test_set)

    def _new_part(self, share: Share) -> Self:
        part = super()._new_part(share)
        cut, rows, whole_reviewer = part._cut, part.chosen_rows, self._reviewer
        assert rows is not None

        @cache
        def part_reviewer() -> Callable[[Any], Review]:
            return part.task.reviewer(replace(_unparsed(part._test_set), rows=rows), cut.answers)

        def review(run: Any) -> Review:
            return part_reviewer()(cut.run(run)) if cut.run else whole_reviewer(run).taken(rows)

        part._reviewer = review
        return part

    def review(self, run: File) -> Review:
        return self._reviewer(self.organizers_checker.read(run, []))

    def breakdown(self, review: Review, tally: Tally) -> Breakdown:
        if self.units > MOST_UNITS_KEPT:
            self.bootstrap.keep_nothing()
        ranges = self._length_ranges(review, tally)
        by_length = (self.task.part_of(self._answers, tally, inside) for inside in ranges.values())
        by_category = (grouping.counts for grouping in review.groupings)
        resampled = one_pass.sums(self.bootstrap, chain(by_length, by_category))
        length_groups = [self._length_group(name, inside, next(resampled)) for name, inside in ranges.items()]
        plural = UNIT_PLURALS.get(self.task.row, f"{self.task.row}s")
        sections = [Section(review.length_title, self.ranking, plural, length_groups)]
        sections += map(self._by_category, review.groupings, resampled)
        costs: Counter[str] = Counter()
        for mistake in review.mistakes:
            costs[mistake.kind] += mistake.items
        confusions = [(true, given, times) for (true, given), times in review.confusions.items()]
        confusions.sort(key=lambda confusion: (-confusion[2], confusion))
        kinds = [(kind, meaning, costs[kind]) for kind, meaning in review.kinds.items()]
        return Breakdown([section for section in sections if section.groups], kinds, confusions)

    def worst_rows(self, review: Review, tally: Tally, kind: str = "") -> list[int]:
        """The rows with a mistake, perhaps of one kind, by how much the score would improve without each."""
        mistaken = [mistake.row for mistake in review.mistakes if kind in ("", mistake.kind)]
        rows = np.unique(mistaken).astype(np.intp)
        sums = tallies.totals(tally)[:, None]
        by_block = [self.measure(sums - block) for block in tallies.in_blocks(tally, rows)]
        scores_without = self.ranking.sign * np.round(np.concatenate([[], *by_block]), DECIMALS)
        worst_first: list[int] = rows[np.argsort(-scores_without, kind="stable")].tolist()
        return worst_first

    def _length_ranges(self, review: Review, tally: Tally) -> dict[str, Bools]:
        """Which rows each range of lengths has, by its name."""
        lengths = review.lengths
        is_counted = self._counted_rows(tally)
        if lengths is None or not is_counted.any():
            return {}
        ranges = {}
        for shortest, longest in _bins(lengths[is_counted]):
            name = f"{shortest:,}–{longest:,}" if shortest < longest else f"{shortest:,}"
            ranges[name] = is_counted & (shortest <= lengths) & (lengths <= longest)
        return ranges

    def _length_group(self, name: str, is_inside: Bools, sums: Floats) -> Group:
        values = np.concatenate((self.measure(sums[:, :1]), self.replicates(sums)))
        values[~sums.any(axis=0)] = np.nan  # A resample that draws none of these rows has no score for them.
        return self._group(name, int(is_inside.sum()), values)

    def _counted_rows(self, tally: Tally) -> Bools:
        """Those on which the ranking metric rests."""
        return np.ones(len(tally), dtype=bool)

    def _by_category(self, grouping: Grouping, sums: Floats) -> Section:
        by_group = sums.reshape(-1, 3, sums.shape[1])[: len(grouping.names)]
        groups = [
            self._group(name, int(true[0]), ratio(2 * right, true + given, otherwise=np.nan))
            for name, (true, given, right) in zip(grouping.names, by_group, strict=True)
        ]
        metric = Metric("value", grouping.metric, "")
        return Section(grouping.title, metric, grouping.items, groups, grouping.is_named_by_data)

    def _group(self, name: str, size: int, values: Floats) -> Group:
        value = round(float(values[0]), DECIMALS)
        replicates = values[1:][~np.isnan(values[1:])]
        bounds = self.interval(replicates, value) if size >= FEWEST_ITEMS and len(replicates) else None
        return Group(name, size, None if np.isnan(value) else value, bounds)


def frequent_mistakes(review: Review, most: int, kind: str = "") -> list[tuple[str, str, str, int]]:
    """Kind, truth, the run's version, and how often. A mistake that is made once is not frequent."""
    chosen = (mistake for mistake in review.mistakes if kind in ("", mistake.kind))
    times = Counter((mistake.kind, mistake.true, mistake.given) for mistake in chosen)
    return [(*mistake, number) for mistake, number in times.most_common(most) if number > 1]


def _unparsed(test_set: TestSet) -> TestSet:
    """Without what was parsed from the texts, which takes far more memory than they do."""

    def fresh(text: Text) -> Text:
        return Text(text.name, text.content)

    training, test_input = (text and fresh(text) for text in (test_set.training, test_set.input))
    return replace(test_set, truths=list(map(fresh, test_set.truths)), training=training, input=test_input)


def _bins(lengths: Ints) -> list[tuple[int, int]]:
    """Ranges of lengths with about equally many rows each. There are none if the rows are too few or all alike."""
    edges = np.quantile(lengths, np.arange(1, LENGTH_BINS) / LENGTH_BINS, method="lower")
    distinct = np.unique(lengths)
    members = defaultdict(list)
    for place, length in zip(np.searchsorted(edges, distinct).tolist(), distinct.tolist(), strict=True):
        members[place].append(length)
    has_enough = len(members) > 1 and len(lengths) >= LENGTH_BINS * FEWEST_ITEMS
    return [(in_bin[0], in_bin[-1]) for in_bin in members.values()] if has_enough else []
