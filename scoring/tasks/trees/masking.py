"""Some sentences of a treebank. A run has its own sentences, so it cannot be cut down: the others are masked."""

from dataclasses import dataclass, replace

import numpy as np

from scoring.arrays import Bools, Ints, Numbers, bounds_of
from scoring.formats.document import Document, Tags
from scoring.formats.trees.treebank import ROOT, Treebank


@dataclass(frozen=True)
class Masked(Treebank):
    """Each stretch of other sentences is one word without a form, so that no pairing can depend on them."""

    rows: Ints  # The sentences that are real.

    def signed(self) -> list[Numbers | list[str]]:
        by_word = [self.tags.ids, self.heads, self.relations.ids, self.starts, self.sentences]
        return [*by_word, self.forms.texts(), self.tags.names, self.relations.names]


def of(truth: Treebank, rows: Ints) -> Masked:
    is_real = np.zeros(len(truth.sentences) - 1, dtype=bool)
    is_real[rows] = True
    openers = np.flatnonzero(is_real | np.append(True, is_real[:-1]))

    def kept(bounds: Ints) -> tuple[Ints, Bools, Ints]:
        """The tokens or words that stay, which of them are real, and the new bounds of the sentences."""
        is_in_real = np.repeat(is_real, np.diff(bounds))
        stays = is_in_real.copy()
        stays[bounds[openers]] = True
        return np.flatnonzero(stays), is_in_real[stays], bounds_of(stays)[np.append(bounds[openers], -1)]

    tokens, is_real_token, token_bounds = kept(truth.tokens.sentences)
    words, is_real_word, word_bounds = kept(truth.sentences)

    def masked(tags: Tags) -> Tags:
        ids = np.where(is_real_word, tags.ids[words].astype(np.intp), len(tags.names))
        return Tags(ids, [*tags.names, ""]).taken(np.arange(len(words)))

    offsets = truth.tokens.offsets[np.append(tokens, -1)]
    forms = truth.forms.taken(words)
    heads = truth.heads[words]
    return Masked(
        Document(truth.tokens.chars, offsets, token_bounds, truth.tokens.lines[tokens]),
        np.searchsorted(words, truth.token_words[np.append(tokens, -1)]),
        truth.is_multiword[tokens] | ~is_real_token,  # So a mask takes up all the run's words that it covers.
        word_bounds,
        replace(forms, lengths=forms.lengths * is_real_word),
        masked(truth.tags),
        np.where(is_real_word & (heads != ROOT), np.searchsorted(words, heads), ROOT),
        masked(truth.relations),
        np.flatnonzero(is_real[openers]),
    )
