"""How much memory an object holds, for caches that are bounded by size."""

import gc
import sys
from types import FunctionType, ModuleType

import numpy as np

SAMPLE = 200  # Of a larger container's parts, so many stand for all.


def footprint(root: object) -> int:
    """About the bytes of all that it reaches, short of modules and classes, which everything shares."""
    total, seen, waiting = 0, set[int](), [(root, 1)]
    while waiting:
        item, times = waiting.pop()
        if id(item) not in seen and not isinstance(item, type | ModuleType):
            seen.add(id(item))
            total += times * sys.getsizeof(item)
            for parts in _parts(item):
                step = 1 + len(parts) // SAMPLE
                waiting += [(part, times * step) for part in parts[::step]]
    return total


def _parts(item: object) -> list[list[object]]:
    if isinstance(item, np.ndarray):
        return [[item.base]]  # A view's size leaves out the data that it keeps alive.
    if isinstance(item, FunctionType):
        return [[item.__closure__]]
    return [list(item), list(item.values())] if isinstance(item, dict) else [gc.get_referents(item)]
