"""A set of whole numbers that is asked about an array of keys at a time."""

import numpy as np

from scoring.arrays import Ints, Numbers, bounds_of, compact

SLOTS_PER_KEY = 2  # At least.


class Lookup:
    """The place of each key among some known ones, from 1, or 0 if it is not there.

    A table says where the keys with the same first bits begin. If they are evenly spread, a search nearly always ends
    after one step. The rest are binary searches, which no choice of keys can make slow.
    """

    def __init__(self, known: Ints) -> None:
        """The keys are distinct and in order. They lie between 0 and the largest integer."""
        self._keys = np.concatenate(([-1], known, [np.iinfo(np.intp).max]))
        largest = int(known.max(initial=0))
        self._shift = (largest // (2 * SLOTS_PER_KEY * len(self._keys))).bit_length()
        self._firsts: Numbers = compact(bounds_of(np.bincount(known >> self._shift)) + 1)

    def find(self, keys: Ints) -> Ints:
        places = self._firsts.take(keys >> self._shift, mode="clip").astype(np.intp)
        places += self._keys.take(places) < keys
        nearest = self._keys.take(places)
        [further] = (nearest < keys).nonzero()
        places[further] = searched = self._keys.searchsorted(keys[further])
        nearest[further] = self._keys[searched]
        places *= nearest == keys
        return places
