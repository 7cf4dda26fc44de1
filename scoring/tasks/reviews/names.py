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

ByRow = defaultdict[int, list[Span]]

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
    text = to_text(tokens.chars)
    bounds = tokens.offsets[np.array([starts, ends])]
    return [text[start:end] for start, end in zip(*bounds.tolist(), strict=True)]


class NameReviewer:
    """Spans count the tokens of the document."""

    def __init__(self, tokens: Document, true: Iterable[Span], seen: set[str] | None) -> None:
        self.document = tokens
        self.true = sorted(set(true))
        self.seen = seen
        self.text = to_text(tokens.chars)
        self.sentences = tokens.sentences
        self.types = sorted({span.label for span in self.true})
        if len(tokens) > 0.9 * len(tokens.chars):  # The tokens are characters.
            self.separator = ""
            self.sentence_length = SENTENCE_CHARACTERS
            self.entity_length = gettext_noop("Entity length, in characters")
        else:
            self.separator = " "
            self.sentence_length = SENTENCE_TOKENS
            self.entity_length = gettext_noop("Entity length, in tokens")

    def __call__(self, run: Iterable[Span]) -> Review:
        spans = set(run)
        right = spans.intersection(self.true)
        # A span that holds a changed character has no end, and is never right.
        given = sorted(span if span.end > span.start else span._replace(end=span.start + 1) for span in spans)
        true_in = by_row(self.true, self.sentences)
        given_in = by_row(given, self.sentences)
        mistakes, confusions = find_mistakes(true_in, given_in, right, self.types, self._spell)

        def show(row: int) -> list[Line]:
            return [self._line(TRUTH, row, true_in[row], right), self._line(RUN, row, given_in[row], right)]

        groupings = self._groupings(given, right)
        return Review(
            np.diff(self.sentences), self.sentence_length, groupings, KINDS, confusions, mistakes, show
        )

    def _groupings(self, given: list[Span], right: set[Span]) -> list[Grouping]:
        is_right = np.array([span in right for span in self.true], dtype=bool)

        def by(title: str, names: list[str], groups_of: Callable[[list[Span]], Ints]) -> Grouping:
            return grouping(
                title=title,
                metric="F",
                items=gettext_noop("entities"),
                names=names,
                rows=len(self.sentences) - 1,
                true=Items(self._rows(self.true), groups_of(self.true)),
                credit=is_right,
                given=Items(self._rows(given), groups_of(given)),
            )

        type_names = [name or gettext_noop("Untyped") for name in self.types]
        by_type = by(gettext_noop("Entity type"), type_names, self._type_groups)
        groupings = [
            replace(by_type, is_named_by_data=any(self.types)),
            by(self.entity_length, length_names(LONGEST), _length_groups),
        ]
        if self.seen is not None:
            names = [gettext_noop("Seen in training"), gettext_noop("Unseen")]
            groupings.append(by(gettext_noop("Novelty"), names, self._novelty_groups))
        return groupings

    def _type_groups(self, spans: list[Span]) -> Ints:
        return places_in((span.label for span in spans), self.types)

    def _novelty_groups(self, spans: list[Span]) -> Ints:
        seen = self.seen or set()
        names = spellings(self.document, *starts_and_ends(spans))
        return np.array([name not in seen for name in names], dtype=np.intp)

    def _rows(self, spans: list[Span]) -> Ints:
        return piece_at([span.start for span in spans], self.sentences)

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


def find_mistakes(
    true_in: ByRow, given_in: ByRow, right: set[Span], types: list[str], spell: Callable[[list[Span]], str]
) -> tuple[list[Mistake], Counter[tuple[str, str]]]:
    """Also how often each of the truth's types was given as another."""
    mistakes: list[Mistake] = []
    confusions: Counter[tuple[str, str]] = Counter()
    for row in sorted({*true_in, *given_in}):
        unfound = [span for span in true_in[row] if span not in right]
        wrong = [span for span in given_in[row] if span not in right]
        for span in unfound:
            kind, instead = _given_instead(span, wrong)
            mistakes.append(Mistake(row, span.start, kind, spell([span]), spell(instead)))
            if kind == "wrong type" and instead[0].label in types:
                confusions[span.label, instead[0].label] += 1
        for span in wrong:
            if not any(_overlap(span, other) for other in unfound):
                mistakes.append(Mistake(row, span.start, "spurious", "", spell([span])))
    return mistakes, confusions


def by_row(spans: list[Span], bounds: Ints) -> ByRow:
    in_row = defaultdict(list)
    for row, span in zip(piece_at([span.start for span in spans], bounds).tolist(), spans, strict=True):
        in_row[row].append(span)
    return in_row


def _length_groups(spans: list[Span]) -> Ints:
    starts, ends = starts_and_ends(spans)
    return by_length(ends - starts, LONGEST)


def _given_instead(true: Span, wrong: list[Span]) -> tuple[str, list[Span]]:
    """The kind of mistake that cost a true entity, and the run's entities in its place."""
    near = [span for span in wrong if _overlap(true, span)]
    retyped = [span for span in near if (span.start, span.end) == (true.start, true.end) and span != true]
    if retyped:
        return "wrong type", retyped
    return ("wrong boundary", near) if near else ("missed", [])


def _overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end
