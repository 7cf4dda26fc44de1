"""Chooses the reader for a file of tokens, by its content."""

from dataclasses import replace
from typing import Literal

from scoring.formats import column_repairs, columns, conllu, segmented, slashed, span_lines
from scoring.formats.document import Document
from scoring.formats.markup import bakeoff_xml
from scoring.messages import gettext as _
from scoring.refusal import Refusal


def read_words(text: str) -> Document:
    """A file that shows where words end."""
    if bakeoff_xml.recognises(text):
        return bakeoff_xml.read(text)
    return conllu.read(text).without_white_space() if conllu.recognises(text) else segmented.read(text)


def read_tags(text: str) -> Document:
    """A file with a tag for each token."""
    if conllu.recognises(text):
        return conllu.read(text)
    return slashed.read(text) if slashed.recognises(text) else columns.read(text)


def read_names(text: str) -> Document:
    """A file with entities, as tags or as spans."""
    if bakeoff_xml.recognises(text):
        return bakeoff_xml.read(text)
    return span_lines.read(text) if span_lines.recognises(text) else read_tags(text)


def read_input(text: str) -> Document:
    """A token a line. A tagged file, such as the development truth, stands for the input that it would give."""
    if bakeoff_xml.recognises(text):
        characters = bakeoff_xml.read(text).by_character()
        return not_empty(replace(characters, spans=None))
    return not_empty(read_tags(text) if _has_columns(text) else columns.read_tokens(text))


def _has_columns(text: str) -> bool:
    """A token never holds a tab. It may hold spaces, but twenty tokens in a row do not."""
    top = [line.strip() for line in text[:2000].split("\n")[:-1] if line.strip()]
    return any("\t" in line for line in top) or (len(top) >= 20 and all(" " in line for line in top))


def has_inline_tags(text: str) -> bool:
    """Whether tags follow their tokens with no white space between."""
    return slashed.recognises(text) or column_repairs.SPREADSHEET_ROW.match(text[:1000]) is not None


def not_empty(document: Document, what: Literal["tokens", "words"] = "tokens") -> Document:
    if not len(document):
        raise Refusal(_("The file has no words.") if what == "words" else _("The file has no tokens."))
    return document
