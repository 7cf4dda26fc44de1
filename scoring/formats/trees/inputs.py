"""What teams get of a treebank: its running text, or its words without anything that is scored."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from scoring.arrays import Bools, Codes, Ints, piece_at
from scoring.formats.trees import treebank
from scoring.formats.trees.words import Words

NO_SPACE = "SpaceAfter=No"
TEXT_COMMENT = re.compile(r"#\s*text\s*=(.*)")
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b")
NEW_PARAGRAPH = re.compile(r"#\s*new(?:doc|par)\b")
# Bounds of the blocks of scripts that put no spaces between words.
CHINESE_AND_JAPANESE = (0x2E80, 0x3130, 0x31A0, 0xA4D0, 0xF900, 0xFB00, 0xFF00, 0xFFA0, 0x20000, 0x40000)
THAI_AND_OTHERS = (
    0x0E00,
    0x10A0,
    0x1780,
    0x1800,
)  # Lao, Tibetan, Burmese and Khmer. They space their sentences.
STOPS = (".", ",", "،", "।")
FEWEST_STOPS = 3


@dataclass(frozen=True)
class Spacing:
    """Where the text itself has white space. Both arrays say what follows each token."""

    words: Words
    forms: list[str]
    has_space: Bools
    has_break: Bools  # A paragraph ends.

    @classmethod
    def of(cls, words: Words) -> "Spacing":
        forms = [" ".join(form.split()) for form in words.rows.column("FORM", words.token_rows).texts()]
        notes = words.rows.column("MISC", words.token_rows).texts()
        has_space = np.array([NO_SPACE not in note for note in notes]) & _spaced_in_comments(words)
        has_break = np.zeros(len(forms), dtype=bool)
        openers = np.array([sentence for sentence, _match in _comments(words, NEW_PARAGRAPH)], dtype=np.intp)
        has_break[words.tokens.sentences[openers] - 1] = True
        has_break[-1] = False
        return cls(words, forms, has_space & ~_only_marks_words(words, has_space), has_break)

    @property
    def is_tokenized(self) -> bool:
        """Stops and commas stand apart, so the spaces are a tokenizer's, and would show "do n't" as well."""
        is_stop = np.array([form in STOPS for form in self.forms[1:]], dtype=bool)
        apart = np.count_nonzero(self.has_space[:-1] & is_stop)
        return bool(apart >= FEWEST_STOPS and 2 * apart > np.count_nonzero(is_stop))

    def text(self) -> str:
        """A paragraph a line. Nothing shows where its sentences end."""
        gaps = np.where(self.has_break, "\n\n", np.where(self.has_space, " ", "")).tolist()
        gaps[-1] = "\n"
        return "".join(map(str.__add__, self.forms, gaps))

    def conllu(self) -> str:
        words = self.words
        ids = (
            np.arange(1, len(words) + 1) - np.repeat(words.sentences[:-1], np.diff(words.sentences))
        ).tolist()
        lines = list(map(treebank.line_of, ids, words.column("FORM").texts()))
        ranges = []
        bounds = pairwise(words.token_words.tolist())
        for (start, end), form, is_multiword, has_space in zip(
            bounds, self.forms, words.is_multiword, self.has_space, strict=True
        ):
            note = treebank.BLANK if has_space else NO_SPACE
            if is_multiword:
                ranges.append((start, treebank.line_of(f"{ids[start]}-{ids[end - 1]}", form, note=note)))
            else:
                lines[start] = treebank.line_of(ids[start], form, note=note)
        return treebank.write(words.sentences, lines, ranges)


def documents(words: Words) -> Ints:
    """Each sentence's document."""
    openers = [sentence for sentence, _match in _comments(words, NEW_DOCUMENT)]
    return np.searchsorted(openers, np.arange(len(words.sentences) - 1), side="right")


def is_unspaced(chars: Codes) -> Bools:
    """Which characters are of a script without spaces between its words."""
    return _is_in(chars, CHINESE_AND_JAPANESE) | _is_in(chars, THAI_AND_OTHERS)


def _is_in(chars: Codes, bounds: tuple[int, ...]) -> Bools:
    return np.asarray(np.searchsorted(bounds, chars, side="right") % 2 == 1)


def _comments(words: Words, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
    """Those of one kind, each with the sentence below it."""
    first_lines = words.tokens.lines[words.tokens.sentences[:-1]]
    sentences = np.searchsorted(first_lines, words.rows.comment_lines).tolist()
    for sentence, comment in zip(sentences, words.rows.comments.texts(), strict=True):
        if sentence < len(first_lines) and (match := pattern.match(comment)):
            yield sentence, match


def _spaced_in_comments(words: Words) -> Bools:
    """False for a token that its sentence's comment `text` joins to the next."""
    tokens = words.tokens
    bounds = tokens.sentence_offsets.tolist()
    texts = list(tokens.sentence_texts())
    is_spaced = np.ones(len(tokens.chars) + 1, dtype=bool)
    for sentence, match in _comments(words, TEXT_COMMENT):
        pieces = match[1].split()
        if "".join(pieces) == texts[sentence]:
            is_spaced[bounds[sentence] + 1 : bounds[sentence + 1]] = False
            is_spaced[list(accumulate(map(len, pieces), initial=bounds[sentence]))] = True
    return is_spaced[tokens.offsets[1:]]


def _only_marks_words(words: Words, has_space: Bools) -> Bools:
    """The spaces that a treebank implies by saying nothing, where the script would have none."""
    tokens = words.tokens
    before = tokens.chars[tokens.offsets[1:] - 1]
    after = tokens.chars.take(tokens.offsets[1:], mode="clip")
    is_last = np.zeros(len(tokens), dtype=bool)
    is_last[tokens.sentences[1:] - 1] = True
    sentence = piece_at(np.arange(len(tokens)), tokens.sentences)

    def in_sentence(is_counted: Bools) -> Ints:
        return np.add.reduceat(is_counted, tokens.sentences[:-1], dtype=np.intp)[sentence]

    def is_written_in(is_of_script: Bools) -> Bools:
        """Whether over a quarter of the characters of each token's sentence are. Foreign names are long."""
        counts = np.add.reduceat(is_of_script, tokens.sentence_offsets[:-1], dtype=np.intp)
        return np.asarray(4 * counts > np.diff(tokens.sentence_offsets))[sentence]

    # A sentence is segmented if most of the gaps beside such a script have a space.
    is_beside_script = (is_unspaced(before) | is_unspaced(after)) & ~is_last
    is_all_spaced = 2 * in_sentence(has_space & is_beside_script) > in_sentence(is_beside_script)
    is_segmented = is_all_spaced & (is_beside_script | is_written_in(is_unspaced(tokens.chars))) & ~is_last
    is_beside_han = _is_in(before, CHINESE_AND_JAPANESE) | _is_in(after, CHINESE_AND_JAPANESE)
    is_sentence_gap = is_last & (is_beside_han | is_written_in(_is_in(tokens.chars, CHINESE_AND_JAPANESE)))
    is_between_foreign_words = _is_spaced_letter(before) & _is_spaced_letter(after)
    return np.asarray((is_segmented | is_sentence_gap) & ~is_between_foreign_words)


def _is_spaced_letter(chars: Codes) -> Bools:
    return np.asarray(np.strings.isalnum(chars.view("<U1")) & ~is_unspaced(chars))
