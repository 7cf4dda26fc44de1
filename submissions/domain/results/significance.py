"""Which of some scored runs differ. It is worked out from their replicates once for each set of runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.stats import ranks
from scoring.stats.bootstrap import interval
from submissions.domain.caching import by_content
from submissions.domain.caching.lru import MB, LruCache
from submissions.domain.results.run_query import ListedRun
from submissions.models import Edition, Score

# So that ranking again after a new score fetches only that one's replicates. Keys are as those of `kept`.
_known = LruCache[ranks.Evidence](64 * MB)


@dataclass(frozen=True)
class Verdicts:
    """Runs are given by their places in the list that was ranked."""

    ranges: list[tuple[int, int]]
    below_a_line: list[int]
    margins: tuple[float, float] | None
    packed: NDArray[np.uint8]

    def beats(self, first: int, second: int) -> bool:
        return bool(self.packed[first, second // 8] >> (second % 8) & 1)


def find_verdicts(edition: Edition, ranked: Sequence[ListedRun]) -> Verdicts:
    def compute() -> Verdicts:
        ranking = ranks.Ranking(_evidence(edition, ranked))
        packed = np.packbits(ranking.beats, axis=1, bitorder="little")
        return Verdicts(ranking.ranges, ranking.below_a_line, ranking.margins, packed)

    return by_content.get_or_compute(compute, "verdicts", edition.fingerprint, _files(ranked))


def would_be_ranges(
    edition: Edition, ranked: Sequence[ListedRun], guests: Sequence[ListedRun]
) -> list[tuple[int, int]]:
    def compute() -> list[tuple[int, int]]:
        return ranks.places_among(_evidence(edition, ranked), _evidence(edition, guests))

    return by_content.get_or_compute(compute, "guests", edition.fingerprint, _files(ranked), _files(guests))


def mean_gain(
    edition: Edition, before: Sequence[ListedRun], after: Sequence[ListedRun]
) -> tuple[float, float] | None:
    """The interval of the mean difference between the runs of each pair."""

    def compute() -> tuple[float, float] | None:
        old, new = (
            np.mean([run.replicates for run in _evidence(edition, own)], axis=0) for own in (before, after)
        )
        return interval(new - old, edition.effective_units)

    return by_content.get_or_compute(compute, "gain", edition.fingerprint, _files(before), _files(after))


def _files(runs: Sequence[ListedRun]) -> str:
    return " ".join(run.sha256 for run in runs)


def _evidence(edition: Edition, runs: Sequence[ListedRun]) -> list[ranks.Evidence]:
    keys = {run.score_id: (edition.fingerprint, run.sha256) for run in runs}
    found = {score_id: known for score_id, key in keys.items() if (known := _known.get(key))}
    scores = Score.objects.only("value", "replicates", "fingerprints").filter(pk__in=keys.keys() - found)
    for score in scores:
        found[score.pk] = score.evidence(edition)
        _known.put(keys[score.pk], found[score.pk], len(score.replicates) + len(score.fingerprints))
    return [found[run.score_id] for run in runs]
