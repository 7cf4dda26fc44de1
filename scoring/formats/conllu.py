"""CoNLL-U: the words with whole-number ids, and their UPOS tags."""

import re

from scoring.formats.document import Document
from scoring.messages import gettext as _
from scoring.messages import ngettext
from scoring.refusal import Refusal, quote

OPENING = re.compile(r"(?:[ \t\r]*+(?:#[^\n]*+)?\n)*+\d+(?:[-.]\d+)?(?:\t[^\t\n]*+){9}")
OTHER_ID = re.compile(r"\d+[-.]\d+")  # A multiword token's range, or an empty node.


def recognises(text: str) -> bool:
    return OPENING.match(text) is not None


def read(text: str) -> Document:
    words: list[str] = []
    tags, lines, sentences, documents = [], [], [], []
    document, is_new_sentence = 0, True
    for number, line in enumerate(text.split("\n"), 1):
        if not line or line.isspace():
            is_new_sentence = True
        elif line.startswith("#"):
            document += line[1:].lstrip().startswith("newdoc")
        else:
            cells = line.rstrip().split("\t")
            if len(cells) != 10 or not cells[1].strip():
                raise Refusal(
                    ngettext(
                        "This line has {count:,} column, and CoNLL-U needs 10 with tabs between them and "
                        "a word in the second. The file was probably cut, or its tabs became spaces.",
                        "This line has {count:,} columns, and CoNLL-U needs 10 with tabs between them "
                        "and a word in the second. The file was probably cut, or its tabs became spaces.",
                        len(cells),
                    ).format(count=len(cells)),
                    line=number,
                )
            if cells[0].isdecimal():
                if is_new_sentence:
                    sentences.append(len(words))
                    documents.append(document)
                is_new_sentence = False
                words.append(cells[1].strip())
                tags.append(cells[3].strip() or "_")
                lines.append(number)
            elif not OTHER_ID.fullmatch(cells[0]):
                raise Refusal(
                    _("{id} is not a word's id, such as 7.").format(id=quote(cells[0])), line=number
                )
    return Document.of(words, sentences, lines, tags=tags, documents=documents)
