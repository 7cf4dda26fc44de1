"""The spans of all items, as offsets into their texts laid end to end, and what a run's are worth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring import limits
from scoring.arrays import Bools, Floats, Ints, bounds_of, piece_at, places_in, ratio
from scoring.formats.document import Span, Stretches, Tags
from scoring.formats.records.offsets import Marks
from scoring.messages import gettext as _
from scoring.refusal import Refusal
from scoring.tasks.parts import overlap
from scoring.tasks.parts.overlap import Spans


@dataclass(frozen=True)
class Texts:
    joined: str
    bounds: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Texts":
        return cls("".join(texts), bounds_of(list(map(len, texts))))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, item: int) -> str:
        return self.joined[self.bounds[item] : self.bounds[item + 1]]

    def count(self, starts: Ints, weights: Floats | Bools | Ints | None = None) -> Floats:
        """By item."""
        return np.bincount(piece_at(starts, self.bounds), weights, len(self)).astype(np.float64)


@dataclass(frozen=True)
class Marked:
    spans: Spans
    type_names: list[str]

    def taken(self, items: Stretches) -> "Marked":
        """With only the types that are left, in an order that the other items have no part in."""
        kept, starts, ends = items.moved(self.spans.starts, self.spans.ends)
        types = Tags(self.spans.types, self.type_names).taken(kept)
        names = sorted(types.names)
        return Marked(distinct(Spans(starts, ends, places_in(types.names, names)[types.ids])), names)

    def listed(self) -> list[Span]:
        labels = [self.type_names[number] for number in self.spans.types.tolist()]
        return list(map(Span, self.spans.starts.tolist(), self.spans.ends.tolist(), labels))


def lay_out(marks: Marks, texts: Texts, lines: Sequence[int]) -> Marked:
    most = limits.SPANS + len(texts.joined)
    if len(marks.items) > most:
        cause = _(
            "The file has more than {limit:,} spans, the limit for these texts. Give only the spans that are chosen."
        )
        raise Refusal(cause.format(limit=most), line=lines[marks.items[most]])
    lengths = np.diff(texts.bounds)[marks.items]
    is_inside = (marks.starts >= 0) & (marks.starts < marks.ends) & (marks.ends <= lengths)
    if not is_inside.all():
        first = is_inside.argmin()
        cause = _(
            "The span from {start} to {end} does not lie in the text, which has {length} "
            "characters. Offsets count characters, not bytes or tokens, "
            "from 0 and with the end excluded."
        ).format(start=marks.starts[first], end=marks.ends[first], length=lengths[first])
        raise Refusal(cause, line=lines[marks.items[first]])
    shifts = texts.bounds[marks.items]
    return Marked(Spans(marks.starts + shifts, marks.ends + shifts, marks.types), marks.type_names)


def distinct(spans: Spans) -> Spans:
    """In order, and each once."""
    order, is_repeat = _in_order(spans)
    return Spans(*(column[order[~is_repeat]] for column in spans))


def tally(texts: Texts, true: Spans, given: Spans) -> Floats:
    """True, given and right spans, each side's credit, 1, the item's IoU, and its F over characters."""
    both = Spans(*map(np.concatenate, zip(true, given, strict=True)))
    order, is_right = _in_order(both)
    counts = texts.count(true.starts), texts.count(given.starts), texts.count(both.starts[order[is_right]])
    true_credit = texts.count(true.starts, overlap.credits(true, given))
    given_credit = texts.count(given.starts, overlap.credits(given, true))
    sizes = _characters(texts, true) + _characters(texts, given)
    union = _characters(texts, both)
    shared = sizes - union
    by_item = ratio(shared, union, otherwise=1), ratio(2 * shared, sizes, otherwise=1)
    return np.column_stack((*counts, true_credit, given_credit, np.ones(len(texts)), *by_item))


def _characters(texts: Texts, spans: Spans) -> Floats:
    """How many each item has marked. A character counts once for each type that it has."""
    stride = texts.bounds[-1] + 1
    starts, ends = overlap.merged(spans.starts + spans.types * stride, spans.ends + spans.types * stride)
    return texts.count(starts % stride, ends - starts)


def _in_order(spans: Spans) -> tuple[Ints, Bools]:
    """Their order, and in that order whether each equals the one before."""
    openings = spans.starts * (spans.types.max(initial=0) + 1) + spans.types
    order = np.lexsort((spans.ends, openings))
    is_repeat = np.zeros(len(order), dtype=bool)
    is_repeat[1:] = (np.diff(openings[order]) == 0) & (np.diff(spans.ends[order]) == 0)
    return order, is_repeat
