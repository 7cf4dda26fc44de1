"""Segmented text: a sentence a line, with white space between words."""

import numpy as np

from scoring.arrays import bounds_of, to_text
from scoring.formats.document import Document
from scoring.formats.fields import LINE_FEED, Fields


def read(text: str) -> Document:
    chunks = [
        (fields.codes.compress(fields.solid), fields.ends - fields.starts, np.diff(fields.line_bounds))
        for fields in Fields.in_chunks(text)
    ]
    chars, lengths, words_by_line = map(np.concatenate, zip(*chunks, strict=True))
    filled = np.flatnonzero(words_by_line)
    return Document(
        chars=chars,
        offsets=bounds_of(lengths),
        sentences=bounds_of(words_by_line[filled]),
        lines=np.repeat(filled + 1, words_by_line[filled]),
    )


def write(document: Document) -> str:
    separators = np.full(len(document), ord(" "), dtype=np.uint32)
    separators[document.sentences[1:] - 1] = LINE_FEED
    return to_text(np.insert(document.chars, document.offsets[1:], separators))


def write_unsegmented(document: Document) -> str:
    return to_text(np.insert(document.chars, document.sentence_offsets[1:], LINE_FEED))
