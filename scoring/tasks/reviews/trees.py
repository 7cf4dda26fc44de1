"""Dependency trees: attachment by relation and by the distance to the head, and which words go wrong."""

from collections import Counter
from dataclasses import replace

import numpy as np

from scoring.arrays import Bools, Ints, piece_at, places_in
from scoring.formats.trees.treebank import ROOT, Treebank
from scoring.messages import gettext_noop
from scoring.reading import shortened
from scoring.tasks.reviews.base import (
    RUN,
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
from scoring.tasks.trees.masking import Masked
from scoring.tasks.trees.scores import Verdicts

FARTHEST = 7
MOST_QUOTED = 10
OTHER_WORD, HEAD, RELATION, TAG = (
    gettext_noop("wrong word"),
    gettext_noop("wrong head"),
    gettext_noop("wrong relation"),
    gettext_noop("wrong tag"),
)
KINDS = {
    OTHER_WORD: gettext_noop("No word of the run pairs with the true word."),
    HEAD: gettext_noop("The word depends on another word than it should."),
    RELATION: gettext_noop("The head is right, and the relation is not."),
    TAG: gettext_noop("The word is right, and its part of speech is not."),
}


class TreeReviewer:
    def __init__(self, truth: Treebank) -> None:
        self.truth = truth

    def __call__(self, run: Treebank) -> Review:
        pair = _Pair(self.truth, run)
        review = Review(
            np.diff(self.truth.sentences),
            gettext_noop("Sentence length, in words"),
            [pair.by_relation(), pair.by_distance()],
            KINDS,
            pair.confusions(),
            pair.mistakes(),
            pair.show,
        )
        if isinstance(self.truth, Masked):
            return replace(review.taken(self.truth.rows), confusions=review.confusions)
        return review


class _Side:
    """The truth or the run, with what is right in each of its words."""

    def __init__(self, trees: Treebank, paired: Ints, verdicts: Verdicts, row_offsets: Ints) -> None:
        def by_word(by_pair: Bools | bool) -> Bools:
            values = np.zeros(len(trees), dtype=bool)
            values[paired] = by_pair
            return values

        self.trees = trees
        self.rows = piece_at(trees.starts, row_offsets)
        self.is_paired = by_word(True)
        self.is_attached = by_word(verdicts.has_head & verdicts.has_relation)
        self.has_tag = by_word(verdicts.has_tag)

    def tag(self, word: int) -> str:
        name: str = self.trees.tags.names[self.trees.tags.ids[word]]
        return name

    def relation(self, word: int) -> str:
        name: str = self.trees.relations.names[self.trees.relations.ids[word]]
        return name

    def arc(self, word: int) -> str:
        head = self.trees.heads[word]
        return self.relation(word) if head == ROOT else f"{self.relation(word)}→{self.trees.forms.text(head)}"

    def distances(self) -> Ints:
        """Roots come first, and then each distance."""
        heads = self.trees.heads
        return np.where(heads == ROOT, 0, by_length(abs(heads - np.arange(len(heads))), FARTHEST) + 1)

    def line(self, label: str, row: int) -> Line:
        """A word shows only what is wrong with it."""
        pieces = []
        for word in range(*np.searchsorted(self.rows, [row, row + 1])):
            wrong = [] if self.has_tag[word] or not self.is_paired[word] else [self.tag(word)]
            wrong += [] if self.is_attached[word] else [self.arc(word)]
            pieces.append(Piece(self.trees.forms.text(word), bool(wrong), " ".join(wrong)))
        return Line(label, joined(pieces, " "))


class _Pair:
    def __init__(self, truth: Treebank, run: Treebank) -> None:
        self.verdicts = verdicts = Verdicts.of(truth, run)
        self.truth = _Side(truth, verdicts.true_words, verdicts, truth.tokens.sentence_offsets)
        self.run = _Side(run, verdicts.run_words, verdicts, truth.tokens.sentence_offsets)
        self.row_count = len(truth.sentences) - 1

    def show(self, row: int) -> list[Line]:
        return [self.truth.line(TRUTH, row), self.run.line(RUN, row)]

    def by_relation(self) -> Grouping:
        names = sorted(self.truth.trees.relations.names)
        true, given = (
            Items(side.rows, places_in(side.trees.relations.names, names)[side.trees.relations.ids])
            for side in (self.truth, self.run)
        )
        title, items = gettext_noop("Relation"), gettext_noop("words")
        scores = grouping(title, "LAS", items, names, self.row_count, true, self.truth.is_attached, given)
        return replace(scores, is_named_by_data=True)

    def by_distance(self) -> Grouping:
        return grouping(
            title=gettext_noop("Distance to the true head, in words"),
            metric=gettext_noop("Recall"),
            items=gettext_noop("words"),
            names=[gettext_noop("Root"), *length_names(FARTHEST)],
            rows=self.row_count,
            true=Items(self.truth.rows, self.truth.distances()),
            credit=self.truth.is_attached,
        )

    def confusions(self) -> Counter[tuple[str, str]]:
        known = set(self.truth.trees.relations.names) - {""}  # A masked word has none.
        names = (
            (self.truth.relation(true), self.run.relation(given))
            for true, given in self._pairs(~self.verdicts.has_relation)
        )
        return Counter(pair for pair in names if known.issuperset(pair))

    def mistakes(self) -> list[Mistake]:
        verdicts, truth = self.verdicts, self.truth
        form = truth.trees.forms.text
        rows = truth.rows.tolist()
        places = (np.arange(len(rows)) - truth.trees.sentences[truth.rows]).tolist()
        mistakes = [
            Mistake(rows[word], places[word], OTHER_WORD, form(word), self._words_over(word))
            for word in np.flatnonzero(~truth.is_paired).tolist()
        ]
        for kind, is_wrong, spell in (
            (HEAD, ~verdicts.has_head, _Side.arc),
            (RELATION, verdicts.has_head & ~verdicts.has_relation, _Side.relation),
            (TAG, ~verdicts.has_tag, _Side.tag),
        ):
            for true, given in self._pairs(is_wrong):
                spellings = f"{form(true)}/{spell(truth, true)}", f"{form(true)}/{spell(self.run, given)}"
                mistakes.append(Mistake(rows[true], places[true], kind, *spellings))
        return sorted(mistakes)

    def _pairs(self, is_chosen: Bools) -> list[tuple[int, int]]:
        true, given = self.verdicts.true_words[is_chosen], self.verdicts.run_words[is_chosen]
        return list(zip(true.tolist(), given.tolist(), strict=True))

    def _words_over(self, true_word: int) -> str:
        """The first few of the run's words that share characters with a true word's token."""
        truth, run = self.truth.trees, self.run.trees
        token = truth.token_of_word[true_word]
        first, last = piece_at(
            [truth.tokens.offsets[token], truth.tokens.offsets[token + 1] - 1], run.tokens.offsets
        )
        words = range(run.token_words[first], run.token_words[last + 1])[:MOST_QUOTED]
        return " ".join(shortened(run.forms.text(word)) for word in words)
