"""word/TAG text: a sentence a line. The last slash, or another sign, parts a word from its tag."""

import re

from scoring.formats.document import Document
from scoring.formats.lines import refuse_long_lines
from scoring.formats.records.roles import Roles
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote

SAMPLE_CHARACTERS = 2000
OTHER_SIGNS = "_#|"
TAG = re.compile(r"[^\W\d_]\S*|[^\w\s]{1,2}|-[A-Z]+-")  # Not the 4 of 3/4.
THREE_TAGS = re.compile(r"/[A-Za-z]++(?:[^\S\n]++[^\s/]++/[A-Za-z]++){2}(?!\S).*")
# The People's Daily corpus opens each line with an id, and puts compounds in brackets: [青河/ns 银行/n]nt.
LINE_ID = re.compile(r"^[^\S\n]*+\d{8}-\d\d-\d{3}-\d{3}(?:/m)?(?!\S)", re.M)
COMPOUND_END = re.compile(r"(/[A-Za-z]++\d?)(?:\]/?[A-Za-z]++)++(?!\S)")
COMPOUND_START = re.compile(r"(?<!\S)\[++(?=[^\s/\]]++/)")


def sign_of(text: str, roles: Roles) -> str:
    """What parts words from tags, in a file that must have tags. It is empty for any other layout."""
    sample = text[:SAMPLE_CHARACTERS]
    is_named = bool(roles.separator.strip())
    signs = [roles.separator] if is_named else ["/", *([] if roles.is_plain else OTHER_SIGNS)]
    for sign in filter(sample.__contains__, signs):
        fields = sample.split()
        if sign == "/" and sum("/" in field[1:-1] for field in fields) > 0.6 * len(fields):
            return sign
        # With one pair on each line, the sign parts columns.
        has_sentences = len(fields) > len(list(filter(str.strip, sample.split("\n"))))
        if has_sentences and "\t" not in sample and _tagged(fields, sign) > 0.9 * len(fields):
            return sign
    return ""


def sign_among_words(text: str, roles: Roles) -> str:
    """The same for a file that may be plain words, among which 3/4 and km/h are no tagged words."""
    sign = sign_of(text, roles)
    if roles.separator:
        return sign
    if sign:
        fields = text[:SAMPLE_CHARACTERS].split()
        tagged = _tagged(fields, sign)
        if tagged > 0.6 * len(fields) and tagged >= max(2, min(4, len(fields))):
            return sign
    return "/" if "/" in text and _has_tagged_line(text) else ""


def read(text: str, sign: str = "/", *, is_plain: bool = False) -> Document:
    words: list[str] = []
    distinct: dict[str, str] = {}  # So that there is a string for each type, not for each token.
    tags, lines, sentences = [], [], []
    bare = text if is_plain else _without_ids_and_brackets(text)
    for number, line in enumerate(refuse_long_lines(bare.split("\n")), 1):
        for position, field in enumerate(line.split()):
            word, _sign, tag = field.rpartition(sign)
            if not (word and tag):
                raise Refusal(
                    _("{word} has no tag. Write each word as word/TAG.").format(word=quote(field)),
                    line=number,
                )
            if position == 0:
                sentences.append(len(words))
            words.append(distinct.setdefault(word, word))
            tags.append(distinct.setdefault(tag, tag))
            lines.append(number)
    return Document.of(words, sentences, lines, tags=tags)


def _tagged(fields: list[str], sign: str) -> int:
    pairs = (field.rpartition(sign) for field in fields)
    return sum(bool(word and TAG.fullmatch(tag)) for word, _sign, tag in pairs)


def _has_tagged_line(text: str) -> bool:
    for match in THREE_TAGS.finditer(text):
        fields = text[text.rfind("\n", 0, match.start()) + 1 : match.end()].split()
        if _tagged(fields, "/") == len(fields):
            return True
    return False


def _without_ids_and_brackets(text: str) -> str:
    without_ids, ids = LINE_ID.subn("", text)
    without_ends, ends = COMPOUND_END.subn(r"\1", without_ids) if "]" in text else (without_ids, 0)
    return COMPOUND_START.sub("", without_ends) if ids or ends else text
