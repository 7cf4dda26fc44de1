"""Chooses the reader for a file of tokens, by its content and the options."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Literal, TypeVar

from scoring.formats import column_repairs, columns, conllu, segmented, slashed, span_lines
from scoring.formats.document import Document
from scoring.formats.markup import bakeoff_xml
from scoring.formats.records.roles import Roles
from scoring.formats.text import Text
from scoring.formats.tokens import lists, words
from scoring.formats.tokens.choice import Choice, Wanted
from scoring.messages import gettext as _
from scoring.refusal import Refusal, Unsettled, quote

Read = TypeVar("Read")


class Layout(Enum):
    XML = "The bakeoff's XML"
    CONLLU = "CoNLL-U"
    SPANS = "JSON records with spans"
    LISTS = "JSON records with tokens"
    INLINE = "word/TAG text"
    COLUMNS = "A token a line"
    SEGMENTED = "Segmented text"
    SIGNED = "Words with a sign between them"


@dataclass(frozen=True)
class Reader:
    """Called with a text, it reads a truth, which the options must fit. Equal readers share what is parsed."""

    wanted: Wanted
    roles: Roles = field(default_factory=Roles)

    def __call__(self, text: str) -> Document:
        layout = self.layout(text)
        if self.wanted is not Wanted.WORDS or layout in (Layout.XML, Layout.SEGMENTED, Layout.SIGNED):
            return self._read(layout, text)
        try:
            return words.of(self._read(layout, text))
        except Refusal as refusal:
            if isinstance(refusal, Unsettled) or layout is Layout.CONLLU:
                raise
            raise words.doubt(refusal) from None

    def truth(self, text: Text) -> Document:
        return text.parse_once(self)

    def any_corpus(self, text: Text) -> Document:
        """Training data need not have the truth's layout, so the options count only where they fit."""
        return self.where_fitting(text.parse_once)

    def where_fitting(self, read: Callable[["Reader"], Read]) -> Read:
        *stricter, loosest = self.relaxations()
        for reader in stricter:
            try:
                return read(reader)
            except Unsettled:
                continue
        return read(loosest)

    def relaxations(self) -> list["Reader"]:
        """This reader, and then those with fewer of its options."""
        roles = self.roles
        fewer = [roles, replace(roles, separator=""), Roles(separator=roles.separator), Roles()]
        return [Reader(self.wanted, roles) for roles in dict.fromkeys(fewer)]

    def layout(self, text: str) -> Layout:
        roles = self.roles
        if bakeoff_xml.recognises(text):
            return Layout.XML
        if conllu.recognises(text):
            return Layout.CONLLU
        if self.wanted is Wanted.WORDS and roles.is_plain:
            return Layout.SEGMENTED
        if span_lines.recognises(text) and not (roles.is_plain and self.wanted is Wanted.TAGS):
            return Layout.SPANS if span_lines.has_spans(text, roles) else Layout.LISTS
        if self.wanted is not Wanted.WORDS:
            return Layout.INLINE if slashed.sign_of(text, roles) else Layout.COLUMNS
        sign = segmented.sign_between_words(text)
        if sign and roles.separator in ("", sign) and not (roles.text or roles.answer):
            return Layout.SIGNED
        if slashed.sign_among_words(text, roles):
            return Layout.INLINE
        has_columns = roles.text or roles.answer or roles.separator.strip() or words.are_in_columns(text)
        return Layout.COLUMNS if has_columns else Layout.SEGMENTED

    def _read(self, layout: Layout, text: str) -> Document:
        wanted, roles = self.wanted, self.roles
        if layout in (Layout.XML, Layout.SPANS) and wanted is Wanted.TAGS:
            raise Refusal(_("The file marks names, and has no parts of speech."))
        names = [name for name in (roles.text, *roles.answer) if name and not name.isdecimal()]
        if names and layout in (Layout.XML, Layout.INLINE):
            cause = _(
                "An option names the field {name}, and this layout has no fields. Leave the option out."
            )
            raise Unsettled(cause.format(name=quote(names[0])), "answer" if roles.answer else "text", [])
        match layout:
            case Layout.XML:
                return bakeoff_xml.read(text)
            case Layout.CONLLU:
                return conllu.read(text, wanted, roles)
            case Layout.SPANS if wanted is Wanted.WORDS:
                raise Refusal(_("JSON records of texts or spans do not mark words."))
            case Layout.SPANS:
                return span_lines.read(text, roles, with_spans=wanted is Wanted.ENTITIES)
            case Layout.LISTS:
                return Choice(lists.read(text, roles), wanted, roles).document()
            case Layout.INLINE:
                return slashed.read(text, slashed.sign_of(text, roles) or "/", is_plain=roles.is_plain)
            case Layout.COLUMNS:
                return columns.read(text, wanted, roles)
            case Layout.SEGMENTED:
                if not roles.is_plain:
                    segmented.refuse_table(text)
                return segmented.read(text)
            case Layout.SIGNED:
                return segmented.read(text.replace(segmented.sign_between_words(text), " "))


def read_input(text: str, roles: Roles) -> Document:
    """A token a line. A tagged file, such as the development truth, stands for the input that it would give."""
    if bakeoff_xml.recognises(text):
        characters = bakeoff_xml.read(text).by_character()
        return not_empty(replace(characters, spans=None))
    if span_lines.recognises(text) or _has_columns(text):
        document = Reader(Wanted.TOKENS, roles).where_fitting(lambda reader: reader(text))
        return not_empty(replace(document, tags=None))
    return not_empty(columns.read_tokens(text))


def read_unsegmented(text: str, roles: Roles) -> Document:
    """Text without spaces is itself, whatever it looks like. Any other file stands for its text."""
    reader = Reader(Wanted.WORDS, roles)
    top = text[:2000].split("\n")
    is_markup = bakeoff_xml.recognises(text) or span_lines.recognises(text)
    if is_markup or any(len(line.split()) > 1 for line in top) or column_repairs.has_spreadsheet_header(text):
        return not_empty(reader.where_fitting(lambda reader: reader(text)), "words")
    return not_empty(segmented.read(text), "words")


def _has_columns(text: str) -> bool:
    """A token never holds a tab. It may hold spaces, but twenty tokens in a row do not, nor does it hold tags."""
    top = [line.strip() for line in text[:2000].split("\n")[:-1] if line.strip()]
    if any("\t" in line for line in top) or column_repairs.has_spreadsheet_header(text):
        return True
    rows = [line for line in top if not line.startswith("#")]
    is_spaced = len(rows) >= 20 and all(" " in line for line in rows)
    return is_spaced or (" " in text[:2000] and slashed.sign_of(text, Roles()) == "/")


def has_inline_tags(text: str) -> bool:
    """Whether tags follow their tokens with no white space between."""
    return bool(
        slashed.sign_of(text, Roles())
        or column_repairs.spreadsheet_separator(text)
        or span_lines.recognises(text)
    )


def not_empty(document: Document, what: Literal["tokens", "words"] = "tokens") -> Document:
    if not len(document):
        raise Refusal(_("The file has no words.") if what == "words" else _("The file has no tokens."))
    return document
