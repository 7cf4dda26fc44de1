"""Words with tags: the review of their segmentation, and the tags of the words that are right."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from scoring.arrays import Bools, Ints, piece_at, places_in
from scoring.formats.document import Document, Tags
from scoring.messages import gettext_noop
from scoring.tasks.reviews.base import RUN, TRUTH, Items, Line, Mistake, Piece, Review, grouping, joined
from scoring.tasks.reviews.words import WordReviewer

WRONG_TAG = gettext_noop("wrong tag")
KINDS = {WRONG_TAG: gettext_noop("The word is right, and its part of speech is not.")}


class TaggedWordReviewer:
    def __init__(self, truth: Document, tags: Tags, vocabulary: set[str] | None) -> None:
        self.words = WordReviewer(truth, vocabulary)
        self.names = sorted(tags.names)
        self.tags = Tags(places_in(tags.names, self.names)[tags.ids], self.names)

    def __call__(self, run: tuple[Ints, Ints], tags: Tags) -> Review:
        starts, ends = run
        bounds, sentences = self.words.bounds, self.words.sentences
        partners = piece_at(starts, bounds)
        is_word = (bounds[partners] == starts) & (bounds[partners + 1] == ends)
        given = places_in(tags.names, self.names)[tags.ids]
        is_right = is_word & (given == self.tags.ids[partners])
        is_found = np.zeros(len(bounds) - 1, dtype=bool)
        is_found[partners[is_right]] = True
        rows = piece_at(starts, sentences)

        of_words = self.words(run)
        mistakes = list(of_words.mistakes)
        confusions: Counter[tuple[str, str]] = Counter()
        for word in np.flatnonzero(is_word & ~is_right).tolist():
            form = self.words.text[starts[word] : ends[word]]
            true_tag, given_tag = self.names[self.tags.ids[partners[word]]], tags.names[tags.ids[word]]
            mistakes.append(
                Mistake(
                    int(rows[word]), int(starts[word]), WRONG_TAG, f"{form}/{true_tag}", f"{form}/{given_tag}"
                )
            )
            if given[word] >= 0:
                confusions[true_tag, given_tag] += 1

        def show(row: int) -> list[Line]:
            return [
                self._line(TRUTH, row, bounds[:-1], self.tags, is_found),
                self._line(RUN, row, starts, tags, is_right),
            ]

        true = Items(self.words.rows, self.tags.ids)
        title, items = gettext_noop("Tag"), gettext_noop("words")
        by_tag = grouping(
            title, "F", items, self.names, len(sentences) - 1, true, is_found, Items(rows, given)
        )
        return replace(
            of_words,
            groupings=[replace(by_tag, is_named_by_data=True), *of_words.groupings],
            kinds=of_words.kinds | KINDS,
            confusions=confusions,
            mistakes=sorted(mistakes),
            show=show,
        )

    def _line(self, label: str, row: int, starts: Ints, tags: Tags, is_right: Bools) -> Line:
        """Only the wrong words show their tags. A word that crosses the sentence's edge is cut there."""
        start, end = self.words.sentences[row : row + 2].tolist()
        first, last = piece_at([start, end - 1], starts).clip(min=0).tolist()
        cuts = [start, *starts[first + 1 : last + 1].tolist(), end]
        pieces = []
        for word, (low, high) in enumerate(pairwise(cuts), first):
            form = self.words.text[low:high]
            pieces.append(Piece(form) if is_right[word] else Piece(form, True, tags.names[tags.ids[word]]))
        return Line(label, joined(pieces, " "))
