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
    Grouping,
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
        self.text = to_text(truth.chars)
        self.bounds = truth.offsets
        self.sentences = truth.sentence_offsets
        self.rows = self._rows(self.bounds[:-1])
        self.is_unknown = None if vocabulary is None else ~truth.is_in(vocabulary)

    def __call__(self, run: tuple[Ints, Ints]) -> Review:
        starts, ends = run
        end_of_word_at = np.zeros(len(self.text), dtype=np.intp)
        np.maximum.at(end_of_word_at, starts, ends)
        is_right = end_of_word_at[self.bounds[:-1]] == self.bounds[1:]
        groupings = [self._by_length(starts, is_right)]
        if self.is_unknown is not None:
            groupings.append(self._by_vocabulary(self.is_unknown, is_right))

        cuts = np.union1d(starts, [0, len(self.text)])
        right_starts = set(self.bounds[:-1][is_right].tolist())

        def line(label: str, bounds: Ints, row: int) -> Line:
            words = _words(bounds, *self.sentences[row : row + 2].tolist())
            pieces = (Piece(self.text[start:end], start not in right_starts) for start, end in words)
            return Line(label, joined(pieces, " "))

        def show(row: int) -> list[Line]:
            return [line(TRUTH, self.bounds, row), line(RUN, cuts, row)]

        mistakes = self._mistakes(cuts, is_right)
        return Review(
            np.diff(self.sentences), SENTENCE_CHARACTERS, groupings, KINDS, mistakes=mistakes, show=show
        )

    def _by_length(self, run_starts: Ints, is_right: Bools) -> Grouping:
        given_lengths = np.maximum(1, np.diff(run_starts, append=len(self.text)))
        return grouping(
            title=gettext_noop("Word length, in characters"),
            metric="F",
            items=gettext_noop("words"),
            names=length_names(LONGEST),
            rows=len(self.sentences) - 1,
            true=Items(self.rows, by_length(np.diff(self.bounds), LONGEST)),
            credit=is_right,
            given=Items(self._rows(run_starts), by_length(given_lengths, LONGEST)),
        )

    def _by_vocabulary(self, is_unknown: Bools, is_right: Bools) -> Grouping:
        return grouping(
            title=gettext_noop("Vocabulary"),
            metric=gettext_noop("Recall"),
            items=gettext_noop("words"),
            names=[gettext_noop("In vocabulary"), gettext_noop("Out of vocabulary")],
            rows=len(self.sentences) - 1,
            true=Items(self.rows, is_unknown.astype(np.intp)),
            credit=is_right,
        )

    def _rows(self, offsets: Ints) -> Ints:
        return piece_at(offsets, self.sentences)

    def _mistakes(self, cuts: Ints, is_right: Bools) -> list[Mistake]:
        """One for each stretch between boundaries that both have, unless it is a right word."""
        shared, in_truth, in_run = np.intersect1d(self.bounds, cuts, assume_unique=True, return_indices=True)
        wrong = np.flatnonzero(~is_right[in_truth[:-1]])
        rows = self._rows(shared[wrong]).tolist()
        true_places, run_places = in_truth.tolist(), in_run.tolist()
        mistakes = []
        for row, stretch in zip(rows, wrong.tolist(), strict=True):
            true = self.bounds[true_places[stretch] : true_places[stretch + 1] + 1].tolist()
            given = cuts[run_places[stretch] : run_places[stretch + 1] + 1].tolist()
            true_words = len(true) - 1
            kind = _kind(true_words, len(given) - 1)
            mistakes.append(Mistake(row, true[0], kind, self._spell(true), self._spell(given), true_words))
        return mistakes

    def _spell(self, bounds: list[int]) -> str:
        return " ".join(self.text[start:end] for start, end in pairwise(bounds))


def _kind(true_words: int, given_words: int) -> str:
    if true_words == 1:
        return "altered" if given_words == 1 else "split"
    return "merged" if given_words == 1 else "crossed"


def _words(bounds: Ints, start: int, end: int) -> list[tuple[int, int]]:
    inner = bounds[np.searchsorted(bounds, start, side="right") : np.searchsorted(bounds, end)]
    return list(pairwise([start, *inner.tolist(), end]))
