"""Segmented text: a sentence a line, with white space between words."""

import re

import numpy as np

from scoring.arrays import bounds_of, joined, to_text
from scoring.formats.document import Document
from scoring.formats.fields import LINE_FEED, Fields
from scoring.formats.records.header import ID_NAME, LABEL_NAME, TEXT_NAME
from scoring.formats.records.roles import NONE
from scoring.messages import gettext as _
from scoring.refusal import Unsettled

SIGNS = "|/"
CELL_SEPARATORS = "\t,;"
SAMPLE = 10_000
FEWEST_ROWS = 5
ID_AND_TAB = re.compile(r"[A-Za-z_.-]{0,50}[0-9][\w.-]{0,50}\t", re.ASCII)


def sign_between_words(text: str) -> str:
    """A bar or a slash, if that parts the words, as in Thai corpora and in some segmenters' output."""
    sample = text[:SAMPLE]
    for sign in filter(sample.__contains__, SIGNS):
        lines = [line for line in sample.split("\n") if line.strip()]
        with_sign = [line for line in lines if sign in line]
        if len(with_sign) < 0.8 * len(lines):
            continue
        fields = [field for line in with_sign for field in line.split() if field != sign]
        signs = sum(field.count(sign) for field in fields)
        # A tag after the sign would leave one in each field, and none at its end.
        parts_words = signs > 1.5 * len(fields) or 2 * sum(field[-1] == sign for field in fields) > len(
            fields
        )
        if parts_words and signs >= 2 * len(lines):
            return sign
    return ""


def refuse_table(text: str) -> None:
    """The ids and labels of a table would pass for words, and go into the input."""
    sample = text[:SAMPLE]
    if not any(sign in sample for sign in CELL_SEPARATORS):
        return
    lines = [line for line in sample.split("\n")[:-1] if line.strip()]
    has_ids = len(lines) >= FEWEST_ROWS and all(map(ID_AND_TAB.match, lines))
    cells = re.split(f"[{CELL_SEPARATORS}]", lines[0].strip()) if lines else []
    names = [cell for cell in cells if any(name.fullmatch(cell) for name in (ID_NAME, LABEL_NAME, TEXT_NAME))]
    if has_ids or (len(names) > 1 and " " not in lines[0].strip()):
        cause = _(
            "The file is a table, with more than the words in each row. Save the column of text alone, "
            "or set the option separator to none if all of it is text."
        )
        raise Unsettled(cause, "separator", [NONE], line=1)


def read(text: str) -> Document:
    chunks = [
        (fields.solid_codes(), fields.ends - fields.starts, np.diff(fields.line_bounds))
        for fields in Fields.in_chunks(text)
    ]
    chars, lengths, words_by_line = map(joined, zip(*chunks, strict=True))
    filled = np.flatnonzero(words_by_line)
    return Document(
        chars=chars,
        offsets=bounds_of(lengths),
        sentences=bounds_of(words_by_line[filled]),
        lines=np.repeat(filled.astype(np.int32) + 1, words_by_line[filled]),
    )


def write(document: Document) -> str:
    separators = np.full(len(document), ord(" "), dtype=np.uint32)
    separators[document.sentences[1:] - 1] = LINE_FEED
    return to_text(np.insert(document.chars, document.offsets[1:], separators))


def write_unsegmented(document: Document) -> str:
    return to_text(np.insert(document.chars, document.sentence_offsets[1:], LINE_FEED))
