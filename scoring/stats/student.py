"""Student's t in place of the normal distribution, for test sets with few units or a few heavy ones.

With some dozens of uneven documents, the bootstrap's spread is itself uncertain, and normal tails are far too thin
at the levels that Holm needs. Wallace's (1959) approximation turns a t into the normal deviate with the same tail.
"""

import math

import numpy as np

from scoring.arrays import Floats, Numbers


def effective_units(weights: Numbers) -> float:
    """Kish's count: as many equal units as would give the same precision."""
    squares = float(np.square(weights, dtype=np.float64).sum())
    return round(float(weights.sum()) ** 2 / squares, 6) if squares else float(len(weights))


def as_normal(errors_apart: Floats, units: float) -> Floats:
    """From a gap in bootstrap standard errors to the normal deviate that is as rare."""
    freedom, factor = _terms(units)
    return np.asarray(np.sqrt(freedom * np.log1p(errors_apart**2 / (freedom + 1))) * factor)


def from_normal(deviate: float, units: float) -> float:
    freedom, factor = _terms(units)
    return math.sqrt((freedom + 1) * math.expm1((deviate / factor) ** 2 / freedom))


def _terms(units: float) -> tuple[float, float]:
    # Dividing by freedom + 1 above makes up for the one unit's share by which the bootstrap's variance is too small.
    freedom = max(1, units - 1)
    return freedom, (8 * freedom + 1) / (8 * freedom + 3)
