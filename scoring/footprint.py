"""An estimate of the memory that prepared data holds, for caches that are bounded by size."""

import sys
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from itertools import islice
from types import FunctionType, MethodType, ModuleType

import numpy as np

SAMPLE = 200  # A larger collection is estimated from this many of its members.


def footprint(root: object) -> int:
    """The bytes of a value's arrays, strings, collections and attributes. What they share counts once."""
    total = 0
    counted: dict[int, object] = {}  # Holding each value keeps its id from being used again.
    waiting = [(root, 1)]  # Each value, and how many values of a sampled collection it stands for.
    while waiting:
        value, weight = waiting.pop()
        if id(value) in counted:
            continue
        counted[id(value)] = value
        total += weight * sys.getsizeof(value)
        for members in _contents(value):
            step = 1 + len(members) // SAMPLE
            waiting += [(member, weight * step) for member in islice(members, 0, None, step)]
    return total


def _contents(value: object) -> list[Collection[object]]:
    match value:
        case str() | bytes() | int() | float() | type() | ModuleType():
            return []
        case np.ndarray():
            # A view's size leaves out the array that it keeps alive.
            return [[value.base], value.ravel() if value.dtype == object else []]
        case dict():
            return [value.keys(), value.values()]
        case list() | tuple() | set() | frozenset() | deque():
            return [value]
        case FunctionType() | MethodType() | partial():  # A task's reviewer may be any of these.
            return [_bound_values(value)]
    return [[object.__getstate__(value)]]  # Its attributes, with or without slots.


def _bound_values(function: FunctionType | MethodType | partial[object]) -> list[object]:
    if isinstance(function, MethodType):
        return [function.__self__]
    if isinstance(function, partial):
        return [function.func, function.args, function.keywords]
    values = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable was never assigned.
            values.append(cell.cell_contents)
    return values
