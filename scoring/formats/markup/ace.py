"""ACE: a .sgm text, with its entity mentions in an .apf.xml file beside it."""

import html
import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np

from scoring.arrays import bounds_of, to_codes
from scoring.formats.document import Document, Span
from scoring.formats.markup import xml
from scoring.formats.text import Text
from scoring.refusal import Refusal, naming, quote

KEPT_TYPES = {"PER", "ORG", "LOC", "GPE"}
MARKUP = re.compile(r"<[^<>]*>")
HAN = re.compile("[\u4e00-\u9fff]")


class Mention(NamedTuple):
    span: Span
    text: str
    line: int


def read(source: Text, annotations: Text) -> Document:
    """The text with its names. A token is a character in Chinese, and otherwise a word or a mark."""
    mentions = annotations.parse(_Reader().read)
    text = MARKUP.sub("", source.content)
    if _first_mismatch(text, mentions):
        text = text.replace("\r\n", "\n")  # The offsets were counted before the file was saved on Windows.
    if mention := _first_mismatch(text, mentions):
        start, end, _ = mention.span
        with naming(annotations.name):
            raise Refusal(
                f"The name {quote(mention.text)} should lie at {start} to {end - 1} of {source.name}, which has "
                f"{quote(text[start:end])} there. The files probably do not belong together, or one was edited.",
                line=mention.line,
            )
    return _document(text, [mention.span for mention in mentions])


def _first_mismatch(text: str, mentions: list[Mention]) -> Mention | None:
    for mention in mentions:
        if _without_spaces(text[mention.span.start : mention.span.end]) != _without_spaces(mention.text):
            return mention
    return None


def _without_spaces(text: str) -> str:
    return "".join(html.unescape(text).split())


def _document(text: str, names: list[Span]) -> Document:
    tokens = list(re.finditer(r"\S" if HAN.search(text) else r"\w+|\S", text))
    starts = [token.start() for token in tokens]
    ends = [token.end() for token in tokens]
    offsets = bounds_of([len(token[0]) for token in tokens])
    lines = np.searchsorted(np.flatnonzero(to_codes(text) == ord("\n")), starts) + 1
    opens_sentence = np.diff(lines, prepend=0) > 0
    opens_sentence[1:] |= np.array([token[0] == "。" for token in tokens[:-1]], dtype=bool)
    spans = set()
    for start, end, label in names:
        first = bisect_right(ends, start)
        after = bisect_left(starts, end)
        opens_sentence[first + 1 : after] = False  # A name that crosses a line stays whole.
        spans.add(Span(int(offsets[first]), int(offsets[after]), label))
    sentences = np.append(np.flatnonzero(opens_sentence), len(tokens))
    chars = to_codes("".join(token[0] for token in tokens))
    return Document(chars, offsets, sentences, lines, spans=sorted(spans))


class _Reader(xml.Reader):
    def __init__(self) -> None:
        super().__init__()
        self.mentions: list[Mention] = []
        self.entity_type = ""
        self.is_name = self.has_head = False
        self.head: Span | None = None
        self.pieces: list[str] = []

    def read(self, text: str) -> list[Mention]:
        self.parse(text)
        return self.mentions

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.path) == 1 and tag != "source_file":
            raise self.refusal("An .apf.xml file must open with <source_file>.")
        if tag == "entity":
            self.entity_type = attributes.get("type", "").upper()
        elif tag == "entity_mention":
            self.is_name = attributes.get("type", "").upper() == "NAM" and self.entity_type in KEPT_TYPES
            self.has_head = False
        elif self.is_name and self.path[-3:] == ["entity_mention", "head", "charseq"]:
            first, last = (attributes.get(key, "").strip() for key in ("start", "end"))
            if not re.fullmatch(r"\d{1,9} \d{1,9}", f"{first} {last}"):
                raise self.refusal("A <charseq> needs whole numbers for START and END.")
            self.head = Span(int(first), int(last) + 1, self.entity_type)
            self.pieces = []

    def characters(self, data: str) -> None:
        if self.head:
            self.pieces.append(data)

    def end(self, tag: str) -> None:
        if tag == "charseq" and self.head:
            text = "".join(self.pieces)
            self.has_head = bool(html.unescape(text).strip())
            self.mentions.append(Mention(self.head, text, self.line))
            self.head = None
        elif tag == "entity_mention" and self.is_name and not self.has_head:
            raise self.refusal("This name has no <head> with text in it.")
