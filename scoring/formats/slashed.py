"""word/TAG text: a sentence a line. The last slash parts a word from its tag."""

from scoring.formats.document import Document
from scoring.formats.lines import refuse_long_lines
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote


def recognises(text: str) -> bool:
    fields = text[:2000].split()
    with_slash = sum("/" in field[1:-1] for field in fields)
    return with_slash > 0.6 * len(fields)


def read(text: str) -> Document:
    words: list[str] = []
    tags, lines, sentences = [], [], []
    for number, line in enumerate(refuse_long_lines(text.split("\n")), 1):
        for position, field in enumerate(line.split()):
            word, _slash, tag = field.rpartition("/")
            if not (word and tag):
                raise Refusal(
                    _("{word} has no tag. Write each word as word/TAG.").format(word=quote(field)),
                    line=number,
                )
            if position == 0:
                sentences.append(len(words))
            words.append(word)
            tags.append(tag)
            lines.append(number)
    return Document.of(words, sentences, lines, tags=tags)
