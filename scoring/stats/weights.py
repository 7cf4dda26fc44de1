"""Many trials at once: a trial gives each unit a weight, so its sums are a row of one matrix product."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats, Numbers

SEED = 2006
CACHE_CELLS = 2**16  # Weights that are drawn or multiplied at a time: they fit in the processor's cache.

Weights = NDArray[np.uint8]  # By trial and unit.


def blocks(trials: int, units: int) -> list[tuple[int, int]]:
    """The first trial and the height of each block of weights: tall enough to multiply well, and small in memory."""
    step = max(8, min(256, 2**24 // units) // 2 * 2)
    return [(first, min(step, trials - first)) for first in range(0, trials, step)]


def weighted_sums(weights: Iterable[Weights], tallies: Sequence[Numbers]) -> list[Floats]:
    """For each tally, its column sums under each row of weights. No row may add up to more than the tally's length."""
    # Single precision is twice as fast, and exact for whole numbers whose sums cannot reach 2²⁴.
    kind: Any = np.float32 if all(map(_has_small_sums, tallies)) else np.float64
    joined = np.hstack(tallies, dtype=kind)

    def product(block: Weights) -> Any:
        step = max(1024, CACHE_CELLS // len(block))
        tiles = (slice(start, start + step) for start in range(0, len(joined), step))
        return sum(block[:, tile].astype(kind) @ joined[tile] for tile in tiles)

    sums = np.vstack([product(block) for block in weights], dtype=np.float64)
    return np.hsplit(sums, len(tallies))


def _has_small_sums(tally: Numbers) -> bool:
    return tally.dtype.kind in "iu" and max(int(tally.max()), -int(tally.min())) * len(tally) < 2**24
