"""Named entities: by type, length and novelty, and where they are missed, invented, mistyped or misbounded."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from scoring.arrays import Ints, piece_at, places_in, to_text
from scoring.formats.document import Document, Span, starts_and_ends
from scoring.messages import gettext_noop
from scoring.tasks.parts.entities import outermost
from scoring.tasks.reviews.base import (
    RUN,
    SENTENCE_CHARACTERS,
    SENTENCE_TOKENS,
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

LONGEST = 5
KINDS = {
    gettext_noop("wrong boundary"): gettext_noop(
        "A true entity overlaps one of the run's, whatever its type, but does not match it."
    ),
    gettext_noop("wrong type"): gettext_noop("A true entity has the right span and another type."),
    gettext_noop("missed"): gettext_noop("A true entity overlaps none of the run's wrong ones."),
    gettext_noop("spurious"): gettext_noop(
        "An entity of the run overlaps no true one that it failed to find."
    ),
}


def spellings(tokens: Document, starts: Ints, ends: Ints) -> list[str]:
    """Without spaces, so that a name is the same whether its tokens are words or characters."""
    text, bounds = to_text(tokens.chars), tokens.offsets[np.array([starts, ends])]
    return [text[start:end] for start, end in zip(*bounds.tolist(), strict=True)]


class NameReviewer:
    """Spans count the tokens of the document."""

    def __init__(self, tokens: Document, true: Iterable[Span], seen: set[str] | None) -> None:
        self.document, self.true, self.seen = tokens, sorted(set(true)), seen
        self.text, self.sentences = to_text(tokens.chars), tokens.sentences
        self.types = sorted({span.label for span in self.true})
        if len(tokens) > 0.9 * len(tokens.chars):
            self.separator, self.sentence_length = "", SENTENCE_CHARACTERS
            self.entity_length = gettext_noop("Entity length, in characters")
        else:
            self.separator, self.sentence_length = " ", SENTENCE_TOKENS
            self.entity_length = gettext_noop("Entity length, in tokens")

    def __call__(self, run: Iterable[Span]) -> Review:
        spans = set(run)
        right = spans.intersection(self.true)
        # A span that holds a changed character has no end, and is never right.
        given = sorted(span if span.end > 0 else span._replace(end=span.start + 1) for span in spans)
        true_in, given_in = self._by_row(self.true), self._by_row(given)
        mistakes, confusions = [], Counter[tuple[str, str]]()
        for row in sorted({*true_in, *given_in}):
            unfound, wrong = ([span for span in own[row] if span not in right] for own in (true_in, given_in))
            for span in unfound:
                near = [other for other in wrong if _overlap(span, other)]
                retyped = [other for other in near if other[:2] == span[:2] and other != span]
                kind = "wrong type" if retyped else "wrong boundary" if near else "missed"
                mistakes.append(
                    Mistake(row, span.start, kind, self._spell([span]), self._spell(retyped or near))
                )
                confusions.update(
                    (span.label, other.label) for other in retyped[:1] if other.label in self.types
                )
            mistakes += [
                Mistake(row, span.start, "spurious", "", self._spell([span]))
                for span in wrong
                if not any(_overlap(span, other) for other in unfound)
            ]

        def show(row: int) -> list[Line]:
            return [
                self._line(label, row, own[row], right) for label, own in ((TRUTH, true_in), (RUN, given_in))
            ]

        groupings = self._groupings(given, right)
        return Review(
            np.diff(self.sentences), self.sentence_length, groupings, KINDS, confusions, mistakes, show
        )

    def _groupings(self, given: list[Span], right: set[Span]) -> list[Grouping]:
        is_right = np.array([span in right for span in self.true], dtype=bool)

        def by(title: str, names: list[str], groups_of: Callable[[list[Span]], Iterable[int]]) -> Grouping:
            true, found = (
                Items(self._rows(own), np.fromiter(groups_of(own), np.intp)) for own in (self.true, given)
            )
            return grouping(
                title, "F", gettext_noop("entities"), names, len(self.sentences) - 1, true, is_right, found
            )

        seen = self.seen
        by_type = by(
            gettext_noop("Entity type"),
            [name or gettext_noop("Untyped") for name in self.types],
            lambda own: places_in((span.label for span in own), self.types),
        )
        groupings = [
            replace(by_type, is_named_by_data=any(self.types)),
            by(
                self.entity_length,
                length_names(LONGEST),
                lambda own: by_length(np.array([span.end - span.start for span in own]), LONGEST),
            ),
        ]
        if seen is not None:
            names = [gettext_noop("Seen in training"), gettext_noop("Unseen")]
            groupings.append(
                by(
                    gettext_noop("Novelty"),
                    names,
                    lambda own: (s not in seen for s in spellings(self.document, *starts_and_ends(own))),
                )
            )
        return groupings

    def _rows(self, spans: list[Span]) -> Ints:
        return piece_at([span.start for span in spans], self.sentences)

    def _by_row(self, spans: list[Span]) -> dict[int, list[Span]]:
        by_row = defaultdict(list)
        for row, span in zip(self._rows(spans).tolist(), spans, strict=True):
            by_row[row].append(span)
        return by_row

    def _words(self, start: int, end: int) -> str:
        bounds = self.document.offsets[start : end + 1].tolist()
        return self.separator.join(self.text[first:last] for first, last in pairwise(bounds))

    def _spell(self, spans: list[Span]) -> str:
        return ", ".join(f"{self._words(start, end)}/{label}" for start, end, label in spans)

    def _line(self, label: str, row: int, spans: list[Span], right: set[Span]) -> Line:
        at, end = self.sentences[row : row + 2].tolist()
        pieces = []
        for span in outermost(spans):
            pieces.append(Piece(self._words(at, span.start)))
            pieces.append(Piece(self._words(span.start, span.end), span not in right, span.label))
            at = span.end
        return Line(label, joined([*pieces, Piece(self._words(at, end))], self.separator))


def _overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end
