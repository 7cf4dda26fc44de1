"""Whether the order of items, their ids or one of their fields says something of the answers.

Each is put as an order of the items. If it says nothing, neighbours in it share their answer as often as in a
random order. That count's mean and variance are known exactly (Wald and Wolfowitz's test of runs).
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from scoring.arrays import Ints

LEVEL = 0.01  # For all the orders that are tried, together.
# How strongly a field must predict the answers to be pointed out, and to be held back until it is named.
NOTABLE = 0.1
DECISIVE = 0.8
BLOCKS = 20  # Of a large test set, this many stretches are looked at.
BLOCK_ITEMS = 1000
MOST_ID_PARTS = 4
FEWEST_PAIRS = 20  # That are expected by chance, for their count to be taken as normal.
DIGITS = re.compile(r"(\d+)")
ID_PART = re.compile(r"[^\W_]+")


class Agreement(NamedTuple):
    """The share of neighbours that have the same answer."""

    observed: float
    by_chance: float
    p: float

    @property
    def strength(self) -> float:
        """0 for chance, and 1 if neighbours always agree."""
        return (self.observed - self.by_chance) / (1 - self.by_chance) if self.by_chance < 1 else 0.0


def order_predicts(classes: Ints, subsets: Sequence[Ints] = ()) -> bool:
    """`subsets` has the rows of each label, where an item may have several."""
    rows = _sample(len(classes))
    # Taking every second item finds a pattern such as a, a, b, b.
    return _any_predicts([rows, np.concatenate((rows[::2], rows[1::2]))], classes, subsets)


def ids_predict(ids: Sequence[str], classes: Ints, subsets: Sequence[Ints] = ()) -> bool:
    rows = _sample(len(classes))
    sampled = [ids[row] for row in rows]
    orders = {tuple(_sorted_by(list(map(key, sampled)))) for key in _ways_to_sort(sampled)}
    return _any_predicts([rows[list(order)] for order in orders], classes, subsets)


def ids_spell_answers(ids: Sequence[str], classes: Ints) -> bool:
    """As pos_0 and neg_0 do."""
    rows = _sample(len(classes))
    agreement = field_agreement([DIGITS.sub("", ids[row]) for row in rows], classes[rows])
    return agreement is not None and agreement.strength >= DECISIVE


def field_agreement(values: Sequence[str], classes: Ints) -> Agreement | None:
    """How often items that are alike in a field agree. None if that could be chance, or the field is free text."""
    rows = _sample(len(classes))
    sampled = [values[row] for row in rows]
    keys: Sequence[Any]
    try:
        keys = [float(value.replace(",", ".") or "-inf") for value in sampled]
    except ValueError:
        is_prose = 2 * sum(" " in value or not value.isascii() for value in sampled) > len(sampled)
        if is_prose and 2 * len(set(sampled)) > len(sampled):
            return None
        keys = sampled
    agreement = neighbours(classes[rows][_sorted_by(keys)])
    return agreement if agreement.p < LEVEL and agreement.strength > 0 else None


def _any_predicts(orders: list[Ints], classes: Ints, subsets: Sequence[Ints]) -> bool:
    """The order and the ids each have half of the level. The whole answers share theirs with any subsets."""
    level = LEVEL / 2 / len(orders) / (2 if subsets else 1)
    for order in orders:
        place_of = np.full(len(classes), -1)
        place_of[order] = np.arange(len(order))
        by_subset = (_subset_p(place_of[rows], len(order)) for rows in subsets)
        if neighbours(classes[order]).p < level or any(p < level / len(subsets) for p in by_subset):
            return True
    return False


def _subset_p(places: Ints, items: int) -> float:
    """Of a label at these places. Two neighbours with a rare one are a rare event, and far from normal."""
    is_member = np.zeros(items, dtype=bool)
    is_member[places[places >= 0]] = True
    is_rarer = is_member if 2 * np.count_nonzero(is_member) <= items else ~is_member
    size = int(np.count_nonzero(is_rarer))
    expected = size * (size - 1) / items
    if expected >= FEWEST_PAIRS:
        return neighbours(is_member.astype(np.intp)).p
    pairs = int(np.count_nonzero(is_rarer[1:] & is_rarer[:-1]))
    if pairs <= expected:
        return 1.0
    # Poisson's tail, bounded by a geometric series.
    first_term = math.exp(pairs * math.log(expected) - expected - math.lgamma(pairs + 1))
    return first_term / (1 - expected / (pairs + 1))


def _sample(items: int) -> Ints:
    if items <= BLOCKS * BLOCK_ITEMS:
        return np.arange(items)
    starts = np.linspace(0, items - BLOCK_ITEMS, BLOCKS).astype(np.intp)
    return (starts[:, None] + np.arange(BLOCK_ITEMS)).ravel()


def _ways_to_sort(ids: list[str]) -> Iterator[Callable[[str], Any]]:
    yield _naturally
    yield lambda id: id[::-1]  # For an ending, as in 17_pos, or for even and odd.
    if len({DIGITS.sub("", id) for id in ids}) > 1:
        yield lambda id: DIGITS.sub("", id)
    parts = min(len(ID_PART.findall(id)) for id in ids)
    for place in range(1, min(parts - 1, MOST_ID_PARTS)):
        yield lambda id, place=place: _naturally(ID_PART.findall(id)[place])  # type: ignore[misc]


def _naturally(id: str) -> str:
    """A key that sorts 9 before 10."""
    return DIGITS.sub(lambda digits: digits[0].zfill(20), id) if not _is_hash(id) else id


def _is_hash(id: str) -> bool:
    return len(id) >= 16 and not id.isdecimal() and re.fullmatch("[0-9a-f-]+", id) is not None


def _sorted_by(keys: Sequence[Any]) -> list[int]:
    """Ties are in a random order, so that the file's own order plays no part."""
    shuffled = np.random.default_rng(0).permutation(len(keys)).tolist()
    return sorted(shuffled, key=keys.__getitem__)


def neighbours(answers: Ints) -> Agreement:
    items = len(answers)
    if items < 4:
        return Agreement(0, 0, 1)
    sizes = np.bincount(answers).astype(np.float64)
    pairs = sizes * (sizes - 1)
    triples = pairs * (sizes - 2)
    two_pairs = pairs.sum() ** 2 - 4 * triples.sum() - 2 * pairs.sum()
    mean = pairs.sum() / items
    # The count's square sums over one pair twice, two pairs that overlap, and two that do not.
    square = mean + (2 * triples.sum() + two_pairs) / (items * (items - 1))
    deviation = max(square - mean**2, 0) ** 0.5
    agreeing = int(np.count_nonzero(answers[1:] == answers[:-1]))
    distance = max(abs(agreeing - mean) - 0.5, 0)
    p = 2 * NormalDist().cdf(-distance / deviation) if deviation > 1e-6 else 1
    return Agreement(agreeing / (items - 1), mean / (items - 1), p)
