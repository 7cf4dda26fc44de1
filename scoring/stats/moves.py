"""How each run moved from the live share to the rest, and whether that move is within the noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats
from scoring.stats import ranks, student
from scoring.stats.boards import DECIMALS
from scoring.stats.bootstrap import NORMAL_975
from scoring.stats.ranks import ALPHA, Evidence


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    NOISE = "noise"


@dataclass(frozen=True)
class Change:
    difference: float  # The final score less the live one, in the metric's own direction.
    interval: tuple[float, float] | None  # 95%, for this change alone. None if a resample has no score.
    verdict: Verdict


@dataclass(frozen=True)
class Move:
    change: Change
    # Less the other runs' mean change, since an easy share lifts them all. Its verdict allows for the number of
    # runs. None for a run that has no others.
    against_field: Change | None


class Sides(NamedTuple):
    live: Evidence
    final: Evidence


class _Test(NamedTuple):
    gain: float
    margin: float
    p: float

    def change(self, is_significant: bool, sign: int) -> Change:
        difference = round(sign * self.gain, DECIMALS) + 0.0
        low, high = (round(difference + side * self.margin, DECIMALS) for side in (-1, 1))
        direction = Verdict.BETTER if self.gain > 0 else Verdict.WORSE
        interval = None if math.isnan(self.margin) else (low, high)
        return Change(difference, interval, direction if is_significant else Verdict.NOISE)


def change(live: Evidence, final: Evidence, sign: int = 1) -> Change:
    """Of one run. `sign` is the ranking metric's, by which its evidence was multiplied."""
    test = _test(_values(live), _values(final), Sides(live, final))
    return test.change(test.p <= ALPHA, sign)


def moves(runs: Sequence[tuple[Evidence, Evidence]], sign: int = 1) -> list[Move]:
    """Of each team's run, from its evidence on the live share and on the rest."""
    sides = [Sides(*run) for run in runs]
    tests = _against_field(sides)
    bar, _level = ranks.holm(np.array([test.p for test in tests.values()]))
    relative = {place: test.change(test.p < bar, sign) for place, test in tests.items()}
    return [Move(change(*run, sign), relative.get(place)) for place, run in enumerate(sides)]


def _against_field(runs: Sequence[Sides]) -> dict[int, _Test]:
    """A run that moves far leaves the field, or all the others would seem to move the other way."""
    values = np.array([[_values(side) for side in run] for run in runs])
    defined = [place for place in range(len(runs)) if not np.isnan(values[place]).any()]
    if len(defined) < 2:
        return {}
    field = _Field([runs[place] for place in defined], values[defined])
    field.shed_far_movers()
    return dict(zip(defined, field.tests(), strict=True))


class _Field:
    """The runs against whose mean change each run is tested. A run is named by its place in the list."""

    def __init__(self, runs: Sequence[Sides], values: Floats) -> None:
        self._runs = runs
        self._values = values  # By run and side: the score, and then the replicates.
        self._is_member = np.ones(len(runs), dtype=bool)
        self._unlike: dict[int, int | None] = {}  # For a run, a member that differs from it, if one does.

    def tests(self) -> list[_Test]:
        total = self._values[self._is_member].sum(axis=0)
        size = int(self._is_member.sum())
        tests = []
        for place, is_member in enumerate(self._is_member.tolist()):
            others = (total - is_member * self._values[place]) / (size - is_member)
            live, final = self._values[place] - others
            test = _test(live, final, self._runs[place])
            tests.append(test if test.p > ALPHA or self._is_apart(place) else test._replace(p=1))
        return tests

    def shed_far_movers(self) -> None:
        """One at a time, while most runs stay. Each step works on covariances, and reads no replicate again."""
        replicates = self._values[:, :, 1:].swapaxes(0, 1)
        covariances = np.array([np.cov(side, bias=True) for side in replicates])
        variances = covariances.diagonal(axis1=1, axis2=2)
        with_total = covariances.sum(axis=2)  # Each run's covariance with the sum of the members.
        gains = self._values[:, 1, 0] - self._values[:, 0, 0]

        for size in range(len(self._runs), len(self._runs) // 2 + 1, -1):
            members = np.flatnonzero(self._is_member)
            with_mean = with_total[:, members] / size
            about_mean = variances[:, members] - 2 * with_mean + with_mean.mean(axis=1, keepdims=True)
            stretch = size / (size - 1)  # A member is farther from the others than from the mean with itself.
            relative_gains = np.round(stretch * (gains[members] - gains[members].mean()), DECIMALS)
            errors = _error(stretch**2 * np.maximum(about_mean, 0), self._runs[0])
            p = _p(relative_gains, errors, self._runs[0])

            farthest_first = np.lexsort((-np.abs(relative_gains), p))
            far = members[farthest_first[p[farthest_first] <= ALPHA / size]]
            leaving = next(filter(self._is_apart, far.tolist()), None)
            if leaving is None:
                return
            self._is_member[leaving] = False
            with_total -= covariances[:, leaving]

    def _is_apart(self, place: int) -> bool:
        """The search is made again only when the member that it found has left."""
        unlike = self._unlike.get(place)
        if place not in self._unlike or (unlike is not None and not self._is_member[unlike]):
            members = np.flatnonzero(self._is_member).tolist()
            unlike = next((other for other in members if _differ(self._runs[place], self._runs[other])), None)
            self._unlike[place] = unlike
        return unlike is not None


def _differ(first: Sides, second: Sides) -> bool:
    """In enough units for the normal approximation."""
    pairs = [(one.fingerprints, other.fingerprints) for one, other in zip(first, second, strict=True)]
    if sum(np.count_nonzero(one != other) for one, other in pairs) <= ranks.FEW_UNITS:
        return False  # This spares the sorting below.
    return sum(ranks.units_apart(one, other) for one, other in pairs) > ranks.FEW_UNITS


def _values(evidence: Evidence) -> Floats:
    return np.append(evidence.score, evidence.replicates)


def _test(live: Floats, final: Floats, sides: Sides) -> _Test:
    """Each array is a score and then its replicates. The two parts' replicates are never paired."""
    error = float(_error(np.array([live[1:].var(), final[1:].var()]), sides))
    gain = round(float(final[0] - live[0]), DECIMALS)
    margin = error * student.from_normal(NORMAL_975, _pooled_units(sides))
    [p] = _p(np.array([gain]), np.array([error]), sides).tolist()
    return _Test(gain, margin, p)


def _error(variances: Floats, sides: Sides) -> Floats:
    """Of a gain, from the variances on the live share and on the rest.

    Both parts are drawn from one test set, so their units' variance is pooled. A small share that a run happens to
    get all right would otherwise seem to have no noise.
    """
    units = np.array([side.effective_units for side in sides])
    pooled = units**2 @ variances / units.sum() * (1 / units).sum()
    # A jackknife counts its groups as units, and pooling by those can understate the variance.
    return np.asarray(np.sqrt(np.maximum(pooled, variances.sum(axis=0))))


def _p(gains: Floats, errors: Floats, sides: Sides) -> Floats:
    errors_apart = np.abs(gains) / np.maximum(errors, ranks.NO_ERROR)
    deviates = student.as_normal(errors_apart, _pooled_units(sides)) / math.sqrt(2)
    p = np.array([math.erfc(deviate) for deviate in deviates.tolist()])
    return np.where((gains == 0) | np.isnan(errors), 1.0, p)


def _pooled_units(sides: Sides) -> float:
    return sum(side.effective_units for side in sides) - 1
