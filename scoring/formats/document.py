"""Tokens in sentences, with their tags or names: what every format of words is read into."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from scoring.arrays import Bools, Codes, Ints, Numbers, bounds_of, intern, piece_at, ranges, to_codes, to_text
from scoring.formats.fields import IS_SOLID

CHUNK = 20_000


class Span(NamedTuple):
    """A name, by offsets into a document's characters. The end is excluded."""

    start: int
    end: int
    label: str


def starts_and_ends(spans: Sequence[Span]) -> Ints:
    return np.array([[span.start for span in spans], [span.end for span in spans]], dtype=np.intp)


def relabelled(spans: Sequence[Span], rename: Callable[[str], str]) -> list[Span]:
    new = {label: rename(label) for label in {span.label for span in spans}}
    return [span if new[span.label] == span.label else span._replace(label=new[span.label]) for span in spans]


class Tags(NamedTuple):
    ids: Numbers
    names: list[str]

    def taken(self, places: Ints) -> "Tags":
        """With only the names that are left, numbered in order of appearance as a reader numbers them."""
        ids = self.ids[places]
        firsts = np.full(len(self.names), len(ids))
        np.minimum.at(firsts, ids, np.arange(len(ids)))
        order = np.argsort(firsts)
        used = order[: np.count_nonzero(firsts < len(ids))]
        return Tags(np.argsort(order)[ids], [self.names[number] for number in used.tolist()])


