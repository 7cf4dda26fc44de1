"""A run's figures where they are very many, as with one for each of 2,000 classes.

A dictionary takes a hundred bytes a figure, and each table and language would have its own.
"""

import math
from array import array
from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import sha256
from weakref import WeakValueDictionary

from pydantic_core import from_json

FEWEST_PACKED = 100  # Fewer are read more quickly from a dictionary.

Figures = Mapping[str, float | None]


class PackedFigures(Figures):
    __slots__ = ("__weakref__", "_places", "_values")

    def __init__(self, places: dict[str, int], figures: Figures) -> None:
        self._places = places
        self._values = array(
            "d", [math.nan if value is None else value for value in map(figures.get, places)]
        )

    def __getitem__(self, key: str) -> float | None:
        value = self._values[self._places[key]]
        return None if math.isnan(value) else value

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


class Packer:
    """For one list of columns. All tables that hold the same figures share them."""

    def __init__(self, keys: tuple[str, ...]) -> None:
        self._places = {key: place for place, key in enumerate(keys)}
        self._in_use: WeakValueDictionary[bytes, PackedFigures] = WeakValueDictionary()

    def pack(self, json: str) -> PackedFigures:
        digest = sha256(json.encode()).digest()
        packed = self._in_use.get(digest)
        if packed is None:
            packed = self._in_use[digest] = PackedFigures(self._places, from_json(json))
        return packed


@lru_cache(16)
def packer_for(keys: tuple[str, ...]) -> Packer:
    return Packer(keys)
