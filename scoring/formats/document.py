"""Tokens in sentences, with their tags or names: what every format of words is read into."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scoring.arrays import Codes, Ints, to_text


class Span(NamedTuple):
    """A name, by offsets into a document's characters. The end is excluded."""

    start: int
    end: int
    label: str


class Tags(NamedTuple):
    ids: Ints
    names: list[str]


@dataclass(frozen=True)
class Document:
    chars: Codes  # All tokens, with nothing between them.
    offsets: Ints  # Token i is chars[offsets[i] : offsets[i + 1]].
    sentences: Ints  # Sentence i holds the tokens sentences[i] to sentences[i + 1].
    lines: Ints  # Each token's line in its file, from 1.
    tags: Tags | None = None
    spans: list[Span] | None = None
    documents: Ints | None = None  # Each sentence's document, where the format marks them.

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def sentence_offsets(self) -> Ints:
        return self.offsets[self.sentences]

    def tokens(self) -> list[str]:
        text = to_text(self.chars)
        return [text[start:end] for start, end in pairwise(self.offsets.tolist())]

    def token(self, index: int) -> str:
        return to_text(self.chars[self.offsets[index] : self.offsets[index + 1]])

    def line_of_char(self, offset: int) -> int:
        token = int(np.searchsorted(self.offsets, offset, side="right")) - 1
        return int(self.lines[min(token, len(self) - 1)])

    def by_character(self) -> "Document":
        """The same text and spans with one character a token, which hides where the words end."""
        return replace(
            self,
            offsets=np.arange(len(self.chars) + 1),
            sentences=self.sentence_offsets,
            lines=np.repeat(self.lines, np.diff(self.offsets)),
            tags=None,
        )
