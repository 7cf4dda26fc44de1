"""Tells comment lines from tokens that start with "#"."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from scoring.formats.tokens.table import DOCUMENT_MARK
from scoring.formats.tokens.tag_shapes import is_entity_tag

KEY_AND_VALUE = re.compile(r"^# [\w. ]{1,40} = .*", re.M)
# The rare sign comes first, which makes the search quick. A hashtag that is tagged O needs no closer look.
HASH_LINE = re.compile(r"#(?<![^\n]#)(?!\S*+[ \t]O\r?\n).*")
DIRECT_PAIR = re.compile(r"#\s?\w+=[^\t]*$")  # As in "#text=Vitamin B".
KEYWORD = re.compile(r"#\s*(?:sent|sentence|doc|document|newdoc|id|text)(?:[_-]?id)?(?![a-z])", re.I)
SAMPLE_CHARACTERS = 20_000
WIDTH_ROWS = 50


def without_pairs(text: str) -> str:
    """Blank the comments such as "# key = value", which no token resembles."""
    return KEY_AND_VALUE.sub("", text) if "=" in text and " = " in text else text


def without_others(text: str) -> str:
    """Blank the lines that start with "#" and are unlike the rows of tokens."""
    if "#" not in text:
        return text
    rows = _Rows(text)
    kept = []
    end = 0  # Of the last comment.
    for match in HASH_LINE.finditer(text):
        start = match.start()
        above = text[text.rfind("\n", 0, max(0, start - 1)) + 1 : start]
        opens_sentence = start == end + 1 or not above.strip() or above.startswith(DOCUMENT_MARK)
        # Within a sentence, only a line that is longer than any row is surely no token.
        if (opens_sentence or rows.is_remark(match[0])) and rows.is_comment(match[0]):
            kept.append(text[end:start])
            end = match.end()
    return "".join([*kept, text[end:]]) if kept else text


class _Rows:
    """What the first rows that have no "#" look like."""

    def __init__(self, text: str) -> None:
        self._text = text

    def _first_rows(self) -> Iterator[list[str]]:
        lines = self._text[:SAMPLE_CHARACTERS].split("\n")
        return (_cells(line) for line in lines if line.strip() and not line.startswith("#"))

    @cached_property
    def width(self) -> int:
        widths = Counter(map(len, islice(self._first_rows(), WIDTH_ROWS)))
        return max(widths, key=widths.__getitem__, default=2)

    @cached_property
    def last_cells(self) -> set[str]:
        return {cells[-1] for cells in self._first_rows()}

    @cached_property
    def are_numbered(self) -> bool:
        return self.width > 2 and all(cells[0].isdecimal() for cells in self._first_rows())

    @cached_property
    def end_in_entity_tags(self) -> bool:
        return "O" in self.last_cells and all(map(is_entity_tag, self.last_cells))

    def is_remark(self, line: str) -> bool:
        return line.startswith("# ") and len(line.split()) > self.width

    def is_comment(self, line: str) -> bool:
        cells = _cells(line)
        if len(cells) == 1:
            return "=" in line or bool(KEYWORD.match(line))
        if self.are_numbered or DIRECT_PAIR.match(line):
            return True
        ends_in_tag = is_entity_tag(cells[-1]) or cells[-1] in self.last_cells
        if ends_in_tag:
            return len(cells) > self.width
        if len(cells) != self.width or KEYWORD.match(line) or self.end_in_entity_tags:
            return True
        # A hashtag may have a tag that no other token has, but such a tag is no id and no address.
        return "=" in line or bool(re.search(r"\d|://", cells[-1]) and cells[0] == "#")


def _cells(line: str) -> list[str]:
    stripped = line.strip()
    return list(filter(None, map(str.strip, stripped.split("\t")))) if "\t" in stripped else stripped.split()
