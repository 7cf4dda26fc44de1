"""What many runs have in common: mistakes that may be the truth's, and pairs that may be one system."""

import zlib
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import ratio
from scoring.tasks.reviews.base import Mistake, Review

FEWEST_VOTERS = 3
NEARLY_ALL = 0.8
NEARLY_THE_SAME = 0.8


@dataclass(frozen=True)
class Twins:
    first: int  # Places in the order of adding.
    second: int
    same: int  # Rows in which both make the very same mistakes.
    wrong: int  # Rows in which either makes any.

    @property
    def likeness(self) -> float:
        return self.same / self.wrong if self.wrong else 1


class Consensus:
    """Takes runs one at a time, and keeps only their votes and a hash for each row."""

    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._teams: list[Hashable] = []
        self._hashes: list[NDArray[np.uint32]] = []
        self._votes: Counter[Mistake] = Counter()
        self._voters: set[Hashable] = set()
        self._outputs: set[bytes] = set()

    @property
    def voters(self) -> int:
        return len(self._voters)

    def add(self, team: Hashable, review: Review) -> None:
        """A team votes with the first of its runs that is not a copy of another voter's."""
        hashes = [0] * self._rows
        for mistake in review.mistakes:
            hashes[mistake.row] = zlib.crc32(repr(mistake).encode(), hashes[mistake.row]) | 1
        output = np.array(hashes, dtype=np.uint32)
        self._teams.append(team)
        self._hashes.append(output)
        if team not in self._voters and output.tobytes() not in self._outputs:
            self._voters.add(team)
            self._outputs.add(output.tobytes())
            self._votes.update(set(review.mistakes))

    def suspects(self) -> list[tuple[Mistake, int]]:
        """The mistakes that nearly all voters make in the same way, with their votes.

        Omissions come last: runs agree on those whenever an item is hard.
        """
        needed = max(FEWEST_VOTERS, NEARLY_ALL * self.voters)
        shared = ((mistake, votes) for mistake, votes in self._votes.items() if votes >= needed)
        return sorted(shared, key=lambda pair: (not pair[0].given, -pair[1], pair[0]))

    def twins(self) -> list[Twins]:
        """Runs of different teams. Right answers agree by nature, so only mistakes are compared."""
        return sorted(self._twins(), key=attrgetter("likeness"), reverse=True)

    def _twins(self) -> Iterator[Twins]:
        hashes = np.array(self._hashes, dtype=np.uint32).reshape(-1, self._rows)
        wrong_rows = (hashes != 0).sum(axis=1)
        for first, first_hashes in enumerate(hashes):
            faulty = np.flatnonzero(first_hashes)
            others = hashes[first + 1 :, faulty]
            same = (others == first_hashes[faulty]).sum(axis=1)
            wrong = wrong_rows[first] + wrong_rows[first + 1 :] - (others != 0).sum(axis=1)
            for place in np.flatnonzero(ratio(same, wrong, otherwise=1) >= NEARLY_THE_SAME).tolist():
                second = first + 1 + place
                if self._teams[first] != self._teams[second]:
                    yield Twins(first, second, int(same[place]), int(wrong[place]))
