"""What tagged training data says of each word."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Bools, bounds_of, intern, places_in
from scoring.formats.document import Tags


@dataclass(frozen=True)
class Lexicon:
    """The words of tagged training data, with their tags."""

    words: list[str]
    is_ambiguous: Bools
    commonest: list[str]
    commonest_of_all: str

    def tags_of(self, words: Iterable[str]) -> list[str]:
        """Each word's most frequent tag, or else the most frequent of all."""
        best = dict(zip(self.words, self.commonest, strict=True))
        return [best.get(word, self.commonest_of_all) for word in words]


def of(tokens: Iterable[str], token_tags: Tags) -> Lexicon:
    ids, names = token_tags
    # Ties go to the alphabet, so that the order of the training sentences changes nothing.
    alphabet = sorted(names)
    tags = places_in(names, alphabet)[ids]
    numbers, words = intern(tokens)
    pairs, times = np.unique(numbers * len(names) + tags, return_counts=True)
    word_of_pair, tag_of_pair = np.divmod(pairs, len(names))
    tags_of_word = np.bincount(word_of_pair)
    commonest = tag_of_pair[np.lexsort((-times, word_of_pair))[bounds_of(tags_of_word)[:-1]]]
    return Lexicon(
        words,
        tags_of_word > 1,
        [alphabet[tag] for tag in commonest.tolist()],
        alphabet[np.bincount(tags).argmax()],
    )
