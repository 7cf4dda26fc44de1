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
    field = set(defined)
    while True:
        members = sorted(field)
        total = values[members].sum(axis=0)
        tests = {}
        for place in defined:
            is_member = place in field
            others = (total - is_member * values[place]) / (len(field) - is_member)
            live, final = values[place] - others
            test = _test(live, final, runs[place])
            is_apart = test.p > ALPHA or any(_differ(runs[place], runs[other]) for other in members)
            tests[place] = test if is_apart else test._replace(p=1)
        farthest = min(members, key=lambda place: (tests[place].p, -abs(tests[place].gain)))
        if tests[farthest].p > ALPHA / len(field) or len(field) <= len(defined) // 2 + 1:
            return tests
        field.remove(farthest)


def _differ(first: Sides, second: Sides) -> bool:
    """In enough units for the normal approximation."""
    pairs = zip(first, second, strict=True)
    return (
        sum(ranks.units_apart(one.fingerprints, other.fingerprints) for one, other in pairs) > ranks.FEW_UNITS
    )


def _values(evidence: Evidence) -> Floats:
    return np.append(evidence.score, evidence.replicates)


def _test(live: Floats, final: Floats, sides: Sides) -> _Test:
    """Each array is a score and then its replicates. The two parts' replicates are never paired.

    Both parts are drawn from one test set, so their units' variance is pooled. A small share that a run happens to
    get all right would otherwise seem to have no noise.
    """
    units = np.array([side.effective_units for side in sides])
    variances = np.array([live[1:].var(), final[1:].var()])
    pooled = units**2 @ variances / units.sum() * (1 / units).sum()
    # A jackknife counts its groups as units, and pooling by those can understate the variance.
    error = math.sqrt(max(pooled, variances.sum()))
    pooled_units = float(units.sum()) - 1
    gain = round(float(final[0] - live[0]), DECIMALS)
    margin = error * student.from_normal(NORMAL_975, pooled_units)
    if gain == 0 or math.isnan(error):
        return _Test(gain, margin, 1)
    errors_apart = np.array(abs(gain) / max(error, ranks.NO_ERROR))
    return _Test(gain, margin, math.erfc(student.as_normal(errors_apart, pooled_units) / math.sqrt(2)))
