"""Answers that stand outright in a file, as a reference translation does."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from scoring import hidden
from scoring.exposure.finder import Finder
from scoring.exposure.letters import letters_of, spaced_alike
from scoring.exposure.probe import sampled
from scoring.exposure.shown import Shown

# A text of this many letters, or a phrase of half as many, is in no file by chance. An ideograph counts as three.
TELLING_LETTERS = 20
PHRASE_WORDS = 3
FIRST_IDEOGRAPH = "\u2e80"
TELLING_BITS = 40  # The same, for a run of short texts.
LONGEST_RUN = 200
SCOUTS = 40


class Unit(NamedTuple):
    letters: list[str]  # Any of these gives the answer away, wherever it stands.
    cells: list[str]  # These do so only as a whole line or field, since the input has their letters.


@dataclass(frozen=True)
class Texts:
    marked: Sequence[Unit]

    @classmethod
    def of(cls, texts: hidden.Texts, test_input: str) -> "Texts":
        references = [list(map(spaced_alike, reference)) for reference in texts.references]
        given = set(map(spaced_alike, texts.sources or test_input.split("\n")))
        # What a correction task leaves as it is marks nothing. But an input may be a reference by mistake.
        is_copy = any(given.issuperset(filter(None, reference)) for reference in references)
        letters = list(map(letters_of, references))
        signs = list(map(_Signs, references, letters))
        marked = []
        for row, versions in enumerate(zip(*references, strict=True)):
            if any(versions) and (is_copy or given.isdisjoint(filter(None, versions))):
                marked.append(row)
        chosen = sampled(marked)
        candidates = [[(sign.of(row), sign.texts[row]) for sign in signs] for row in chosen]
        finder = Finder(sign for unit in candidates for sign, _text in unit)
        shown = Shown(test_input, finder)
        in_input = {} if is_copy else shown.found_in(shown.whole)
        units = [
            Unit(
                [sign for sign, _text in unit if sign and sign not in in_input],
                [text for sign, text in unit if sign in in_input],
            )
            for unit in candidates
        ]
        return cls(units)

    @property
    def units(self) -> int:
        return len(self.marked)

    def strings(self) -> Iterable[str]:
        return (letters for unit in self.marked for letters in unit.letters)

    def held(self, shown: Shown, is_its_input: bool) -> float:
        found = [shown.found_in(column) for column in shown.columns]

        def holds(unit: Unit) -> bool:
            is_found = any(letters in strings for letters in unit.letters for strings in found)
            return is_found or any(cell in shown.exact_cells for cell in unit.cells)

        return sum(map(holds, self.marked)) if any(map(holds, self._scouts)) else 0

    @cached_property
    def _scouts(self) -> Sequence[Unit]:
        return sampled(self.marked, SCOUTS)


class _Signs:
    """The letters by which each text of one reference is known. A short text needs its neighbours for that."""

    def __init__(self, texts: list[str], letters: list[str]) -> None:
        self.texts = texts
        self._letters = letters
        self._times = Counter(letters)

    def of(self, row: int) -> str:
        if not self._letters[row]:
            return ""
        if self._is_telling(row):
            return self._letters[row]
        last = len(self.texts) - 1
        after = self._run(range(row, min(row + LONGEST_RUN, last) + 1))
        rows = after or self._run(range(row, max(row - LONGEST_RUN, 0) - 1, -1))
        return "".join(self._letters[place] for place in sorted(rows))

    def _run(self, rows: range) -> range:
        """The first of these rows that are telling together, or none."""
        bits = 0.0
        for count, row in enumerate(rows, 1):
            # A repeat adds nothing, or a sorted list of labels would be found in any other.
            if count == 1 or self._letters[row] != self._letters[row - rows.step]:
                bits += math.log2(len(self.texts) / self._times[self._letters[row]])
            if bits >= TELLING_BITS or self._is_telling(row):
                return rows[:count]
        return rows[:0]

    def _is_telling(self, row: int) -> bool:
        letters = self._letters[row]
        opening = letters[:TELLING_LETTERS]
        length = len(opening) + 2 * sum(letter >= FIRST_IDEOGRAPH for letter in opening)
        is_phrase = self.texts[row].count(" ") >= PHRASE_WORDS - 1
        is_rare = self._times[letters] <= max(2, len(self.texts) // 1000)
        return is_rare and length * (1 + is_phrase) >= TELLING_LETTERS
