"""CoNLL-U: the words with whole-number ids, and their UPOS tags unless an option names another column."""

import re
from array import array
from dataclasses import replace
from itertools import chain

import numpy as np

from scoring.arrays import intern
from scoring.formats.document import Document, Tags
from scoring.formats.lines import chunks
from scoring.formats.records.roles import NO_ROLES, Roles
from scoring.formats.tokens import tag_shapes
from scoring.formats.tokens.choice import Choice, Wanted
from scoring.formats.tokens.table import Table
from scoring.messages import gettext as _
from scoring.messages import ngettext
from scoring.refusal import Refusal, Unsettled, quote

OPENING = re.compile(r"(?:[ \t\r]*+(?:#[^\n]*+)?\n)*+\d+(?:[-.]\d+)?(?:\t[^\t\n]*+){9}")
OTHER_ID = re.compile(r"\d+[-.]\d+")  # A multiword token's range, or an empty node.
WORD_LINE = re.compile(r"^\d+(?:\t[^\t\n]*+){9}$", re.M)
NAMES = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
FORM, UPOS = 1, 3
SAMPLE_CHARACTERS = 50_000


def recognises(text: str) -> bool:
    return OPENING.match(text) is not None


def choice(text: str, wanted: Wanted, roles: Roles) -> Choice:
    """The roles of the columns, as the first words show them."""
    start = opening.start() if (opening := WORD_LINE.search(text)) else 0
    rows = [line.split("\t") for line in WORD_LINE.findall(text, start, start + SAMPLE_CHARACTERS)]
    columns = [Tags(*intern(row[place].strip() for row in rows)) for place in range(len(NAMES))]
    table = Table("CoNLL-U", NAMES, columns, np.arange(len(rows)), np.array([0]))
    if wanted is Wanted.TAGS and not roles.answer:
        roles = replace(roles, answer=(NAMES[UPOS],))
    return Choice(table, Wanted.TOKENS if wanted is Wanted.WORDS else wanted, roles)


def read(text: str, wanted: Wanted = Wanted.TAGS, roles: Roles = NO_ROLES) -> Document:
    if roles.is_plain or not (roles.text or roles.answer or wanted is Wanted.ENTITIES):
        return _read(text, FORM, UPOS)
    chosen = choice(text, wanted, roles)
    if not len(chosen.table):
        return _read(text, FORM, UPOS)
    answer = UPOS if chosen.answer is None else chosen.answer
    is_guess = wanted is Wanted.ENTITIES and not roles.answer
    if is_guess and not tag_shapes.holds_entities(chosen.table.columns[answer]):
        cause = _(
            "No column of this CoNLL-U file holds entity tags such as B-PER. "
            "If one does after all, name it with the option answer."
        )
        raise Unsettled(cause, "answer", NAMES[2:])
    return replace(_read(text, chosen.text, answer), tag_column="" if answer == UPOS else NAMES[answer])


def _read(text: str, word_place: int, tag_place: int) -> Document:
    words: list[str] = []
    distinct: dict[str, str] = {}  # So that there is a string for each type, not for each token.
    tags = []
    lines = array("i")
    sentences = []
    documents = []
    document = 0
    is_new_sentence = True
    all_lines = chain.from_iterable(chunk.split("\n") for chunk in chunks(text))
    for number, line in enumerate(all_lines, 1):
        if not line or line.isspace():
            is_new_sentence = True
        elif line[0] == "#":
            if line[1:].lstrip().startswith("newdoc"):
                document += 1
        else:
            cells = line.rstrip().split("\t")
            if len(cells) != 10 or not cells[1].strip():
                raise wrong_width(len(cells), number)
            if cells[0].isdecimal():
                if is_new_sentence:
                    sentences.append(len(words))
                    documents.append(document)
                is_new_sentence = False
                word = cells[word_place].strip() or "_"
                tag = cells[tag_place].strip() or "_"
                words.append(distinct.setdefault(word, word))
                tags.append(distinct.setdefault(tag, tag))
                lines.append(number)
            elif not OTHER_ID.fullmatch(cells[0]):
                raise Refusal(
                    _("{id} is not a word's id, such as 7.").format(id=quote(cells[0])), line=number
                )
    return Document.of(words, sentences, lines, tags=tags, documents=documents)


def wrong_width(columns: int, line: int) -> Refusal:
    cause = ngettext(
        "This line has {count:,} column, and CoNLL-U needs 10 with tabs between them and "
        "a word in the second. The file was probably cut, or its tabs became spaces.",
        "This line has {count:,} columns, and CoNLL-U needs 10 with tabs between them "
        "and a word in the second. The file was probably cut, or its tabs became spaces.",
        columns,
    )
    return Refusal(cause.format(count=columns), line=line)
