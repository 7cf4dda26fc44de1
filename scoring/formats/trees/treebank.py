"""Words with their tags, heads and relations. Every sentence must be one tree, as CoNLL 2018 demands."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from scoring.arrays import Bools, Ints, count_between, intern
from scoring.formats.document import Document, Tags
from scoring.formats.records.cells import Cells
from scoring.formats.tokens import distinct
from scoring.formats.trees import words
from scoring.formats.trees.words import Words
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote

ROOT = -1
BLANK = "_"
LONGEST_NUMBER = 9


@dataclass(frozen=True)
class Treebank:
    """Every array is by word, unless it says otherwise."""

    tokens: Document
    token_words: Ints  # Token i holds the words token_words[i] to token_words[i + 1].
    is_multiword: Bools  # By token.
    sentences: Ints  # Sentence i holds the words sentences[i] to sentences[i + 1].
    forms: Cells
    tags: Tags
    heads: Ints  # Places among all the words of the file, or ROOT.
    relations: Tags  # Without their subtypes.

    def __len__(self) -> int:
        return len(self.heads)

    @cached_property
    def token_of_word(self) -> Ints:
        return np.repeat(np.arange(len(self.tokens)), np.diff(self.token_words))

    @property
    def starts(self) -> Ints:
        """Where each word's token starts in the text."""
        return self.tokens.offsets[self.token_of_word]

    def as_document(self) -> Document:
        """With the words for tokens, and their UPOS tags."""
        lines = self.tokens.lines[self.token_of_word].tolist()
        tags = [self.tags.names[number] for number in self.tags.ids.tolist()]
        return Document.of(self.forms.texts(), self.sentences[:-1].tolist(), lines, tags=tags)


def read(text: str) -> Treebank:
    return of(words.read(text))


def of(file: Words) -> Treebank:
    heads = _heads(file)
    _refuse_other_than_one_root(file, heads)
    _refuse_cycles(file, heads)
    return Treebank(
        file.tokens,
        file.token_words,
        file.is_multiword,
        file.sentences,
        file.column("FORM"),
        _renamed(file.column("UPOS"), str.strip),
        heads,
        _renamed(file.column("DEPREL"), lambda name: name.partition(":")[0].strip()),
    )


def line_of(
    id: object, form: str, tag: str = BLANK, head: object = BLANK, relation: str = BLANK, note: str = BLANK
) -> str:
    return f"{id}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t{note}\n"


def write(sentences: Ints, word_lines: Sequence[str], ranges: Iterable[tuple[int, str]] = ()) -> str:
    """`ranges` has each multiword token's first word and its line."""
    lines = list(word_lines)
    for word, line in ranges:
        lines[word] = line + lines[word]
    return "".join("".join(lines[start:end]) + "\n" for start, end in pairwise(sentences.tolist()))


def _renamed(cells: Cells, rename: Callable[[str], str]) -> Tags:
    numbers, names = distinct.of_cells(cells)
    new_numbers, new_names = intern(rename(name) or BLANK for name in names)
    return Tags(new_numbers[numbers], new_names)


def _heads(file: Words) -> Ints:
    ids, names = distinct.of_cells(file.column("HEAD"))
    stripped = map(str.strip, names)
    numbers = np.array(
        [int(name) if name.isdecimal() and len(name) <= LONGEST_NUMBER else -1 for name in stripped]
    )[ids]
    lengths = np.diff(file.sentences)
    limits = np.repeat(lengths, lengths)
    if len(wrong := np.flatnonzero((numbers < 0) | (numbers > limits))):
        word = int(wrong[0])
        cause = _(
            "The head in the seventh column is {head}. It must be a word's id from 1 to {last}, or 0 for the root."
        )
        raise Refusal(cause.format(head=quote(names[ids[word]]), last=limits[word]), line=file.line(word))
    return np.where(numbers == 0, ROOT, np.repeat(file.sentences[:-1] - 1, lengths) + numbers)


def _refuse_other_than_one_root(file: Words, heads: Ints) -> None:
    roots = count_between(np.flatnonzero(heads == ROOT), file.sentences)
    if len(wrong := np.flatnonzero(roots != 1)):
        cause = _(
            "A sentence needs exactly one word with the head 0, and the one that starts here has {count:,}."
        )
        raise Refusal(cause.format(count=roots[wrong[0]]), line=file.line(file.sentences[wrong[0]]))


def _refuse_cycles(file: Words, heads: Ints) -> None:
    # Each round doubles the steps that every word has climbed. ROOT indexes the last entry, and so stays put.
    ancestors = np.append(heads, ROOT)
    for _round in range(int(np.diff(file.sentences).max()).bit_length()):
        ancestors = ancestors[ancestors]
    if len(in_cycles := ancestors[ancestors != ROOT]):
        word = int(in_cycles.min())
        cause = _("The heads form a cycle: they lead from {word} back to itself, and never to the root.")
        raise Refusal(cause.format(word=quote(file.column("FORM").text(word))), line=file.line(word))
