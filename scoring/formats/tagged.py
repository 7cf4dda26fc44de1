"""Chooses the reader for a file of tokens, by its content."""

from scoring.formats import bakeoff_xml, columns, conllu, segmented, slashed, span_lines
from scoring.formats.document import Document
from scoring.refusal import Refusal


def read_words(text: str) -> Document:
    """A file that shows where words end."""
    if bakeoff_xml.recognises(text):
        return bakeoff_xml.read(text)
    return conllu.read(text).without_white_space() if conllu.recognises(text) else segmented.read(text)


def read_tags(text: str) -> Document:
    """A file with a tag for each token."""
    reader = next((format for format in (conllu, slashed) if format.recognises(text)), columns)
    document: Document = reader.read(text)
    return document


def read_names(text: str) -> Document:
    """A file with entities, as tags or as spans."""
    if bakeoff_xml.recognises(text):
        return bakeoff_xml.read(text)
    return span_lines.read(text) if span_lines.recognises(text) else read_tags(text)


def has_inline_tags(text: str) -> bool:
    """Whether tags follow their tokens with no white space between."""
    return slashed.recognises(text) or columns.SPREADSHEET_ROW.match(text[:1000]) is not None


def not_empty(document: Document, what: str = "tokens") -> Document:
    if not len(document):
        raise Refusal(f"The file has no {what}.")
    return document
