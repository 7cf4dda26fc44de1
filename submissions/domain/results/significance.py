"""Which runs differ significantly. It is computed from their stored replicates, once for each set of runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from scoring.stats import ranks
from scoring.stats.bootstrap import interval
from submissions.domain.caching import by_content
from submissions.domain.caching.lru import MB, LruCache
from submissions.domain.results.run_query import ListedRun
from submissions.models import Edition, Score

# With this, ranking again after a new score loads only that score's replicates from the database.
_evidence_cache = LruCache[ranks.Evidence](64 * MB)
# The verdicts on more runs stay out of the shared cache, which every version of a live table would soon fill.
MOST_RUNS_SHARED = 200


@dataclass(frozen=True)
class Verdicts:
    """A run is named by its position in the list that was ranked."""

    ranges: list[tuple[int, int]]
    below_a_line: list[int]
    margins: tuple[float, float] | None
    packed: NDArray[np.uint8]  # One bit for each pair of runs, eight to a byte.
    level: float  # The p that a pair must reach, after Holm's correction.

    def beats(self, first: int, second: int) -> bool:
        byte, bit = divmod(second, 8)
        return bool(self.packed[first, byte] >> bit & 1)

    def rivals_of_best(self, sharing: int) -> list[int]:
        """The runs that are not separated from the best. The first `sharing` runs have the best score.

        To count as separated, a run must be significantly worse than each of those.
        """
        beaten_by_all = np.bitwise_and.reduce(self.packed[:sharing], axis=0)
        is_beaten = np.unpackbits(beaten_by_all, count=len(self.ranges), bitorder="little")
        return [position for position in np.flatnonzero(is_beaten == 0).tolist() if position >= sharing]

    def separation_flags(self, sharing: int) -> list[tuple[bool, bool]]:
        """For each run: whether it is not separated from the one above, and whether not from the best."""
        if not self.ranges:
            return []
        below = np.arange(1, len(self.ranges))
        is_beaten = self.packed[below - 1, below // 8] >> below % 8 & 1
        rivals = set(self.rivals_of_best(sharing))
        from_above = [False, *(is_beaten == 0).tolist()]
        return [(is_near, position in rivals) for position, is_near in enumerate(from_above)]


class Judge:
    """Gives the verdicts of one table again and again. It tests only the pairs that it did not test last time."""

    def __init__(self, edition: Edition, earlier: "Judge | None" = None) -> None:
        self._edition = edition
        self._keys: list[str] = []
        self._tests: ranks.PairTests | None = earlier._tests if earlier else None
        self._verdicts: Verdicts | None = None

    def verdicts(self, ranked: Sequence[ListedRun]) -> Verdicts:
        keys = [run.content_key for run in ranked]
        if self._verdicts and keys == self._keys:
            return self._verdicts
        if len(ranked) > MOST_RUNS_SHARED:
            self._verdicts = self._test(ranked)
        else:
            compute = partial(self._test, ranked)
            self._verdicts = by_content.get_or_compute(compute, "verdicts", self._edition.fingerprint, keys)
        self._keys = keys
        return self._verdicts

    def _test(self, ranked: Sequence[ListedRun]) -> Verdicts:
        ranking = ranks.Ranking(evidence_of(self._edition, ranked), self._tests)
        self._tests = ranking.tests
        return _verdicts_of(ranking)


def verdicts_on(evidence: Sequence[ranks.Evidence]) -> Verdicts:
    return _verdicts_of(ranks.Ranking(evidence))


def _verdicts_of(ranking: ranks.Ranking) -> Verdicts:
    packed = np.packbits(ranking.beats, axis=1, bitorder="little")
    return Verdicts(ranking.ranges, ranking.below_a_line, ranking.margins, packed, ranking.level)


def would_be_places(
    edition: Edition, ranked: Sequence[ListedRun], post_runs: Sequence[ListedRun], level: float
) -> list[ranks.Placing]:
    """Where each post run would stand if it alone joined the ranked runs."""

    def compute() -> list[ranks.Placing]:
        return ranks.places_among(evidence_of(edition, ranked), evidence_of(edition, post_runs), level)

    return by_content.get_or_compute(
        compute, "would-be places", edition.fingerprint, _content_keys(ranked), _content_keys(post_runs)
    )


def mean_gain(
    edition: Edition, before: Sequence[ListedRun], after: Sequence[ListedRun]
) -> tuple[float, float] | None:
    """The interval of the mean difference between the runs of each pair."""

    def compute() -> tuple[float, float] | None:
        gains = _mean_replicates(edition, after) - _mean_replicates(edition, before)
        return interval(gains, edition.effective_units)

    return by_content.get_or_compute(
        compute, "gain", edition.fingerprint, _content_keys(before), _content_keys(after)
    )


def _content_keys(runs: Sequence[ListedRun]) -> str:
    return " ".join(run.content_key for run in runs)


def _mean_replicates(edition: Edition, runs: Sequence[ListedRun]) -> NDArray[np.float64]:
    replicates = [evidence.replicates for evidence in evidence_of(edition, runs)]
    return np.asarray(np.mean(replicates, axis=0))


def evidence_of(edition: Edition, runs: Sequence[ListedRun]) -> list[ranks.Evidence]:
    cache_keys = {run.score_id: (edition.fingerprint, run.content_key) for run in runs}
    by_score = {}
    for score_id, key in cache_keys.items():
        if cached := _evidence_cache.get(key):
            by_score[score_id] = cached

    has_program = edition.corpus.task_class.takes_scorer
    bare = {run.score_id for run in runs if has_program and not run.intervals}
    missing = cache_keys.keys() - by_score.keys()
    for score in Score.objects.only("value", "replicates", "fingerprints").filter(pk__in=missing):
        by_score[score.pk] = score.evidence(edition)
        if score.pk in bare:  # Its interval may have come since the runs were listed.
            unknown = np.full_like(by_score[score.pk].replicates, np.nan)
            by_score[score.pk] = by_score[score.pk]._replace(replicates=unknown)
        size = len(score.replicates) + len(score.fingerprints)
        _evidence_cache.put(cache_keys[score.pk], by_score[score.pk], size)
    return [by_score[run.score_id] for run in runs]
