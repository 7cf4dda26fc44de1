"""The simplest trees, for the baseline and the sample run: each word depends on the next."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Bools, Ints, to_codes
from scoring.formats.document import Document
from scoring.formats.trees import inputs, treebank
from scoring.formats.trees.words import Words
from scoring.tasks import ws

SENTENCE_ENDS = to_codes(".!?。！？؟।")


@dataclass(frozen=True)
class Input:
    tokens: Document  # In raw text, what white space parts.
    words: Words | None = None  # None for raw text.


@dataclass(frozen=True)
class Chains:
    forms: list[str]
    sentences: Ints
    ranges: Sequence[tuple[int, str]] = ()  # As `treebank.write` takes them.

    @classmethod
    def of(cls, test_input: Input, vocabulary: set[str]) -> "Chains":
        words = test_input.words
        if words is None:
            return cls._of_text(test_input.tokens, vocabulary)
        rows = words.token_rows[words.is_multiword]
        lines = map(treebank.line_of, *(words.rows.column(name, rows).texts() for name in ("ID", "FORM")))
        firsts = words.token_words[:-1][words.is_multiword].tolist()
        return cls(words.column("FORM").texts(), words.sentences, list(zip(firsts, lines, strict=True)))

    @classmethod
    def _of_text(cls, text: Document, vocabulary: set[str]) -> "Chains":
        """Words end at spaces and punctuation, and by maximum matching in a script without spaces."""
        is_unspaced = inputs.is_unspaced(text.chars)
        stands_alone = is_unspaced | _is_punctuation(text)
        is_boundary = np.append(stands_alone, True) | np.append(True, stands_alone)
        if vocabulary and is_unspaced.any():
            is_inside_script = np.append(is_unspaced, False) & np.append(False, is_unspaced)
            is_boundary &= ws.matched_boundaries(vocabulary, text) | ~is_inside_script
        is_boundary[text.offsets] = True
        words = text.split_at(is_boundary)
        stops = np.flatnonzero(np.isin(words.chars[words.offsets[:-1]], SENTENCE_ENDS))
        return cls(list(words.tokens()), np.union1d(words.sentences, stops + 1))

    def write(self, tags: Sequence[str], relations: Sequence[str]) -> str:
        lengths = np.diff(self.sentences)
        ids = np.arange(1, len(self.forms) + 1) - np.repeat(self.sentences[:-1], lengths)
        heads = np.where(ids == np.repeat(lengths, lengths), 0, ids + 1).tolist()
        with_roots = [relation if head else "root" for head, relation in zip(heads, relations, strict=True)]
        lines = list(map(treebank.line_of, ids.tolist(), self.forms, tags, heads, with_roots))
        return treebank.write(self.sentences, lines, self.ranges)


def _is_punctuation(text: Document) -> Bools:
    codes, places = np.unique(text.chars, return_inverse=True)
    return np.array([unicodedata.category(chr(code))[0] in "PS" for code in codes.tolist()])[places]
