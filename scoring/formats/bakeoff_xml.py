"""The bakeoff's XML: <TEXT> holds <SENTENCE>, which holds <w>, and <NAMEX> marks names."""

import re

import numpy as np

from scoring.arrays import to_codes
from scoring.formats import xml
from scoring.formats.document import Document, Span
from scoring.messages import gettext as _
from scoring.refusal import quote

OPENING = re.compile(r"\s*+(?:<\?xml\s|<!DOCTYPE\s+text\b|(?:<!--[^>]*-->\s*+)*+<text\b[^>]*>\s*<)", re.I)
SHORT_TYPES = {"PERSON": "PER", "LOCATION": "LOC", "ORGANIZATION": "ORG"}


def recognises(text: str) -> bool:
    return OPENING.match(text) is not None


def read(text: str) -> Document:
    """Read the words as tokens, and the names as spans of characters."""
    return _Reader().read(text)


class _Reader(xml.Reader):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.length = 0
        self.offsets = [0]
        self.lines: list[int] = []
        self.sentences = [0]
        self.spans: list[Span] = []
        self.open_names: list[tuple[int, str]] = []
        self.in_word = self.in_sentence = False

    def read(self, text: str) -> Document:
        self.parse(text)
        return Document(
            chars=to_codes("".join(self.pieces)),
            offsets=np.array(self.offsets),
            sentences=np.array(self.sentences),
            lines=np.array(self.lines, dtype=np.intp),
            spans=self.spans,
        )

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "w":
            if self.in_word or not self.in_sentence:
                raise self.refusal(_("A <w> must lie inside a <SENTENCE>, and not inside another <w>."))
            self.in_word = True
        elif tag == "namex":
            label = attributes.get("type", "")
            if len(label.split()) != 1:
                raise self.refusal(_('A <NAMEX> needs a TYPE of one word, such as TYPE="PERSON".'))
            label = label.strip().upper()
            self.open_names.append((self.length, SHORT_TYPES.get(label, label)))
        elif tag == "sentence":
            if self.in_sentence or self.open_names:
                raise self.refusal(_("A <SENTENCE> cannot lie inside another, or inside a <NAMEX>."))
            self.in_sentence = True

    def end(self, tag: str) -> None:
        if tag == "w":
            self.in_word = False
            if self.length > self.offsets[-1]:
                self.offsets.append(self.length)
                self.lines.append(self.line)
        elif tag == "namex":
            start, label = self.open_names.pop()
            if self.length > start:
                self.spans.append(Span(start, self.length, label))
        elif tag == "sentence":
            self.in_sentence = False
            if len(self.lines) > self.sentences[-1]:
                self.sentences.append(len(self.lines))

    def characters(self, data: str) -> None:
        solid = "".join(data.split())
        if self.in_word:
            self.pieces.append(solid)
            self.length += len(solid)
        elif solid and self.in_sentence:
            raise self.refusal(_("The text {text} lies outside any <w>.").format(text=quote(solid)))
