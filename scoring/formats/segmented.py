"""Segmented text: a sentence a line, with white space between words."""

import numpy as np

from scoring.arrays import bounds_of, to_text
from scoring.formats.document import Document
from scoring.formats.fields import LINE_FEED, Fields


def read(text: str) -> Document:
    fields = Fields.of(text)
    words_by_line = np.diff(fields.line_bounds)
    filled = np.flatnonzero(words_by_line)
    return Document(
        chars=fields.codes.compress(fields.solid),
        offsets=bounds_of(fields.ends - fields.starts),
        sentences=bounds_of(words_by_line[filled]),
        lines=np.repeat(filled + 1, words_by_line[filled]),
    )


def write(document: Document) -> str:
    separators = np.full(len(document), ord(" "), dtype=np.uint32)
    separators[document.sentences[1:] - 1] = LINE_FEED
    return to_text(np.insert(document.chars, document.offsets[1:], separators))


def write_unsegmented(document: Document) -> str:
    return to_text(np.insert(document.chars, document.sentence_offsets[1:], LINE_FEED))
