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
        self.words = tokens
        self.sentences = tokens.sentences
        self.true = true
        self.row_count = len(self.sentences) - 1
        self.rows = np.repeat(np.arange(self.row_count), np.diff(self.sentences))
        self.vocabulary_groups = None if is_unknown is None else np.where(is_unknown, 2, is_ambiguous)

    def __call__(self, run: Given) -> Review:
        by_tag, confusions, is_right = _by_class(
            gettext_noop("Tag"), gettext_noop("tokens"), self.row_count, self.rows, self.true, run
        )
        groupings = [by_tag]
        if self.vocabulary_groups is not None:
            groupings.append(self._by_vocabulary(self.vocabulary_groups, is_right))

        def show(row: int) -> list[Line]:
            return [self._line(TRUTH, row, self.true, is_right), self._line(RUN, row, run, is_right)]

        mistakes = [self._mistake(token, run) for token in np.flatnonzero(~is_right).tolist()]
        return Review(np.diff(self.sentences), SENTENCE_TOKENS, groupings, {}, confusions, mistakes, show)

    def _by_vocabulary(self, groups: Ints, is_right: Bools) -> Grouping:
        return grouping(
            title=gettext_noop("Vocabulary"),
            metric=gettext_noop("Accuracy"),
            items=gettext_noop("tokens"),
            names=[
                gettext_noop("One tag in training"),
                gettext_noop("Several tags"),
                gettext_noop("Unknown"),
            ],
            rows=self.row_count,
            true=Items(self.rows, groups),
            credit=is_right,
        )

    def _mistake(self, token: int, run: Given) -> Mistake:
        word = self.words.token(token)
        true = f"{word}/{_name_at(self.true, token)}"
        given = f"{word}/{_name_at(run, token)}"
        return Mistake(int(self.rows[token]), token, gettext_noop("wrong tag"), true, given)

    def _line(self, label: str, row: int, tags: Tags, is_right: Bools) -> Line:
        """Only the words that the run tags wrongly show their tags."""
        pieces = []
        for token in range(self.sentences[row], self.sentences[row + 1]):
            word = self.words.token(token)
            pieces.append(Piece(word) if is_right[token] else Piece(word, True, _name_at(tags, token)))
        return Line(label, joined(pieces, " "))


class LabelReviewer:
    def __init__(self, ids: list[str], texts: list[str], true: Tags) -> None:
        self.ids = ids
        self.texts = texts
        self.true = true

    def __call__(self, run: Given) -> Review:
        rows = len(self.ids)
        by_class, confusions, is_right = _by_class(
            gettext_noop("Class"), gettext_noop("items"), rows, np.arange(rows), self.true, run
        )

        def labels(row: int) -> tuple[str, str]:
            return _name_at(self.true, row), _name_at(run, row)

        def show(row: int) -> list[Line]:
            true, given = ([Piece(name, not is_right[row])] for name in labels(row))
            description = Piece(": ".join(filter(None, (self.ids[row], self.texts[row]))))
            return [Line(gettext_noop("Item"), [description]), Line(TRUTH, true), Line(RUN, given)]

        mistakes = [
            Mistake(row, 0, gettext_noop("wrong class"), *labels(row))
            for row in np.flatnonzero(~is_right).tolist()
        ]
        lengths = np.array(list(map(len, self.texts))) if any(self.texts) else None
        title = gettext_noop("Item length, in characters")
        return Review(lengths, title, [by_class], {}, confusions, mistakes, show)


def _name_at(tags: Tags, place: int) -> str:
    name: str = tags.names[tags.ids[place]]
    return name


def _by_class(
    title: str, items: str, rows: int, row_of: Ints, true: Tags, run: Given
) -> tuple[Grouping, Counter[tuple[str, str]], Bools]:
    names = sorted(true.names)
    true_classes = places_in(true.names, names)[true.ids]
    given_classes = places_in(run.names, names)[run.ids]
    is_right = true_classes == given_classes
    confused = ~is_right & (given_classes >= 0)
    pairs = zip(true_classes[confused].tolist(), given_classes[confused].tolist(), strict=True)
    confusions = Counter((names[first], names[second]) for first, second in pairs)
    by_class = grouping(
        title, "F", items, names, rows, Items(row_of, true_classes), is_right, Items(row_of, given_classes)
    )
    return replace(by_class, is_named_by_data=True), confusions, is_right
