"""Text as its letters and digits alone, so that spacing, case, separators and escapes make no difference."""

import html
import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from scoring.arrays import Bools, Codes, Ints, bounds_of, to_codes, to_text
from scoring.formats import lines
from scoring.formats.fields import LINE_FEED

JSON_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4}|\\[nrt])+")
XML_ENTITY = re.compile(r"&#?\w{2,8};")
LAST_FOLDED = 0xFFFF  # The characters beyond are rare ideographs and emoji, which stay as they are.


@dataclass(frozen=True)
class Letters:
    text: str
    is_edge: Bools  # Whether a word starts at each letter. One more entry stands for the end.
    line_bounds: Ints  # Line i holds text[line_bounds[i] : line_bounds[i + 1]].

    @classmethod
    def of(cls, text: str) -> "Letters":
        pieces, edges, lengths = [], [], []
        for chunk in lines.chunks(text):
            codes = to_codes(_unescaped(chunk) + "\n")
            folded = np.where(codes > LAST_FOLDED, codes, _folding().take(codes, mode="clip"))
            places = np.flatnonzero(folded)
            pieces.append(to_text(folded[places]))
            edges.append(np.diff(places, prepend=-2) > 1)
            line_ends = np.searchsorted(places, np.flatnonzero(codes == LINE_FEED))
            lengths.append(np.diff(line_ends, prepend=0).astype(np.int32))
        is_edge = np.concatenate([*edges, np.ones(1, dtype=bool)])
        return cls("".join(pieces), is_edge, bounds_of(np.concatenate(lengths)))

    def lines(self) -> list[str]:
        return [self.text[start:end] for start, end in pairwise(self.line_bounds.tolist())]


def as_lines(cells: Iterable[str]) -> str:
    return "\n".join([cell.replace("\n", " ") for cell in cells])


def letters_of(cells: Iterable[str]) -> list[str]:
    return Letters.of(as_lines(cells)).lines()


def spaced_alike(text: str) -> str:
    return " ".join(text.split())


def _unescaped(text: str) -> str:
    """The text keeps its number of lines."""
    if "\\" in text:
        text = JSON_ESCAPES.sub(_json_characters, text)
    if "&" in text:
        text = XML_ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\n", " "), text)
    return unicodedata.normalize("NFC", text)


def _json_characters(escapes: re.Match[str]) -> str:
    characters: str = json.loads(f'"{escapes[0]}"')
    return characters.encode(errors="replace").decode().replace("\n", " ")


@cache
def _folding() -> Codes:
    """Each letter's plain lower-case form, and 0 for any other character."""
    table = np.zeros(LAST_FOLDED + 1, dtype=np.uint32)
    for code in range(LAST_FOLDED + 1):
        character = chr(code)
        if unicodedata.category(character)[0] in "LNM":
            plain = unicodedata.normalize("NFKC", character).lower()
            table[code] = ord(plain) if len(plain) == 1 else code
    table[ord("_")] = ord("_")  # It joins the syllables of a Vietnamese word.
    return table
