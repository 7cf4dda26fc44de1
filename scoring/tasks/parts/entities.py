"""From tags in any scheme, or from spans, to entities."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from scoring import limits
from scoring.arrays import Bools, Ints, Numbers, compact, intern
from scoring.formats.document import Document, Span, Stretches, Tags, relabelled, starts_and_ends
from scoring.formats.tokens.tag_shapes import PREFIXED, SUFFIXED
from scoring.messages import Ngettext
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote

OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
POSITIONS = {"B": BEGIN, "I": INSIDE, "M": INSIDE, "E": END, "L": END, "S": SINGLE, "U": SINGLE}
NO_TYPE = "O"
UNTYPED = "(untyped)"  # What the set of answers calls the type of bare B and I.
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Entities:
    """A document's entities by token offsets, and the tag of each token."""

    starts: Ints
    ends: Ints
    types: Numbers
    type_names: list[str]
    token_positions: Numbers
    token_types: Numbers
    ill_formed: Ints  # The first token of each entity that its tagging scheme does not allow.
    begins_only_between_neighbours: bool  # As in IO and IOB1, where an entity rightly opens with I.

    @property
    def used_types(self) -> list[str]:
        used = np.flatnonzero(np.bincount(self.types, minlength=len(self.type_names)))
        return sorted(self.type_names[number] for number in used)

    def counts(self) -> dict[str, int]:
        times = np.bincount(self.types, minlength=len(self.type_names)).tolist()
        return {name or UNTYPED: count for name, count in zip(self.type_names, times, strict=True) if count}

    def spans(self) -> list[Span]:
        labels = [self.type_names[number] for number in self.types.tolist()]
        return list(map(Span, self.starts.tolist(), self.ends.tolist(), labels))

    def taken(self, sentences: Stretches) -> "Entities":
        kept, starts, ends = sentences.moved(self.starts, self.ends)
        tokens = sentences.positions
        return replace(
            self,
            starts=starts,
            ends=ends,
            types=self.types[kept],
            token_positions=self.token_positions[tokens],
            token_types=self.token_types[tokens],
            ill_formed=sentences.moved(self.ill_formed, self.ill_formed)[1],
        )

    def ill_formed_notice(self, document: Document, strict: bool, ngettext: Ngettext) -> list[str]:
        if not len(self.ill_formed) or (self.begins_only_between_neighbours and not strict):
            return []
        number = len(self.ill_formed)
        if strict:
            notice = ngettext(
                "An opening or closing tag is missing from {count:,} entity, first on line {line}. "
                "Strict scoring leaves these out.",
                "An opening or closing tag is missing from {count:,} entities, first on line {line}. "
                "Strict scoring leaves these out.",
                number,
            )
        else:
            notice = ngettext(
                "An opening or closing tag is missing from {count:,} entity, first on line {line}. "
                "These count all the same, as in conlleval.",
                "An opening or closing tag is missing from {count:,} entities, first on line {line}. "
                "These count all the same, as in conlleval.",
                number,
            )
        return [notice.format(count=number, line=document.lines[self.ill_formed[0]])]


def find(document: Document, sentences: Ints, rename: Callable[[str], str], strict: bool = False) -> Entities:
    """A document with spans must have one character a token. Renaming a type to O drops it."""
    if document.tags is not None:
        return _from_tags(document, document.tags, sentences, rename, strict)
    # Unlike a set, a dict drops repeats and leaves the spans nearly sorted.
    renamed = dict.fromkeys(relabelled(document.spans or [], rename))
    return _from_spans(sorted(span for span in renamed if span.label != NO_TYPE), len(document))


def types_in(document: Document, rename: Callable[[str], str]) -> set[str]:
    """The types that a document uses, without the work of finding its entities."""
    if document.tags is not None:
        _positions, types = _parse_tags(document, document.tags, rename)
    else:
        types = list(map(rename, {span.label for span in document.spans or []}))
    return {name or UNTYPED for name in types if name != NO_TYPE}


def refuse_title(document: Document) -> None:
    """A title above the columns would pass for a token, and its last word for an entity type."""
    if document.tags and len(document) > 10:
        first, *others = document.tags.names
        is_bare = _parse_tag(first, lower_case=True) == (INSIDE, first)
        if is_bare and np.count_nonzero(document.tags.ids == 0) == 1 and any(map(PREFIXED.fullmatch, others)):
            raise Refusal(
                _("{first} is not a tag like the others. Is this line a title? Delete it.").format(
                    first=quote(first)
                ),
                line=int(document.lines[0]),
            )


