"""A segmentation: words by length and by vocabulary, and where they are split, merged or crossed."""

from itertools import pairwise

import numpy as np

from scoring.arrays import Bools, Ints, piece_at, to_text
from scoring.formats.document import Document
from scoring.messages import gettext_noop
from scoring.tasks.reviews.base import (
    RUN,
    SENTENCE_CHARACTERS,
    TRUTH,
    Items,
    Line,
    Mistake,
    Piece,
    Review,
    by_length,
    grouping,
    joined,
    length_names,
)

LONGEST = 4
KINDS = {
    gettext_noop("split"): gettext_noop("A true word is cut into several."),
    gettext_noop("merged"): gettext_noop("Several true words are joined into one."),
    gettext_noop("crossed"): gettext_noop("The run's words and the true ones overlap."),
    gettext_noop("altered"): gettext_noop("The run changed a character of the word."),
}


class WordReviewer:
    def __init__(self, truth: Document, vocabulary: set[str] | None) -> None:
        self.text, self.bounds, self.sentences = to_text(truth.chars), truth.offsets, truth.sentence_offsets
        self.rows = self._rows(self.bounds[:-1])
        self.is_unknown = None if vocabulary is None else ~truth.is_in(vocabulary)

    def __call__(self, run: tuple[Ints, Ints]) -> Review:
        starts, ends = run
        end_of_word_at = np.zeros(len(self.text), dtype=np.intp)
        np.maximum.at(end_of_word_at, starts, ends)
        is_right = end_of_word_at[self.bounds[:-1]] == self.bounds[1:]
        rows, true = len(self.sentences) - 1, Items(self.rows, by_length(np.diff(self.bounds), LONGEST))
        given_lengths = np.maximum(1, np.diff(starts, append=len(self.text)))
        given = Items(self._rows(starts), by_length(given_lengths, LONGEST))
        title = gettext_noop("Word length, in characters")
        groupings = [
            grouping(title, "F", gettext_noop("words"), length_names(LONGEST), rows, true, is_right, given)
        ]
        if self.is_unknown is not None:
            names, true = (
                [gettext_noop("In vocabulary"), gettext_noop("Out of vocabulary")],
                Items(self.rows, self.is_unknown.astype(np.intp)),
            )
            groupings.append(
                grouping(
                    gettext_noop("Vocabulary"),
                    gettext_noop("Recall"),
                    gettext_noop("words"),
                    names,
                    rows,
                    true,
                    is_right,
                )
            )

        cuts = np.union1d(starts, [0, len(self.text)])
        right_starts = set(self.bounds[:-1][is_right].tolist())

        def show(row: int) -> list[Line]:
            start, end = self.sentences[row : row + 2].tolist()
            return [
                Line(
                    label,
                    joined(
                        (Piece(self.text[a:b], a not in right_starts) for a, b in _words(own, start, end)),
                        " ",
                    ),
                )
                for label, own in ((TRUTH, self.bounds), (RUN, cuts))
            ]

        mistakes = self._mistakes(cuts, is_right)
        return Review(
            np.diff(self.sentences), SENTENCE_CHARACTERS, groupings, KINDS, mistakes=mistakes, show=show
        )

    def _rows(self, offsets: Ints) -> Ints:
        return piece_at(offsets, self.sentences)

    def _mistakes(self, cuts: Ints, is_right: Bools) -> list[Mistake]:
        """One for each stretch between boundaries that both have, unless it is a right word."""
        shared, in_truth, in_run = np.intersect1d(self.bounds, cuts, assume_unique=True, return_indices=True)
        wrong = np.flatnonzero(~is_right[in_truth[:-1]])
        places = zip(
            *(own[wrong + step].tolist() for own in (in_truth, in_run) for step in (0, 1)), strict=True
        )
        mistakes = []
        for row, (first, last, run_first, run_last) in zip(
            self._rows(shared[wrong]).tolist(), places, strict=True
        ):
            true, given = self.bounds[first : last + 1].tolist(), cuts[run_first : run_last + 1].tolist()
            kind = [["altered", "split"], ["merged", "crossed"]][len(true) > 2][len(given) > 2]
            spelled = (" ".join(self.text[a:b] for a, b in pairwise(own)) for own in (true, given))
            mistakes.append(Mistake(row, true[0], kind, next(spelled), next(spelled), last - first))
        return mistakes


def _words(bounds: Ints, start: int, end: int) -> list[tuple[int, int]]:
    inner = bounds[np.searchsorted(bounds, start, side="right") : np.searchsorted(bounds, end)]
    return list(pairwise([start, *inner.tolist(), end]))
