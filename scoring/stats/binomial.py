"""The interval of the 2006 bakeoff, which treats every word or name as an independent trial."""

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Floats, ratio


def half_width(proportion: ArrayLike, trials: ArrayLike) -> Floats:
    """C = 2·√(p(1−p)/n), or NaN without trials."""
    p = np.asarray(proportion, dtype=np.float64)
    return 2 * np.sqrt(ratio(p * (1 - p), np.asarray(trials), otherwise=np.nan))
