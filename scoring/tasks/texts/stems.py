"""Stems for the words of a run that the references lack. Stemming is slow, so only those that could match get one."""

import numpy as np

from scoring.arrays import Ints, Numbers, joined
from scoring.tasks.texts import porter
from scoring.tasks.texts.inventory import Inventory
from scoring.tasks.texts.tokens import Tokens
from scoring.tasks.texts.vocabulary import FIRST_SYMBOL, UNKNOWN

LONGEST_UNSTEMMED = 3
BEGINNING_LETTERS = 4  # As bytes, they fill a symbol.
PLACES = np.arange(BEGINNING_LETTERS)[:, None]
# If a stem's beginning is shorter, a word with that stem goes on with one of these letters, or with a doubled one.
OPENS_SUFFIX = np.array([chr(code) in "aefilnsy" for code in range(256)])


def stemmed(word: str) -> str:
    return porter.stem(word) if len(word) > LONGEST_UNSTEMMED and word.isascii() else word


class Stems:
    def __init__(self, symbols: dict[str, int], references: list[tuple[Ints, Numbers]]) -> None:
        """The stems are in the order of their symbols. A reference has a segment and a symbol for each word."""
        self._symbols = symbols
        beginnings = np.array([0] * FIRST_SYMBOL + list(map(_beginning, symbols)), dtype=np.uint32)
        segments, words = map(joined, zip(*references, strict=True))
        self._beginnings = Inventory.of_words(segments, beginnings[words])

    def settle_unknown(self, symbols: Numbers, tokens: Tokens, segments: Ints) -> None:
        """Give its symbol to each word that may begin as a stem of its segment does."""
        [unknown] = ((symbols == UNKNOWN) & (tokens.ends - tokens.starts > LONGEST_UNSTEMMED)).nonzero()
        # Each word has a column, with a row for each length of its beginning.
        letters = tokens.codes.take(tokens.starts.take(unknown) + PLACES).astype(np.uint8)
        beginnings = (letters << 8 * PLACES).cumsum(axis=0).astype(np.uint32)
        may_end = np.ones(letters.shape, dtype=bool)
        may_end[:-1] = OPENS_SUFFIX.take(letters[1:]) | (letters[1:] == letters[:-1])
        candidates = np.broadcast_to(unknown, letters.shape)[may_end]
        likely = candidates[self._beginnings.find(segments.take(candidates), beginnings[may_end]) > 0]
        words = tokens.strings(likely)
        found = {word: self._symbols.get(stemmed(word), UNKNOWN) for word in set(words)}
        symbols[likely] = list(map(found.__getitem__, words))


def _beginning(stem: str) -> int:
    return int.from_bytes(porter.kept(stem).encode()[:BEGINNING_LETTERS], "little")
