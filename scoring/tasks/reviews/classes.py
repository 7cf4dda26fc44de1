"""One class for each item: the tags of tokens, or the labels of texts."""

from collections import Counter
from dataclasses import replace

import numpy as np

from scoring.arrays import Bools, Ints, places_in
from scoring.formats.document import Document, Tags
from scoring.messages import gettext_noop
from scoring.tasks.reviews.base import (
    RUN,
    SENTENCE_TOKENS,
    TRUTH,
    Grouping,
    Items,
    Line,
    Mistake,
    Piece,
    Review,
    grouping,
    joined,
)

Given = Tags  # With its names spelled as the truth's are.


class TagReviewer:
    def __init__(self, tokens: Document, true: Tags, is_unknown: Bools | None, is_ambiguous: Bools) -> None:
        self.words, self.sentences, self.true = tokens, tokens.sentences, true
        self.rows = np.repeat(np.arange(len(self.sentences) - 1), np.diff(self.sentences))
        self.knowledge = None if is_unknown is None else np.where(is_unknown, 2, is_ambiguous)

    def __call__(self, run: Given) -> Review:
        rows, true = len(self.sentences) - 1, self.true
        by_tag, confusions, is_right = _by_class(
            gettext_noop("Tag"), gettext_noop("tokens"), rows, self.rows, true, run
        )
        groupings = [by_tag]
        if self.knowledge is not None:
            names, items = (
                [gettext_noop("One tag in training"), gettext_noop("Several tags"), gettext_noop("Unknown")],
                Items(self.rows, self.knowledge),
            )
            groupings.append(
                grouping(
                    gettext_noop("Vocabulary"),
                    gettext_noop("Accuracy"),
                    gettext_noop("tokens"),
                    names,
                    rows,
                    items,
                    is_right,
                )
            )

        def tagged(tags: Tags, token: int) -> Piece:
            return Piece(
                self.words.token(token),
                not is_right[token],
                "" if is_right[token] else tags.names[tags.ids[token]],
            )

        def show(row: int) -> list[Line]:
            tokens = range(*self.sentences[row : row + 2])
            sides = ((TRUTH, true), (RUN, run))
            return [
                Line(label, joined((tagged(tags, token) for token in tokens), " ")) for label, tags in sides
            ]

        mistakes = [
            Mistake(
                int(self.rows[token]),
                token,
                gettext_noop("wrong tag"),
                *(f"{self.words.token(token)}/{tags.names[tags.ids[token]]}" for tags in (true, run)),  # type: ignore[arg-type]
            )
            for token in np.flatnonzero(~is_right).tolist()
        ]
        return Review(np.diff(self.sentences), SENTENCE_TOKENS, groupings, {}, confusions, mistakes, show)


class LabelReviewer:
    def __init__(self, ids: list[str], texts: list[str], true: Tags) -> None:
        self.ids, self.texts, self.true = ids, texts, true

    def __call__(self, run: Given) -> Review:
        rows = len(self.ids)
        by_class, confusions, is_right = _by_class(
            gettext_noop("Class"), gettext_noop("items"), rows, np.arange(rows), self.true, run
        )

        def labels(row: int) -> tuple[str, str]:
            return self.true.names[self.true.ids[row]], run.names[run.ids[row]]

        def show(row: int) -> list[Line]:
            true, given = ([Piece(name, not is_right[row])] for name in labels(row))
            item = Piece(": ".join(filter(None, (self.ids[row], self.texts[row]))))
            return [Line(gettext_noop("Item"), [item]), Line(TRUTH, true), Line(RUN, given)]

        mistakes = [
            Mistake(row, 0, gettext_noop("wrong class"), *labels(row))
            for row in np.flatnonzero(~is_right).tolist()
        ]
        lengths = np.array(list(map(len, self.texts))) if any(self.texts) else None
        title = gettext_noop("Item length, in characters")
        return Review(lengths, title, [by_class], {}, confusions, mistakes, show)


def _by_class(
    title: str, items: str, rows: int, row_of: Ints, true: Tags, run: Given
) -> tuple[Grouping, Counter[tuple[str, str]], Bools]:
    names = sorted(true.names)
    own, given = (places_in(tags.names, names)[tags.ids] for tags in (true, run))
    is_right = own == given
    confused = ~is_right & (given >= 0)
    pairs = zip(own[confused].tolist(), given[confused].tolist(), strict=True)
    confusions = Counter((names[first], names[second]) for first, second in pairs)
    by_class = grouping(title, "F", items, names, rows, Items(row_of, own), is_right, Items(row_of, given))
    return replace(by_class, is_named_by_data=True), confusions, is_right
