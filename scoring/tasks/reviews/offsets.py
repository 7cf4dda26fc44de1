"""Spans of characters: by type and length, and where they are missed, invented, mistyped or misbounded."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scoring.arrays import Ints, piece_at, places_in
from scoring.formats.document import Span, starts_and_ends
from scoring.messages import gettext_noop
from scoring.tasks.offsets.laid_out import Marked, Texts
from scoring.tasks.reviews.base import (
    RUN,
    TRUTH,
    Grouping,
    Items,
    Line,
    Piece,
    Review,
    grouping,
    joined,
)
from scoring.tasks.reviews.names import by_row, find_mistakes

KINDS = {
    gettext_noop("wrong boundary"): gettext_noop(
        "A true span overlaps one of the run's, but does not match it."
    ),
    gettext_noop("wrong type"): gettext_noop("A true span has the right offsets and another type."),
    gettext_noop("missed"): gettext_noop("A true span overlaps none of the run's wrong ones."),
    gettext_noop("spurious"): gettext_noop("A span of the run overlaps no true one that it failed to find."),
}
# Each group's name, and the fewest characters of a span in it.
LENGTHS = {"1–5": 1, "6–10": 6, "11–20": 11, "21–50": 21, "51+": 51}
SPELLED_CHARACTERS = 100
SPELLED_SPANS = 20
RIGHT = "✓"  # Shows a right span that has no type to show it by.


class SpanReviewer:
    def __init__(self, ids: list[str], texts: Texts, true: Marked) -> None:
        self.ids = ids
        self.texts = texts
        self.true = true
        self.types = sorted(true.type_names)

    def __call__(self, run: Marked) -> Review:
        true, given = sorted(self.true.listed()), sorted(run.listed())
        right = set(true).intersection(given)
        true_in, given_in = by_row(true, self.texts.bounds), by_row(given, self.texts.bounds)
        mistakes, confusions = find_mistakes(true_in, given_in, right, self.types, self._spell)

        def show(row: int) -> list[Line]:
            return [
                Line(gettext_noop("Item"), [Piece(self.ids[row])]),
                Line(TRUTH, self._pieces(row, true_in[row], right)),
                Line(RUN, self._pieces(row, given_in[row], right)),
            ]

        title = gettext_noop("Item length, in characters")
        groupings = self._groupings(true, given, right)
        return Review(np.diff(self.texts.bounds), title, groupings, KINDS, confusions, mistakes, show)

    def _groupings(self, true: list[Span], given: list[Span], right: set[Span]) -> list[Grouping]:
        def by(title: str, names: list[str], groups_of: Callable[[list[Span]], Ints]) -> Grouping:
            true_items, given_items = (
                Items(piece_at(starts_and_ends(spans)[0], self.texts.bounds), groups_of(spans))
                for spans in (true, given)
            )
            is_right = np.array([span in right for span in true], dtype=bool)
            return grouping(
                title, "F", gettext_noop("spans"), names, len(self.texts), true_items, is_right, given_items
            )

        by_length = by(gettext_noop("Span length, in characters"), list(LENGTHS), _length_groups)
        if not any(self.types):
            return [by_length]
        by_type = by(gettext_noop("Span type"), self.types, self._type_groups)
        return [replace(by_type, is_named_by_data=True), by_length]

    def _type_groups(self, spans: list[Span]) -> Ints:
        return places_in((span.label for span in spans), self.types)

    def _spell(self, spans: list[Span]) -> str:
        spelled = []
        for start, end, label in spans[:SPELLED_SPANS]:
            text = self.texts.joined[start : min(end, start + SPELLED_CHARACTERS)]
            spelled.append(text + "…" * (end - start > SPELLED_CHARACTERS) + (f"/{label}" if label else ""))
        return ", ".join(spelled + ["…"] * (len(spans) > SPELLED_SPANS))

    def _pieces(self, row: int, spans: list[Span], right: set[Span]) -> list[Piece]:
        """The text with its spans. Those that overlap an earlier one follow it, in brackets."""
        text = self.texts.joined
        at, text_end = self.texts.bounds[row : row + 2].tolist()
        pieces, nested = [], []
        for span in sorted(spans, key=lambda span: (span.start, -span.end)):
            piece = Piece(
                text[span.start : span.end], span not in right, span.label or RIGHT * (span in right)
            )
            if span.start < at:
                nested += [Piece(" ["), piece, Piece("]")]
            else:
                pieces += [Piece(text[at : span.start]), piece]
                at = span.end
        return joined([*pieces, Piece(text[at:text_end]), *nested[: 3 * SPELLED_SPANS]])


def _length_groups(spans: list[Span]) -> Ints:
    starts, ends = starts_and_ends(spans)
    return piece_at(ends - starts, np.array(list(LENGTHS.values())))
