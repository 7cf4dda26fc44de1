"""CoNLL-U: the words with whole-number ids, and their UPOS tags."""

import re
from array import array
from itertools import chain

from scoring.formats.document import Document
from scoring.formats.lines import chunks
from scoring.messages import gettext as _
from scoring.messages import ngettext
from scoring.refusal import Refusal, quote

OPENING = re.compile(r"(?:[ \t\r]*+(?:#[^\n]*+)?\n)*+\d+(?:[-.]\d+)?(?:\t[^\t\n]*+){9}")
OTHER_ID = re.compile(r"\d+[-.]\d+")  # A multiword token's range, or an empty node.


def recognises(text: str) -> bool:
    return OPENING.match(text) is not None


def read(text: str) -> Document:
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
        elif line.startswith("#"):
            if line[1:].lstrip().startswith("newdoc"):
                document += 1
        else:
            cells = line.rstrip().split("\t")
            if len(cells) != 10 or not cells[1].strip():
                raise _wrong_width(len(cells), number)
            if cells[0].isdecimal():
                if is_new_sentence:
                    sentences.append(len(words))
                    documents.append(document)
                is_new_sentence = False
                word = cells[1].strip()
                tag = cells[3].strip() or "_"
                words.append(distinct.setdefault(word, word))
                tags.append(distinct.setdefault(tag, tag))
                lines.append(number)
            elif not OTHER_ID.fullmatch(cells[0]):
                raise Refusal(
                    _("{id} is not a word's id, such as 7.").format(id=quote(cells[0])), line=number
                )
    return Document.of(words, sentences, lines, tags=tags, documents=documents)


def _wrong_width(columns: int, line: int) -> Refusal:
    cause = ngettext(
        "This line has {count:,} column, and CoNLL-U needs 10 with tabs between them and "
        "a word in the second. The file was probably cut, or its tabs became spaces.",
        "This line has {count:,} columns, and CoNLL-U needs 10 with tabs between them "
        "and a word in the second. The file was probably cut, or its tabs became spaces.",
        columns,
    )
    return Refusal(cause.format(count=columns), line=line)
