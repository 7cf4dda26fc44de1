"""Which runs differ significantly, and the ranks that each could therefore hold."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Bools, Floats, Numbers, ratio
from scoring.stats import student
from scoring.stats.tallies import Sparse, Tally

ALPHA = 0.05
# The normal approximation fails for runs that differ in this many units or fewer.
FEW_UNITS = 5
NO_ERROR = 1e-7  # What rounding leaves of the standard error between identical runs.
BEYOND_ANY_LEVEL = 6  # Its erfc is 2e-17. Holm's level for a million runs is 1e-13.
FIRST_BLOCK = 64  # Of units, in which most pairs of runs differ enough.

# A number for each unit, usually a hash. Under a rank metric it is a count, which a change in any other unit can
# move by up to DRIFT. So only a wider gap shows that the unit itself differs. Unequal hashes are never so close.
Fingerprints = NDArray[np.uint32]
DRIFT = 2


class Evidence(NamedTuple):
    """All that ranking needs to know of a run. Higher is better here: a metric where lower is, is negated."""

    score: float
    replicates: Floats
    fingerprints: Fingerprints
    effective_units: float  # Of the test set.


def fingerprints(units: Tally) -> Fingerprints:
    """A hash of each unit's counts, by which two runs tell in how many units they differ."""
    multipliers = np.asarray(np.random.PCG64(0).random_raw(units.shape[1])) | np.uint64(1)
    if isinstance(units, Sparse):
        hashes = np.zeros(len(units), dtype=np.uint64)
        np.add.at(hashes, units.rows, _as_integers(units.counts) * multipliers[units.columns])
    else:
        blocks = np.array_split(units, 1 + units.size // 2**20)  # It is never held in doubles whole.
        hashes = np.concatenate([_as_integers(block) @ multipliers for block in blocks])
    return np.asarray(hashes >> np.uint64(32), dtype=np.uint32)


def units_apart(first: Fingerprints, second: Fingerprints) -> int:
    """The fewest units in which two runs must differ to have these fingerprints."""
    widest_first = np.sort(np.abs(first.astype(np.int64) - second))[::-1]
    return int(np.count_nonzero(widest_first > DRIFT * np.arange(len(first))))


def _as_integers(counts: Numbers) -> Numbers:
    return np.asarray(np.rint(counts * 2.0**20).astype(np.int64).view(np.uint64))


class PairTests:
    """The two-sided, uncorrected p and the standard error of each pair of runs.

    Those of `earlier` are reused for the runs that are the same objects, so a new run costs only its own tests.
    """

    def __init__(self, runs: Sequence[Evidence], earlier: "PairTests | None" = None) -> None:
        self.runs = list(runs)
        earlier_places = {id(run): place for place, run in enumerate(earlier.runs)} if earlier else {}
        new = [place for place, run in enumerate(runs) if id(run) not in earlier_places]
        if len(runs) < 2:
            self.p: Floats = np.ones((len(runs), len(runs)))
            self.errors: Floats = np.zeros_like(self.p)
            return
        if earlier is None or len(new) > len(runs) // 4:
            self.p, self.errors = _paired_tests(runs)
            return

        sources = [earlier_places.get(id(run), 0) for run in runs]
        self.p = earlier.p.take(sources, axis=0).take(sources, axis=1)
        self.errors = earlier.errors.take(sources, axis=0).take(sources, axis=1)
        if new:
            tested = _paired_tests([runs[place] for place in new], runs)
            for matrix, rows in zip((self.p, self.errors), tested, strict=True):
                matrix[new] = rows
                matrix[:, new] = rows.T


class Ranking:
    """One verdict for each pair of runs, after Holm's correction over all pairs."""

    def __init__(self, runs: Sequence[Evidence], earlier: PairTests | None = None) -> None:
        self.scores = np.array([run.score for run in runs])
        self.tests = PairTests(runs, earlier)
        self._units = runs[0].effective_units if runs else 0
        pairs = ~np.tri(len(runs), dtype=bool)
        bar, self.level = holm(self.tests.p[pairs])
        # Row over column, significantly.
        self.beats: Bools = (self.tests.p < bar) & (self.scores[:, None] > self.scores)

        real_errors = self.tests.errors[pairs & (self.tests.errors > NO_ERROR)]
        middle = len(real_errors) // 2
        self._usual_error = float(np.partition(real_errors, middle)[middle]) if len(real_errors) else 0.0

    @property
    def margins(self) -> tuple[float, float] | None:
        """The gap that separates the median pair of these runs: if it is tested alone, and among all the pairs."""
        from statistics import NormalDist

        alone, corrected = (
            self._usual_error * student.from_normal(NormalDist().inv_cdf(level / 2), self._units)
            for level in (ALPHA, self.level)
        )
        return (alone, corrected) if alone else None

    @property
    def ranges(self) -> list[tuple[int, int]]:
        """From 1 + the runs that are significantly better to N − those that are significantly worse."""
        best = 1 + self.beats.sum(axis=0)
        worst = len(self.scores) - self.beats.sum(axis=1)
        return list(zip(best.tolist(), worst.tolist(), strict=True))

    @property
    def below_a_line(self) -> list[int]:
        """Each run that heads a group: every run with a higher score beats it and all that follow it."""
        order = np.argsort(-self.scores, kind="stable")
        if len(order) < 2:
            return []
        undecided = ~self.beats.take(order, axis=0).take(order, axis=1)
        last_undecided = len(order) - 1 - undecided[:, ::-1].argmax(axis=1)  # No run beats itself.
        reach = np.maximum.accumulate(last_undecided)
        return [int(order[place + 1]) for place in np.flatnonzero(reach[:-1] == np.arange(len(order) - 1))]


def rank_ranges(runs: Sequence[Evidence]) -> list[tuple[int, int]]:
    return Ranking(runs).ranges


class Placing(NamedTuple):
    """Where a run would stand if it alone joined the ranked runs."""

    rank_range: tuple[int, int]
    not_separated_from_above: bool = False  # That is the next better run, ranked or not.
    not_separated_from_best: bool = False


def places_among(
    ranked: Sequence[Evidence], unranked: Sequence[Evidence], table_level: float = ALPHA
) -> list[Placing]:
    """Both lists have the best first. A test must pass Holm's correction of one run's tests, and the table's level."""
    if not (ranked and unranked):
        return [Placing((1, 1))] * len(unranked)
    scores = np.array([run.score for run in ranked])
    sharing_first = np.count_nonzero(scores == scores[0])
    p_values, _errors = _paired_tests(unranked, ranked)
    p_of_previous = _tests_of_neighbours(unranked)
    places = []
    for position, (run, p) in enumerate(zip(unranked, p_values, strict=True)):
        level = min(holm(p)[1], table_level)
        is_separated = p <= level
        separated = scores[is_separated]
        better = np.count_nonzero(separated > run.score)
        worse = np.count_nonzero(separated < run.score)
        above = np.count_nonzero(scores >= run.score) - 1
        if position and (above < 0 or unranked[position - 1].score <= scores[above]):
            is_near_above = p_of_previous[position - 1] > level
        else:
            is_near_above = bool(above >= 0 and not is_separated[above])
        rank_range = (1 + int(better), 1 + len(ranked) - int(worse))
        places.append(Placing(rank_range, bool(is_near_above), not is_separated[:sharing_first].all()))
    return places


def _tests_of_neighbours(runs: Sequence[Evidence], block: int = 16) -> list[float]:
    """The p of each run against the next. Small blocks spare the tests of all the other pairs."""
    p_values: list[float] = []
    for start in range(0, len(runs) - 1, block):
        p, _errors = _paired_tests(runs[start : start + block + 1])
        p_values += p.diagonal(1).tolist()
    return p_values


def format_range(rank_range: Sequence[int] | None) -> str:
    return "–".join(map(str, dict.fromkeys(rank_range))) if rank_range else "–"


def _paired_tests(runs: Sequence[Evidence], others: Sequence[Evidence] = ()) -> tuple[Floats, Floats]:
    """The two-sided, uncorrected p and standard error of each run against the others, or else each other run."""
    every = [*runs, *others]
    rows = slice(len(runs))
    columns = slice(len(runs) if others else 0, None)
    scores = np.array([run.score for run in every])
    centred = np.array([run.replicates for run in every])
    centred -= centred.mean(axis=1, keepdims=True)
    products = centred[rows] @ centred[columns].T
    squares = np.einsum("ij,ij->i", centred, centred) if others else products.diagonal()
    # In place, since with a thousand runs a new matrix takes longer than the arithmetic.
    spread = squares[rows, None] + squares[columns]
    spread -= np.multiply(products, 2, out=products)
    spread /= centred.shape[1] - 1
    errors = np.sqrt(np.maximum(spread, 0, out=spread), out=spread)
    tested = np.ones(errors.shape, dtype=bool) if others else ~np.tri(len(runs), dtype=bool)
    gap = np.abs(scores[rows, None] - scores[columns])[tested]
    t = np.where(gap == 0, 0, ratio(gap, errors[tested], otherwise=np.inf))
    deviates = student.as_normal(t, runs[0].effective_units) / math.sqrt(2)
    p = np.ones(errors.shape)
    p[tested] = _erfc(deviates)
    p[_nearly_identical(every, len(runs))[:, columns] | np.isnan(p)] = 1
    return p if others else np.minimum(p, p.T), errors


def _erfc(values: Floats) -> Floats:
    """NumPy has none, so only those that could miss some level are computed."""
    tails = np.zeros(len(values))
    may_matter = ~(values > BEYOND_ANY_LEVEL)
    tails[may_matter] = np.fromiter(map(math.erfc, values[may_matter].data), float)
    return tails


def holm(p: Floats) -> tuple[float, float]:
    """The p below which a test passes, and the level at which the procedure stopped."""
    ordered = np.sort(p[p > ALPHA / max(1, len(p))])  # The rest pass at any level, and need no sorting.
    levels = ALPHA / np.arange(len(ordered), 0, -1)
    failures = np.flatnonzero(ordered > levels)
    return (ordered[failures[0]], levels[failures[0]]) if len(failures) else (1, ALPHA)


def _nearly_identical(runs: Sequence[Evidence], rows: int) -> Bools:
    """For each of the first runs, those that differ from it in few units.

    Units are compared in growing blocks. Copies are compared once.
    """
    distinct: dict[bytes, int] = {}
    numbers = [distinct.setdefault(run.fingerprints.tobytes(), len(distinct)) for run in runs]
    prints = np.array([np.frombuffer(packed, np.uint32) for packed in distinct])
    drift = np.uint32(DRIFT * FEW_UNITS)
    near = np.eye(len(prints), dtype=bool)

    def differ(some: Fingerprints, own: Fingerprints) -> Bools:
        return some - (own - drift) > 2 * drift  # Below 0, it wraps around.

    first_by_unit = np.ascontiguousarray(prints[:, :FIRST_BLOCK].T)
    for run, run_prints in enumerate(prints[: max(numbers[:rows]) + 1]):
        in_first = differ(first_by_unit[:, run + 1 :], first_by_unit[:, run, None]).sum(
            axis=0, dtype=np.uint8
        )
        others = run + 1 + np.flatnonzero(in_first <= FEW_UNITS)
        differences = in_first[others - run - 1].astype(np.intp)
        start, width = FIRST_BLOCK, 4 * FIRST_BLOCK
        while len(others) and start < len(run_prints):
            block = slice(start, start + width)
            differences += np.count_nonzero(differ(prints[others, block], run_prints[block]), axis=1)
            few = differences <= FEW_UNITS
            others, differences = others[few], differences[few]
            start, width = start + width, width * 4
        near[run, others] = True
    return (near | near.T)[np.ix_(numbers[:rows], numbers)]
