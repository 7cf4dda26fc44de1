"""Words, tags and names. They are compared letter by letter, so tokens and sentences may be split otherwise."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scoring import hidden
from scoring.arrays import Ints, Numbers, compact, intern, to_text
from scoring.exposure.letters import Letters
from scoring.exposure.probe import sampled
from scoring.exposure.shown import Shown
from scoring.exposure.tables import Column, labels_of, tokens_of
from scoring.formats.document import Document

SCHEME = re.compile(r"^[BIMELSU][-_]|-[BIMELSU]$")
MOST_TAGS = 2000
SCOUTS = 40
# A tag stands for a label of another name if it does so in this many sentences, and in this share of its own.
LEAST_SENTENCES = 3
LEAST_PURITY = 0.9
Renaming = dict[int, int]


class Sentence(NamedTuple):
    letters: str
    labels: str  # A character for each letter, whose code is its label's number.
    start: int  # Among the letters of the whole truth.


@dataclass(frozen=True)
class Sentences:
    marked: Sequence[Sentence]
    labels: list[str]
    tags_a_label: list[int]  # How many tags may stand for each label, as B-PER and I-PER both do for PER.
    token_lengths: Ints  # In letters.
    are_words: bool = False  # Then label 1 says that a word starts.

    @classmethod
    def of_words(cls, words: hidden.Words) -> "Sentences":
        document = words.document
        letters = tokens_of(document).letters
        # Punctuation shows some edges in any copy, so a sentence must have one more.
        texts = Column.of(document.sentence_texts()).letters
        sentences = _sentences(document, letters, letters.is_edge.astype(np.uint32))
        plain_edges = np.add.reduceat(texts.is_edge, texts.line_bounds[:-1], dtype=np.intp).tolist()
        pairs = zip(sentences, plain_edges, strict=True)
        marked = [sentence for sentence, edges in pairs if sentence.labels.count("\1") > max(edges, 1)]
        return cls(sampled(marked), ["", ""], [4, 4], np.empty(0, np.intp), are_words=True)

    @classmethod
    def of_tags(cls, tags: hidden.Tags) -> "Sentences":
        assert tags.document.tags
        numbers, names = tags.document.tags
        sentences, token_lengths = _labelled(tags.document, numbers)
        marked = [sentence for sentence in sentences if sentence.letters]
        return cls(sampled(marked), names, [1] * len(names), token_lengths)

    @classmethod
    def of_names(cls, names: hidden.Names) -> "Sentences":
        numbers, types = intern(["", *labels_of(names.spans, len(names.document))])
        sentences, token_lengths = _labelled(names.document, numbers[1:])
        marked = [sentence for sentence in sentences if sentence.labels.strip("\0")]
        return cls(sampled(marked), types, [2] + [8] * (len(types) - 1), token_lengths)

    @property
    def units(self) -> int:
        return len(self.marked)

    def strings(self) -> Iterable[str]:
        return (sentence.letters for sentence in self.marked)

    def held(self, shown: Shown, is_its_input: bool) -> float:
        return max(self._counts(shown, is_its_input), default=0)

    @cached_property
    def _scouts(self) -> list[str]:
        """A file that holds half of the sentences has one of these, all but certainly."""
        return [sentence.letters for sentence in sampled(self.marked, SCOUTS)]

    def _counts(self, shown: Shown, is_its_input: bool) -> Iterator[int]:
        for table in [[shown.whole], *shown.tables]:
            for tokens in table:
                found = shown.found_in(tokens)
                if found.keys().isdisjoint(self._scouts):
                    continue
                places = [found.get(sentence.letters, []) for sentence in self.marked]
                if 2 * sum(map(bool, places)) <= self.units:
                    continue
                if self.are_words:
                    yield self._with_same_edges(tokens.letters, places)
                lengths = np.diff(tokens.letters.line_bounds)
                yield from (self._tagged_alike(tags, lengths, places) for tags in table if tags is not tokens)
        # A file of tags alone pairs them with the input's tokens.
        for tags in [] if is_its_input else shown.lists_of(len(self.token_lengths)):
            yield self._tagged_alike(tags, self.token_lengths, [[unit.start] for unit in self.marked])

    def _with_same_edges(self, letters: Letters, places: list[list[int]]) -> int:
        if letters.is_edge.all():  # A character a line is what hides the words.
            return 0
        edges = letters.is_edge.tobytes().decode()
        return sum(
            any(edges.startswith(sentence.labels + "\1", start) for start in starts)
            for sentence, starts in zip(self.marked, places, strict=True)
        )

    def _tagged_alike(self, tags: Column, lengths: Ints, places: list[list[int]]) -> int:
        numbers, names = intern(tags.cells())
        if len(names) > MOST_TAGS:
            return 0
        by_letter = to_text(np.repeat(compact(numbers), lengths))
        pairs = [
            (sentence.labels, [by_letter[start : start + len(sentence.labels)] for start in starts])
            for sentence, starts in zip(self.marked, places, strict=True)
            if starts
        ]
        unknown = dict.fromkeys(range(len(names)), len(self.labels))
        by_name = self._by_name(names)
        counts = [
            sum(any(one.translate(renaming) == labels for one in given) for labels, given in pairs)
            for renaming in (unknown | by_name, unknown | by_name | self._learned(pairs))
        ]
        return max(counts)

    def _by_name(self, tags: list[str]) -> Renaming:
        numbers = {label.casefold(): number for number, label in enumerate(self.labels)}
        if self.are_words:
            numbers = {"b": 1, "s": 1, "i": 0, "m": 0, "e": 0}
        elif "" in numbers:
            numbers["o"] = numbers[""]
        renaming = {}
        for number, tag in enumerate(map(str.strip, tags)):
            for name in (SCHEME.sub("", tag).casefold(), tag.casefold()):
                if name in numbers:
                    renaming[number] = numbers[name]
        return renaming

    def _learned(self, pairs: list[tuple[str, list[str]]]) -> Renaming:
        together: Counter[tuple[str, str]] = Counter()
        # A sentence that is repeated is no more evidence than one.
        for labels, tags in dict.fromkeys((labels, given[-1]) for labels, given in pairs):
            together.update(dict.fromkeys(zip(tags, labels, strict=False), 1))
        labels_met = Counter(tag for tag, _label in together.elements())
        room = list(self.tags_a_label)
        renaming = {}
        for (tag, label), times in together.most_common():
            if times >= max(LEAST_SENTENCES, LEAST_PURITY * labels_met[tag]) and room[ord(label)]:
                room[ord(label)] -= 1
                renaming[ord(tag)] = ord(label)
        return renaming


def _labelled(document: Document, numbers: Numbers) -> tuple[list[Sentence], Ints]:
    letters = tokens_of(document).letters
    token_lengths = np.diff(letters.line_bounds)
    return _sentences(document, letters, np.repeat(numbers, token_lengths)), compact(token_lengths)


def _sentences(document: Document, letters: Letters, numbers: Numbers) -> list[Sentence]:
    labels = to_text(numbers.astype(np.uint32))
    bounds = pairwise(letters.line_bounds[document.sentences].tolist())
    return [Sentence(letters.text[start:end], labels[start:end], start) for start, end in bounds]
