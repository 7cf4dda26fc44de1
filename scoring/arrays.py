"""Array types, and the few array idioms that several modules share."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Codes = NDArray[np.uint32]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Numbers = NDArray[Any]


def to_codes(text: str) -> Codes:
    """numpy holds a string as its code points, and copies it several times quicker than a codec does."""
    return np.array([text]).view(np.uint32)[: len(text)]


def to_narrow_codes(text: str) -> Numbers:
    """The same, in a byte each if the text is ASCII."""
    return np.frombuffer(text.encode(), np.uint8) if text.isascii() else to_codes(text)


def to_text(codes: Codes) -> str:
    return str(np.ascontiguousarray(codes, dtype="<u4").data, "utf-32-le")


def joined(pieces: Sequence[Numbers]) -> Numbers:
    """Like np.concatenate, without copying a lone piece."""
    return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)


def bounds_of(lengths: ArrayLike) -> Ints:
    """Where pieces of these lengths begin when laid end to end, and where the last one ends."""
    bounds = np.zeros(np.size(lengths) + 1, dtype=np.intp)
    np.asarray(lengths).cumsum(dtype=np.intp, out=bounds[1:])
    return bounds


def compact(numbers: Numbers) -> Numbers:
    """Whole numbers from 0, in the fewest bytes that hold them. Arithmetic on them may overflow."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)), copy=False)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The positions of several stretches, one stretch after another."""
    if (lengths == 1).all():  # As in Chinese text with a character a line.
        return starts
    if not lengths.all():
        filled = np.flatnonzero(lengths)
        starts, lengths = starts[filled], lengths[filled]
    # Each position is one more than the last, except where a stretch begins. That is quicker than np.repeat.
    bounds = bounds_of(lengths)
    shifts = starts - bounds[:-1]
    steps = np.ones(bounds[-1], dtype=np.intp)
    steps[:1] = shifts[:1]
    steps[bounds[1:-1]] = shifts[1:] - shifts[:-1] + 1
    return np.cumsum(steps, out=steps)


def count_between(positions: Ints, bounds: Ints) -> Ints:
    """How many of the sorted positions fall between each bound and the next."""
    return np.diff(np.searchsorted(positions, bounds))


def piece_at(positions: ArrayLike, bounds: Ints) -> Ints:
    """The piece that holds each position, such as its sentence or its line."""
    return np.asarray(np.searchsorted(bounds, np.asarray(positions), side="right") - 1)


def places_in(names: Iterable[str], known: Iterable[str], otherwise: int = -1) -> Ints:
    places = {name: place for place, name in enumerate(known)}
    return np.array([places.get(name, otherwise) for name in names], dtype=np.intp)


def is_among(values: Ints, known: Ints) -> Bools:
    """Like np.isin, which imports numpy.ma and so slows the command's start."""
    known = np.sort(known)
    return np.searchsorted(known, values) < np.searchsorted(known, values, side="right")


def intern(strings: Iterable[str]) -> tuple[Ints, list[str]]:
    """Number the distinct strings in order of appearance: each one's number, and the strings by number."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, strings), np.intp), list(numbers)


def ratio(part: Numbers, whole: Numbers, otherwise: float = 0.0) -> Floats:
    result = np.full(np.broadcast(part, whole).shape, otherwise, dtype=np.float64)
    np.divide(part, whole, out=result, where=whole != 0)
    return result