def outermost(spans: Iterable[Span]) -> list[Span]:
    """The spans that one tag a token can hold: of those that overlap, the first and longest."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, span.label)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept


def bio_tags(spans: Iterable[Span], tokens: int) -> list[str]:
    tags = ["O"] * tokens
    for start, end, label in outermost(spans):
        suffix = f"-{label}" if label else ""
        tags[start:end] = ["B" + suffix] + ["I" + suffix] * (end - start - 1)
    return tags


def _parse_tag(tag: str, lower_case: bool) -> tuple[int, str]:
    if tag in ("O", "o"):
        return OUTSIDE, NO_TYPE
    match = PREFIXED.fullmatch(tag) or SUFFIXED.fullmatch(tag)
    if not match and lower_case:
        match = PREFIXED.fullmatch(tag[0].upper() + tag[1:]) or SUFFIXED.fullmatch(tag[:-1] + tag[-1].upper())
    return (POSITIONS[match["position"]], match["type"] or "") if match else (INSIDE, tag)


def _parse_tags(document: Document, tags: Tags, rename: Callable[[str], str]) -> tuple[Numbers, list[str]]:
    """The position and the type that each distinct tag stands for."""
    _refuse_too_many_types(len(tags.names) // len(POSITIONS))
    for number, tag in enumerate(tags.names):
        if NUMBER.fullmatch(tag):
            raise Refusal(
                _(
                    "The tag {tag} is a number. The last column must hold tags such as B-PER, "
                    "and the letter O outside entities, not label ids or confidences."
                ).format(tag=quote(tag)),
                line=int(document.lines[np.argmax(tags.ids == number)]),
            )
    # Without this sign of a lower-cased file, a bare type such as "e-mail" is only a type.
    lower_case = any(re.fullmatch(r"[bis](?:[-_].*)?|.+-[bis]", tag) for tag in tags.names)
    parsed = [_parse_tag(tag, lower_case) for tag in tags.names]
    if len(document) > 10 and parsed == [(INSIDE, tag) for tag in tags.names]:
        raise Refusal(
            _(
                "The last column holds {tag} and no tag such as O or B-PER anywhere. "
                "The entity tags must come last: drop any column after them."
            ).format(tag=quote(tags.names[0])),
            line=int(document.lines[0]),
        )
    types = [NO_TYPE if position == OUTSIDE else rename(name) for position, name in parsed]
    positions = [OUTSIDE if name == NO_TYPE else tag[0] for tag, name in zip(parsed, types, strict=True)]
    return np.array(positions, dtype=np.int8), types


def _from_tags(
    document: Document, tags: Tags, sentences: Ints, rename: Callable[[str], str], strict: bool
) -> Entities:
    position_of_tag, type_of_tag = _parse_tags(document, tags, rename)
    type_numbers, type_names = intern(type_of_tag)
    _refuse_too_many_types(len(type_names))
    positions = position_of_tag[tags.ids]
    types = compact(type_numbers)[tags.ids]

    inside = positions != OUTSIDE
    opening = (positions == BEGIN) | (positions == SINGLE)
    closing = positions >= END
    has_neighbour: Bools = np.zeros(len(positions) + 1, dtype=bool)
    has_neighbour[1:-1] = inside[1:] & (types[1:] == types[:-1])
    has_neighbour[sentences] = False
    continues = has_neighbour.copy()
    continues[1:-1] &= ~opening[1:] & ~closing[:-1]
    starts = np.flatnonzero(inside & ~continues[:-1])
    ends = np.flatnonzero(inside & ~continues[1:]) + 1

    well_formed = opening[starts] & (closing[ends - 1] if closing.any() else True)
    ill_formed = starts[~well_formed]
    is_iob1 = len(ill_formed) > 0 and not closing.any() and bool(has_neighbour[:-1][opening].all())
    if strict:
        starts, ends = starts[well_formed], ends[well_formed]
    return Entities(starts, ends, types[starts], type_names, positions, types, ill_formed, is_iob1)


def _from_spans(spans: list[Span], tokens: int) -> Entities:
    numbers, type_names = intern([NO_TYPE] + [span.label for span in spans])
    _refuse_too_many_types(len(type_names))
    number_of = {name: number for number, name in enumerate(type_names)}
    positions = np.zeros(tokens, dtype=np.int8)
    types = np.zeros(tokens, dtype=np.int16)
    for start, end, label in outermost(span for span in spans if span.start < span.end):
        types[start:end] = number_of[label]
        positions[start:end] = INSIDE
        positions[start] = BEGIN
    starts, ends = starts_and_ends(spans)
    return Entities(starts, ends, numbers[1:], type_names, positions, types, np.empty(0, np.intp), False)


def _refuse_too_many_types(types: int) -> None:
    if types > limits.ENTITY_TYPES + 1:
        raise Refusal(
            _(
                "The file has more entity types than the limit of {limit}. "
                "Its last column probably holds something other than tags."
            ).format(limit=limits.ENTITY_TYPES)
        )
