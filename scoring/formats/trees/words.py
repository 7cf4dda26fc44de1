"""The sentences, tokens and words of a CoNLL-U file. A multiword token, such as French "du", has several words."""

import re
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Bools, Codes, Ints, bounds_of, ranges, to_codes
from scoring.formats.document import Document
from scoring.formats.fields import IS_SOLID
from scoring.formats.records.cells import Cells
from scoring.formats.tokens import distinct
from scoring.formats.trees import rows as row_format
from scoring.formats.trees.rows import TAB, Rows
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote

ID = re.compile(r" *(\d{1,9})(?:([-.])(\d{1,9}))? *")
WORD, RANGE, EMPTY_NODE, UNKNOWN = range(4)


@dataclass(frozen=True)
class Words:
    """Empty nodes are left out."""

    rows: Rows
    word_rows: Ints
    token_rows: Ints
    sentences: Ints  # Sentence i holds the words sentences[i] to sentences[i + 1].
    token_words: Ints  # Token i holds the words token_words[i] to token_words[i + 1].
    tokens: Document  # Without any white space in them.

    def __len__(self) -> int:
        return len(self.word_rows)

    @property
    def is_multiword(self) -> Bools:
        """By token."""
        return np.asarray(self.token_rows != self.word_rows[self.token_words[:-1]])

    def column(self, name: str) -> Cells:
        return self.rows.column(name, self.word_rows)

    def line(self, word: int) -> int:
        return int(self.rows.lines[self.word_rows[word]])


def read(text: str) -> Words:
    rows = row_format.read(text)
    kinds, firsts, lasts = _ids(rows)
    word_rows = np.flatnonzero(kinds == WORD)
    if not len(word_rows):
        raise Refusal(_("The file has no words."))
    sentences = np.append(np.flatnonzero(np.diff(rows.blocks[word_rows], prepend=-1)), len(word_rows))
    _refuse_wrong_numbers(rows, word_rows, firsts[word_rows], sentences)

    range_rows = np.flatnonzero(kinds == RANGE)
    first_words = np.searchsorted(word_rows, range_rows)
    sizes = lasts[range_rows] - firsts[range_rows] + 1
    _refuse_wrong_ranges(rows, range_rows, word_rows, first_words, sizes, firsts)
    opens_token = np.ones(len(word_rows) + 1, dtype=bool)
    opens_token[ranges(first_words + 1, sizes - 1)] = False
    token_words = np.flatnonzero(opens_token)
    surface_rows = word_rows.copy()
    surface_rows[first_words] = range_rows
    token_rows = surface_rows[token_words[:-1]]

    chars, offsets = _spelled(rows, token_rows)
    tokens = Document(chars, offsets, np.searchsorted(token_words, sentences), rows.lines[token_rows])
    return Words(rows, word_rows, token_rows, sentences, token_words, tokens)


def _ids(rows: Rows) -> tuple[Ints, Ints, Ints]:
    """Each row's kind, and the numbers before and after any dash."""
    numbers, names = distinct.of_cells(rows.column("ID"))
    kinds, firsts, lasts = np.array(list(map(_parsed_id, names)), dtype=np.intp).reshape(-1, 3).T
    if UNKNOWN in kinds:
        row = np.argmax(kinds[numbers] == UNKNOWN)
        cause = _("{id} is not a word's id, such as 7.")
        raise Refusal(cause.format(id=quote(names[numbers[row]])), line=int(rows.lines[row]))
    return kinds[numbers], firsts[numbers], lasts[numbers]


def _parsed_id(name: str) -> tuple[int, int, int]:
    if not (match := ID.fullmatch(name)):
        return UNKNOWN, 0, 0
    first, sign, last = match.groups()
    if not sign:
        return WORD, int(first), 0
    return RANGE if sign == "-" else EMPTY_NODE, int(first), int(last)


def _refuse_wrong_numbers(rows: Rows, word_rows: Ints, numbers: Ints, sentences: Ints) -> None:
    expected = np.arange(1, len(numbers) + 1) - np.repeat(sentences[:-1], np.diff(sentences))
    if len(wrong := np.flatnonzero(numbers != expected)):
        word = wrong[0]
        cause = _(
            "This word has the id {id}, and {expected} is next. "
            "Number each sentence's words from 1, and put a blank line between sentences."
        )
        raise Refusal(
            cause.format(id=numbers[word], expected=expected[word]), line=int(rows.lines[word_rows[word]])
        )


def _refuse_wrong_ranges(
    rows: Rows, range_rows: Ints, word_rows: Ints, first_words: Ints, sizes: Ints, numbers: Ints
) -> None:
    ends = first_words + sizes
    first_rows, last_rows = (word_rows.take(words, mode="clip") for words in (first_words, ends - 1))
    is_right = (sizes > 0) & (ends <= len(word_rows)) & (numbers[first_rows] == numbers[range_rows])
    is_right &= rows.blocks[last_rows] == rows.blocks[range_rows]
    is_right[1:] &= first_words[1:] >= ends[:-1]
    if len(wrong := range_rows[~is_right]):
        cause = _(
            "The multiword token {id} must be followed by those very words, which no other token may share."
        )
        raise Refusal(
            cause.format(id=quote(rows.column("ID", wrong).text(0))), line=int(rows.lines[wrong[0]])
        )


def _spelled(rows: Rows, token_rows: Ints) -> tuple[Codes, Ints]:
    forms = rows.column("FORM", token_rows)
    # Each form is taken with the tab after it, which shows where it ends once bytes are characters.
    with_tabs = np.frombuffer(rows.data, dtype=np.uint8)[ranges(forms.starts, forms.lengths + 1)]
    codes = to_codes(with_tabs.tobytes().decode())
    is_solid = IS_SOLID.take(codes, mode="clip")
    spaces = np.flatnonzero(~is_solid)
    ends = (spaces - np.arange(len(spaces)))[codes[spaces] == TAB]
    lengths = np.diff(ends, prepend=0)
    if not lengths.all():
        raise Refusal(
            _("This line has no word in its second column."),
            line=int(rows.lines[token_rows[lengths.argmin()]]),
        )
    return codes.compress(is_solid), bounds_of(lengths)