class Stretches:
    """Some pieces of a sequence, such as the sentences of a text, laid end to end."""

    def __init__(self, bounds: Ints, pieces: Ints) -> None:
        self._starts, self._ends = bounds[pieces], bounds[pieces + 1]
        self.bounds = bounds_of(self._ends - self._starts)

    @property
    def positions(self) -> Ints:
        return ranges(self._starts, np.diff(self.bounds))

    def moved(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
        """Of these spans, the places of those that start in a piece, and their new starts and ends.

        One that runs on into the next piece gets the end -1, which is never right.
        """
        if (starts[1:] < starts[:-1]).any():
            order = np.argsort(starts, kind="stable")
            kept, starts, ends = self.moved(starts[order], ends[order])
            return order[kept], starts, ends
        firsts = np.searchsorted(starts, self._starts)
        counts = np.searchsorted(starts, self._ends) - firsts
        kept = ranges(firsts, counts)
        shifts = np.repeat(self._starts - self.bounds[:-1], counts)
        ends = ends[kept] - shifts
        ends[(ends < 0) | (ends > np.repeat(self.bounds[1:], counts))] = -1
        return kept, starts[kept] - shifts, ends

    def spans(self, spans: Sequence[Span]) -> list[Span]:
        kept, starts, ends = self.moved(*starts_and_ends(spans))
        return list(
            map(Span, starts.tolist(), ends.tolist(), (spans[place].label for place in kept.tolist()))
        )


@dataclass(frozen=True)
class Document:
    chars: Codes  # All tokens, with nothing between them.
    offsets: Ints  # Token i is chars[offsets[i] : offsets[i + 1]].
    sentences: Ints  # Sentence i holds the tokens sentences[i] to sentences[i + 1].
    lines: Numbers  # Each token's line in its file, from 1.
    tags: Tags | None = None
    spans: list[Span] | None = None
    documents: Ints | None = None  # Each sentence's document, where the format marks them.
    repairs: tuple[str, ...] = ()  # Notices of what the reader mended. They are translated where shown.
    word_openers: Bools | None = None  # Which tokens open a word, where a column beside the tags says so.
    tag_column: str = ""  # The column of the tags, if it is not simply the last and only one.

    @classmethod
    def of(
        cls,
        tokens: Sequence[str],
        sentence_starts: Sequence[int],
        lines: Sequence[int],
        *,
        tags: Sequence[str],
        documents: Sequence[int] | None = None,
    ) -> "Document":
        return cls(
            to_codes("".join(tokens)),
            bounds_of(list(map(len, tokens))),
            np.array([*sentence_starts, len(tokens)]),
            np.array(lines, dtype=np.intp),
            Tags(*intern(tags)),
            documents=None if documents is None else np.array(documents, dtype=np.intp),
        )

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def sentence_offsets(self) -> Ints:
        return self.offsets[self.sentences]

    def tokens(self) -> Iterator[str]:
        return self._pieces(self.offsets)

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(self.tokens())

    def is_in(self, words: Container[str]) -> Bools:
        return np.fromiter(map(words.__contains__, self.tokens()), bool, len(self))

    def sentence_texts(self) -> Iterator[str]:
        return self._pieces(self.sentence_offsets)

    def token(self, index: int) -> str:
        return to_text(self.chars[self.offsets[index] : self.offsets[index + 1]])

    def line_of_char(self, offset: int) -> int:
        token = int(piece_at(offset, self.offsets))
        return int(self.lines[min(token, len(self) - 1)])

    def taken(self, sentences: Ints) -> "Document":
        """Only these sentences."""
        of_tokens, of_chars = (
            Stretches(self.sentences, sentences),
            Stretches(self.sentence_offsets, sentences),
        )
        tokens = of_tokens.positions
        return Document(
            self.chars[of_chars.positions],
            bounds_of(np.diff(self.offsets)[tokens]),
            of_tokens.bounds,
            self.lines[tokens],
            self.tags and self.tags.taken(tokens),
            self.spans and of_chars.spans(self.spans),
        )

    def by_character(self) -> "Document":
        """The same text and spans with one character a token, which hides where the words end."""
        return replace(
            self,
            offsets=np.arange(len(self.chars) + 1),
            sentences=self.sentence_offsets,
            lines=np.repeat(self.lines.astype(np.int32), np.diff(self.offsets)),
            tags=None,
        )

    def by_tagged_token(self) -> "Document":
        """The tokens that entities count: those with tags, or else characters, as spans do."""
        return self if self.tags else self.by_character()

    def split_at(self, is_boundary: Bools) -> "Document":
        """The same sentences in other tokens. Every sentence's bounds must be among the boundaries."""
        offsets = np.flatnonzero(is_boundary)
        sentences = np.searchsorted(offsets, self.sentence_offsets)
        lines = np.repeat(self.lines[self.sentences[:-1]], np.diff(sentences))
        return Document(self.chars, offsets, sentences, lines)

    def joined(self, opens: Bools) -> "Document":
        """The same text with the tokens joined into words. Every sentence must open one."""
        firsts = np.flatnonzero(opens)
        return replace(
            self,
            offsets=self.offsets[np.append(firsts, len(self))],
            sentences=np.searchsorted(firsts, self.sentences),
            lines=self.lines[firsts],
            tags=None,
            word_openers=None,
        )

    def without_white_space(self) -> "Document":
        """The words and spans with any white space in them taken out, as segmented text has them."""
        solid = IS_SOLID.take(self.chars, mode="clip")
        if solid.all():
            return self
        moved = bounds_of(solid)
        kept = np.diff(moved[self.offsets]) > 0
        sentences = bounds_of(kept)[self.sentences]
        spans = [Span(int(moved[start]), int(moved[end]), label) for start, end, label in self.spans or []]
        return Document(
            self.chars[solid],
            np.append(0, moved[self.offsets][1:][kept]),
            np.append(0, sentences[1:][np.diff(sentences) > 0]),
            self.lines[kept],
            spans=[span for span in spans if span.start < span.end],
            documents=None if self.documents is None else self.documents[np.diff(sentences) > 0],
        )

    def _pieces(self, bounds: Ints) -> Iterator[str]:
        # In chunks, so that a large corpus is never held as one Python object for each token.
        chunks = (bounds[first : first + CHUNK + 1] for first in range(0, len(bounds) - 1, CHUNK))
        return chain.from_iterable(map(self._split, chunks))

    def _split(self, bounds: Ints) -> list[str]:
        # No text holds NUL, so it can separate the pieces.
        separated = np.insert(self.chars[bounds[0] : bounds[-1]], bounds[1:-1] - bounds[0], 0)
        return to_text(separated).split("\0")
