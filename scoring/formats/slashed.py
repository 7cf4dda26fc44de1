"""word/TAG text: a sentence a line. The last slash, or another sign, parts a word from its tag."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from scoring import limits
from scoring.arrays import Numbers, bounds_of, piece_at, ranges
from scoring.formats.document import Document, Tags
from scoring.formats.fields import Fields
from scoring.formats.lines import too_long
from scoring.formats.records.roles import Roles
from scoring.formats.tokens import distinct
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote

SAMPLE_CHARACTERS = 2000
OTHER_SIGNS = "_#|"
TAG = re.compile(r"[^\W\d_]\S*|[^\w\s]{1,2}|-[A-Z]+-")  # Not the 4 of 3/4.
THREE_TAGS = re.compile(r"/[A-Za-z]++(?:[^\S\n]++[^\s/]++/[A-Za-z]++){2}(?!\S)")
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
    return "/" if _has_tagged_line(text) else ""


def read(text: str, sign: str = "/", *, is_plain: bool = False) -> Document:
    bare = text if is_plain else _without_ids_and_brackets(text)
    numbers: dict[str, int] = {}
    chunks = [_read_chunk(fields, sign, numbers) for fields in Fields.in_chunks(bare)]
    chars, lengths, words_by_line, tags = map(np.concatenate, zip(*chunks, strict=True))
    filled = np.flatnonzero(words_by_line)
    return Document(
        chars=chars,
        offsets=bounds_of(lengths),
        sentences=bounds_of(words_by_line[filled]),
        lines=np.repeat(filled + 1, words_by_line[filled]),
        tags=Tags(tags, list(numbers)),
    )


def write(document: Document, tags: Sequence[str]) -> str:
    fields = list(map("{}/{}".format, document.tokens(), tags))
    return "".join(" ".join(fields[start:end]) + "\n" for start, end in pairwise(document.sentences.tolist()))


def _read_chunk(fields: Fields, sign: str, numbers: dict[str, int]) -> tuple[Numbers, ...]:
    """The words' characters and lengths, how many each line has, and their tags. New tags join `numbers`."""
    line_lengths = np.diff(fields.line_starts, append=len(fields.codes)) - 1
    if len(long_lines := np.flatnonzero(line_lengths > limits.LINE_CHARACTERS)):
        raise too_long(fields.first_line + int(long_lines[0]))
    signs = np.flatnonzero(fields.codes == ord(sign[0]))
    for place, letter in enumerate(sign[1:], 1):
        signs = signs[fields.codes.take(signs + place, mode="clip") == ord(letter)]
    is_one_each = (
        len(signs) == len(fields.starts) and (fields.starts < signs).all() and (signs < fields.ends).all()
    )
    word_ends = (
        signs
        if is_one_each
        else np.append(-1, signs)[np.searchsorted(signs, fields.ends - len(sign), side="right")]
    )
    tag_starts = word_ends + len(sign)
    if len(untagged := np.flatnonzero((word_ends <= fields.starts) | (tag_starts >= fields.ends))):
        [field] = fields.strings(untagged[:1])
        raise Refusal(
            _("{word} has no tag. Write each word as word/TAG.").format(word=quote(field)),
            line=fields.first_line + int(piece_at(untagged[0], fields.line_bounds)),
        )
    ids, names = distinct.of_stretches(fields.codes, tag_starts, fields.ends)
    tags = np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=np.intp)[ids]
    lengths = word_ends - fields.starts
    return fields.codes[ranges(fields.starts, lengths)], lengths, np.diff(fields.line_bounds), tags


def _tagged(fields: list[str], sign: str) -> int:
    pairs = (field.rpartition(sign) for field in fields)
    return sum(bool(word and TAG.fullmatch(tag)) for word, _sign, tag in pairs)


def _has_tagged_line(text: str) -> bool:
    end = 0
    while (slash := text.find("/", end)) >= 0:  # This passes over plain lines quicker than a pattern does.
        line_feed = text.find("\n", slash)
        end = line_feed if line_feed >= 0 else len(text)
        if THREE_TAGS.search(text, slash, end):
            fields = text[text.rfind("\n", 0, slash) + 1 : end].split()
            if _tagged(fields, "/") == len(fields):
                return True
    return False


def _without_ids_and_brackets(text: str) -> str:
    without_ids, ids = LINE_ID.subn("", text)
    without_ends, ends = COMPOUND_END.subn(r"\1", without_ids) if "]" in text else (without_ids, 0)
    return COMPOUND_START.sub("", without_ends) if ids or ends else text
