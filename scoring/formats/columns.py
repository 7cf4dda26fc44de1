"""Tag columns: a token a line with its tags, and a blank line between sentences."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scoring import limits
from scoring.arrays import Bools, Codes, Ints, Numbers, bounds_of, compact, intern, piece_at, ranges, to_text
from scoring.formats import column_repairs
from scoring.formats.document import Document, Tags
from scoring.formats.fields import LINE_FEED, Fields
from scoring.formats.lines import too_long
from scoring.formats.records.roles import NO_ROLES, Roles
from scoring.formats.tokens import rows
from scoring.formats.tokens.choice import FRACTION, MANY_TAGS, Choice, Wanted
from scoring.formats.tokens.table import DOCUMENT_MARK, Table
from scoring.formats.tokens.tag_shapes import is_entity_tag
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote

TAB = 9


class Tokens(NamedTuple):
    """The tokens of one chunk of a file."""

    chars: Codes
    lengths: Numbers
    lines: Numbers
    marks: Ints  # The lines that mark a new document.


class TagColumns(NamedTuple):
    """What follows the tokens of one chunk on their lines."""

    tags: Tags
    widths: Numbers  # In columns.
    is_indented: Bools
    has_more_columns: bool  # Every line has some between its token and its last.


def read(text: str, wanted: Wanted = Wanted.TAGS, roles: Roles = NO_ROLES) -> Document:
    """Read tokens and tags. White space and then a tag is a space token."""
    mended = column_repairs.mend(text, roles)
    document = None
    if roles.is_plain:
        document, _widest = _first_and_last(mended.text)
    elif wanted is not Wanted.TOKENS and not mended.header:
        document = _two_columns(mended.text, roles)
    if document is None:
        document = Choice(_table(mended, roles), wanted, roles).document()
    return replace(document, repairs=mended.repairs)


def table(text: str, roles: Roles) -> Table:
    return _table(column_repairs.mend(text, roles), roles)


def read_tokens(text: str) -> Document:
    """Read an input, where the whole line is the token and a line of one space is a space token."""
    return _document(list(map(_whole_lines, Fields.in_chunks(text))), None)


def write(document: Document, tags: Sequence[str]) -> str:
    tokens = document.tokens()
    sentences = []
    for start, end in pairwise(document.sentences.tolist()):
        # The tags come first, so that zip takes no token beyond the sentence.
        lines = [f"{token}\t{tag}\n" for tag, token in zip(tags[start:end], tokens, strict=False)]
        sentences.append("".join(lines) + "\n")
    return "".join(sentences)


def write_tokens(document: Document) -> str:
    breaks = np.concatenate((document.offsets[1:], document.sentence_offsets[1:]))
    return to_text(np.insert(document.chars, breaks, LINE_FEED))


def _table(mended: column_repairs.Mended, roles: Roles) -> Table:
    return rows.read(mended.text, mended.header, roles.separator, may_be_ragged=bool(roles.answer))


def _two_columns(text: str, roles: Roles) -> Document | None:
    """The usual file has a token and a tag, which leaves no choice and is read several times quicker."""
    if roles.id or roles.text not in ("", "1") or roles.answer not in ((), ("2",)):
        return None
    top = [line.split() for line in text[:1000].split("\n", 20)[:20]]
    if 2 * sum(len(fields) > 2 for fields in top) > sum(map(bool, top)):
        return None
    document, widest = _first_and_last(text)
    assert document.tags
    # Tags in the first column need a closer look, and so do words in the last.
    tags_first = sum(is_entity_tag(fields[0]) for fields in top if fields)
    may_be_swapped = len(document.tags.names) > MANY_TAGS or 2 * tags_first > sum(map(bool, top))
    return None if widest > 2 or may_be_swapped else document


def _first_and_last(text: str) -> tuple[Document, int]:
    """The tokens of the first column with the tags of the last, and the most columns that a line has."""
    tokens, chunks = zip(*map(_tagged_lines, Fields.in_chunks(text)), strict=True)
    tags = _joined_tags([chunk.tags for chunk in chunks])
    document = _document(tokens, tags)
    widths = np.concatenate([chunk.widths for chunk in chunks])
    is_indented = np.concatenate([chunk.is_indented for chunk in chunks])
    _refuse_missing_columns(text, document.lines, widths, is_indented)
    if len(document) > 10 and all(chunk.has_more_columns for chunk in chunks):
        _refuse_column_after_tags(tags.names, int(document.lines[0]))
    return document, int(widths.max(initial=0))


def _joined_tags(chunks: list[Tags]) -> Tags:
    """Each chunk has numbered its tags by itself. This gives them one numbering."""
    numbers, names = intern([name for chunk in chunks for name in chunk.names])
    bounds = bounds_of([len(chunk.names) for chunk in chunks])
    renumberings = np.split(compact(numbers), bounds[1:-1])
    ids = [renumbering[chunk.ids] for renumbering, chunk in zip(renumberings, chunks, strict=True)]
    return Tags(np.concatenate(ids), names)


def _tagged_lines(fields: Fields) -> tuple[Tokens, TagColumns]:
    is_long = np.diff(fields.line_starts, append=len(fields.codes)) > limits.LINE_CHARACTERS + 1
    if is_long.any():
        raise too_long(int(is_long.argmax()) + fields.first_line)
    lines, marks = _token_lines(fields, np.diff(fields.line_bounds) > 0)
    first = fields.line_bounds[lines]
    last = fields.line_bounds[lines + 1] - 1
    token_last = _last_field_of_token(fields, first, last)
    starts = fields.starts[first]
    after_token = last - token_last
    is_indented = starts > fields.line_starts[lines]
    is_space = (first == last) & is_indented
    widths = (after_token + 1 + is_space).astype(np.int32)
    ids, names = fields.interned(last)
    tag_columns = TagColumns(Tags(compact(ids), names), widths, is_indented, bool((after_token > 1).all()))
    return _tokens(fields, lines, marks, starts, fields.ends[token_last], is_space), tag_columns


def _whole_lines(fields: Fields) -> Tokens:
    blank = np.diff(fields.line_bounds) == 0
    lines, marks = _token_lines(fields, ~blank | (fields.codes[fields.line_starts] == ord(" ")))
    is_space = blank[lines]
    starts, ends = np.zeros((2, len(lines)), dtype=np.intp)
    starts[~is_space] = fields.starts[fields.line_bounds[lines[~is_space]]]
    ends[~is_space] = fields.ends[fields.line_bounds[lines[~is_space] + 1] - 1]
    return _tokens(fields, lines, marks, starts, ends, is_space)


def _token_lines(fields: Fields, filled: Bools) -> tuple[Ints, Ints]:
    """The lines that hold a token, and those that mark a new document."""
    if DOCUMENT_MARK not in fields.text:
        return np.flatnonzero(filled), np.empty(0, dtype=np.intp)
    mark_starts = [match.start() for match in re.finditer(DOCUMENT_MARK + r"(?!\S)", fields.text)]
    mark_lines = piece_at(mark_starts, fields.line_starts)
    marks = mark_lines[fields.starts[fields.line_bounds[mark_lines]] == mark_starts]
    filled[marks] = False
    return np.flatnonzero(filled), marks


def _last_field_of_token(fields: Fields, first: Ints, last: Ints) -> Ints:
    """Where tabs part the columns, a token may hold spaces: it runs to the first tab."""
    wide = np.flatnonzero(last - first > 1)
    if not len(wide):
        return first
    tabs = np.append(np.flatnonzero(fields.codes == TAB), len(fields.codes))
    next_tab = tabs[np.searchsorted(tabs, fields.starts[first[wide]])]
    before_tab = np.searchsorted(fields.starts, next_tab) - 1
    token_last = first.copy()
    token_last[wide] = np.where(before_tab < last[wide], before_tab, first[wide])
    return token_last


def _refuse_missing_columns(text: str, lines: Ints, widths: Numbers, is_indented: Bools) -> None:
    usual = max(2, int(np.bincount(widths, minlength=1).argmax()))
    may_be_space_token = is_indented & (widths + 1 >= usual) & (widths > 1)
    short = np.flatnonzero((widths < usual) & ~may_be_space_token)
    if not len(short):
        return
    line = int(lines[short[0]])
    content = text.split("\n", line)[line - 1]
    raise rows.missing_column(content, int(widths[short[0]]), min(usual, int(widths.max())), line)


def _refuse_column_after_tags(names: list[str], line: int) -> None:
    """Of several columns, a last one of fractions or of one repeated word is no column of tags."""
    if (len(names) == 1 and names[0].upper() != "O") or all(map(FRACTION.fullmatch, names)):
        raise Refusal(
            _(
                "The last column holds {name}, which seems to be a note or a confidence. "
                "The tags must come last: drop any column after them."
            ).format(name=quote(names[0])),
            line=line,
        )


def _tokens(fields: Fields, lines: Ints, marks: Ints, starts: Ints, ends: Ints, is_space: Bools) -> Tokens:
    lengths = np.where(is_space, 1, ends - starts)
    chars = fields.codes[ranges(starts, lengths)]
    if is_space.any():
        chars[bounds_of(lengths)[:-1][is_space]] = ord(" ")
    first = fields.first_line
    return Tokens(chars, compact(lengths), (lines + first).astype(np.int32), marks + first)


def _document(chunks: Sequence[Tokens], tags: Tags | None) -> Document:
    chars, lengths, lines, marks = map(np.concatenate, zip(*chunks, strict=True))
    openers = np.flatnonzero(np.diff(lines, prepend=np.int32(-1)) > 1)
    documents = np.searchsorted(marks, lines[openers]) if len(marks) else None
    return Document(
        chars, bounds_of(lengths), np.append(openers, len(lines)), lines, tags, documents=documents
    )
