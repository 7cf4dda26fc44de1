"""Words from tagged tokens: the tags are dropped, or they say which tokens make a word."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from scoring.formats import column_repairs
from scoring.formats.document import Document
from scoring.formats.records.roles import NONE
from scoring.formats.tokens import tag_shapes
from scoring.messages import gettext as _
from scoring.messages import paragraph
from scoring.refusal import Refusal, Unsettled, quote

WINDOW = 1000
WINDOW_LINES = 60
TAG = re.compile(r"[A-Za-z][A-Za-z0-9$+|=:._-]*|[!-/:-@`]{1,2}|-[A-Z]+-")
LATIN_LINE = re.compile(r"[A-Za-z].*")
FEWEST_ROWS = 10  # Fewer lines of plain text may have the same number of words by chance.


def are_in_columns(text: str) -> bool:
    """Whether the top, the middle or the end has a token a line with tags. Reading then checks every line."""
    starts = {0, *(text.find("\n", place) + 1 for place in (len(text) // 2, max(0, len(text) - WINDOW)))}
    return any(_has_tag_column(text[start : start + WINDOW]) for start in starts if not 0 < start < 50)


def of(document: Document) -> Document:
    tags = document.tags
    if tags and tag_shapes.holds_positions(tags):
        document = document.joined(tag_shapes.word_openers(tags, document.sentences))
    elif tags and len(document) > 1:
        _refuse_tagged_characters(document)
    return replace(document, tags=None).without_white_space()


def doubt(refusal: Refusal) -> Unsettled:
    """For a file that has tags in some places and none in others."""
    advice = _("If this is plain text that only looks tagged, set the option separator to none.")
    return Unsettled(paragraph(refusal.cause, advice), "separator", [NONE], line=refusal.line)


def _refuse_tagged_characters(document: Document) -> None:
    """Characters with entity tags, or with faulty position tags, would pass for words of one character."""
    assert document.tags
    ids, names = document.tags
    is_by_character = np.count_nonzero(np.diff(document.offsets) == 1) > 0.9 * len(document)
    is_position = _is_position_or_outside if is_by_character else set("BMESI").__contains__
    if tag_shapes.count(document.tags, is_position) > 0.6 * len(document):
        stray = next((name for name in names if not tag_shapes.POSITION.fullmatch(name)), names[0])
        cause = _(
            "The tag {tag} gives no position in a word, as B, M, E and S do. "
            "Characters with other tags do not mark words."
        )
        line = int(document.lines[np.argmax(ids == names.index(stray))])
        raise Refusal(cause.format(tag=quote(stray)), line=line)


def _is_position_or_outside(tag: str) -> bool:
    return tag == "O" or (tag[:1].isupper() and tag_shapes.POSITION.fullmatch(tag) is not None)


def _has_tag_column(window: str) -> bool:
    if not any(sign in window for sign in " \t,;|"):  # As in a list of words.
        return False
    lines = window.split("\n", WINDOW_LINES)
    if len(window) == WINDOW or len(lines) > WINDOW_LINES:
        lines.pop()  # It is cut, or holds the rest.
    lines = [line for line in lines if line.strip() and not line.startswith("#")]
    if 4 * len(LATIN_LINE.findall(window)) < len(lines):  # Tags have Latin letters, and Chinese text has few.
        return False
    # Sentences differ in length, which a few lines show.
    if len({len(line.split()) for line in lines[:8]}) > 4:
        return False
    separator = column_repairs.spreadsheet_separator(window[:200])
    rows = [line.replace('"', "").strip().split(separator or None) for line in lines]
    widths = Counter(map(len, rows))
    width = max(widths, key=widths.__getitem__, default=0)
    if width < 2 or widths[width] < max(2, 0.8 * len(rows)):
        return False
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    tokens = max(columns, key=lambda cells: (not all(map(str.isdecimal, cells[1:])), len(set(cells))))
    has_tabs = all("\t" in line for line in lines)
    return any(_are_tags(cells, tokens, has_tabs) for cells in columns if cells is not tokens)


def _are_tags(cells: tuple[str, ...], tokens: tuple[str, ...], has_tabs: bool) -> bool:
    kinds = len(set(cells))
    if all(map(tag_shapes.POSITION.fullmatch, cells)) and max(map(len, tokens)) == 1 and kinds > 1:
        return True
    if sum(TAG.fullmatch(cell) is not None for cell in cells) < 0.9 * len(cells):
        return False
    if len(cells) < FEWEST_ROWS and not has_tabs:
        return False
    # Plain lines may all end in a stop, or in the same Latin word.
    if 2 * sum(cell[0].isalpha() for cell in cells if cell) < len(cells) or (
        kinds == 1 and len(cells[0]) > 2
    ):
        return False
    are_short = 2 * sum(len(cell) <= 4 or tag_shapes.is_entity_tag(cell) for cell in cells) > len(cells)
    is_other_script = are_short and 2 * sum(map(str.isascii, tokens)) < len(tokens)
    is_other_case = 2 * sum(map(str.isupper, cells)) > len(cells) > 2 * sum(map(str.isupper, tokens))
    return is_other_script or is_other_case or 4 * kinds <= len(set(tokens))
