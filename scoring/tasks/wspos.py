"""Words and their tags together: a word is right when it has the offsets and the tag of a true word."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring import hidden, limits
from scoring.arrays import Floats, Ints, Numbers, compact, count_between, intern, places_in
from scoring.formats import columns, segmented, slashed, tagged
from scoring.formats.document import Document, Tags
from scoring.formats.fields import IS_SOLID
from scoring.formats.tagged import Reader
from scoring.formats.text import Text
from scoring.formats.tokens import tag_shapes
from scoring.messages import gettext_noop
from scoring.reading import Reading
from scoring.refusal import naming
from scoring.tasks import ws
from scoring.tasks.base import Cut, Metric, Statistics, Task, TestSet, Truth
from scoring.tasks.parts import counting, prf, spelling
from scoring.tasks.pos import PartsOfSpeech
from scoring.tasks.reviews.base import Review
from scoring.tasks.token_runs import character_alignment, run_layouts, tag_lexicon

POSITION = re.compile(r"[^-_]*[-_]?")  # The B- of B-n.


@dataclass(frozen=True)
class TaggedWords:
    words: ws.TrueWords
    tag_at: Numbers  # For each character: the tag of the word that holds it.
    tags: list[str]


@dataclass(frozen=True)
class Run:
    words: ws.Words
    tags: Tags


@dataclass(frozen=True, kw_only=True)
class WordsAndTags(Task[Document, TaggedWords, Run]):
    name = "wspos"
    title = gettext_noop("Segmentation and part-of-speech tagging")
    version = 1
    ranking = "f1"
    ranking_columns = 3
    difficulty = (counting.OOV_RATE,)
    answer_kind = "tags"
    run_format = gettext_noop(
        "A run is the input as word/TAG text, with spaces between the words. A word a line with a tab and "
        "its tag works too, and so does a character a line with a tag such as B-n. Keep every character as it is."
    )
    baseline_method = gettext_noop(
        "Left-to-right maximum matching with the words of the training data, and each word's most frequent tag."
    )
    topline_method = gettext_noop("The baseline's method with the words and tags of the truth itself.")

    @property
    def tagging(self) -> PartsOfSpeech:
        return PartsOfSpeech(roles=self.roles)

    def prepare(self, test_set: TestSet) -> Truth[TaggedWords]:
        document, tags = self.read_truth(test_set.truth)
        tag_at = np.repeat(compact(tags.ids), np.diff(document.offsets))
        answers = TaggedWords(ws.TrueWords.of(document, None), tag_at, tags.names)
        return Truth(answers, segmented.write_unsegmented(document), answers.words.words, document.documents)

    def read_truth(self, text: Text) -> tuple[Document, Tags]:
        with naming(text.name):
            return _words_with_tags(self.tagging.read_truth(text))

    def read_corpus(self, text: Text) -> tuple[Document, Tags]:
        with naming(text.name):
            return _words_with_tags(self.tagging.reader.any_corpus(text))

    def reading(self, test_set: TestSet) -> Reading:
        return self.tagging.reading(test_set)

    def answers_in(self, corpus: Text) -> list[str]:
        _document, tags = self.read_corpus(corpus)
        return tags.names

    def answers_given(self, run: Run) -> dict[str, int]:
        return self.tagging.answers_given(run.tags)

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        document, tags = self.read_truth(test_set.truth)
        return [hidden.Words(document), hidden.Tags(replace(document, tags=tags))]

    def read_input(self, text: str) -> Document:
        return tagged.read_unsegmented(text, self.roles)

    def read_run(self, text: str, test_input: Document, notices: list[str]) -> Run:
        def attempt(reader: Reader, notices: list[str]) -> Run:
            given = reader(text)
            notices += run_layouts.notices_of(given)
            run, tags = _words_with_tags(given)
            placement = character_alignment.align(run, test_input, notices)
            starts, ends = placement.locate(run.offsets[:-1], run.offsets[1:])
            # The words of a title are left out.
            return Run((starts, ends), _in_use(tags.ids[len(run) - len(starts) :], tags.names))

        return run_layouts.first_fitting(self.tagging.reader, attempt, notices)

    def tally(self, answers: TaggedWords, run: Run, notices: list[str]) -> Numbers:
        """True words, the run's, those that are right with their tags, and those that are right as words."""
        starts, ends = run.words
        tags = _respelled(answers, run)
        is_word = answers.words.end_of_word_at[starts] == ends
        has_tag = places_in(tags.names, answers.tags)[tags.ids] == answers.tag_at[starts]
        chosen = (starts, starts.compress(is_word & has_tag), starts.compress(is_word))
        counts = [count_between(words, answers.words.sentence_offsets) for words in chosen]
        return np.column_stack((answers.words.words, *counts))

    def cut(self, answers: TaggedWords, rows: Ints) -> Cut[TaggedWords, Run]:
        words, stretches = answers.words.taken(rows)
        tags = Tags(answers.tag_at, answers.tags).taken(stretches.positions)

        def cut_run(run: Run) -> Run:
            kept, starts, ends = stretches.moved(*run.words)
            return Run((starts, ends), Tags(run.tags.ids[kept], run.tags.names))

        return Cut(TaggedWords(words, compact(tags.ids), tags.names), cut_run, (words.end_of_word_at, *tags))

    def measure(self, answers: TaggedWords, sums: Floats) -> Floats:
        return prf.f_score(*sums[:3])

    def compute(self, answers: TaggedWords, sums: Floats) -> Mapping[str, Floats]:
        true, predicted, _right, right_words = sums
        return {"f1": self.measure(answers, sums), "ws_f1": prf.f_score(true, predicted, right_words)}

    def describe(self, answers: TaggedWords) -> Sequence[Metric]:
        meaning = gettext_noop("F of the words, each right when it has a true word's offsets and tag.")
        return [Metric("f1", "F", meaning), ws.WORDS_F]

    def reviewer(self, test_set: TestSet, answers: TaggedWords) -> Callable[[Run], Review]:
        from scoring.tasks.reviews.tagged_words import TaggedWordReviewer

        vocabulary = self.read_corpus(test_set.training)[0].vocabulary if test_set.training else None
        document, tags = self.read_truth(test_set.truth)
        truth = test_set.kept_sentences(replace(document, tags=tags))
        assert truth.tags
        review = TaggedWordReviewer(truth, truth.tags, vocabulary)
        return lambda run: review(run.words, _respelled(answers, run))

    def baseline(self, training: Text, test_input: Document) -> str:
        corpus, tags = self.read_corpus(training)
        words = test_input.split_at(ws.matched_boundaries(corpus.vocabulary, test_input))
        return _write_run(words, tag_lexicon.of(corpus.tokens(), tags).tags_of(words.tokens()))

    def sample(self, test_input: Document) -> str:
        return self.sample_with(test_input, "X")

    def sample_with(self, test_input: Document, answer: str) -> str:
        return _write_run(test_input.by_character(), [answer] * len(test_input.chars))

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        document, tags = self.read_truth(corpus)
        known = self.read_corpus(training)[0] if training else None
        return counting.of_words(document, known) | {"tag_types": len(tags.names)}


def _words_with_tags(document: Document) -> tuple[Document, Tags]:
    """Tokens are words, unless their tags or another column give their positions in words."""
    tags = tagged.not_empty(document, "words").tags
    assert tags
    ids, names = tags
    openers = document.word_openers
    # Tag sets have b, m, e and s too, so only B-n and the like count as positions.
    if all(len(name) > 2 for name in names) and tag_shapes.holds_positions(tags):
        openers = tag_shapes.word_openers(tags, document.sentences)
        names = [POSITION.sub("", name, count=1) for name in names]
    if openers is not None:
        document, ids = document.joined(openers), ids[openers]
    words = tagged.not_empty(document.without_white_space(), "words")
    if len(words) < len(document):
        ids = ids[np.logical_or.reduceat(IS_SOLID.take(document.chars, mode="clip"), document.offsets[:-1])]
    return words, _in_use(ids, names)


def _in_use(ids: Numbers, names: list[str]) -> Tags:
    """Each name once, and only if some word has it."""
    used = np.flatnonzero(np.bincount(ids))
    numbers = np.zeros(len(names), dtype=np.intp)
    numbers[used], kept = intern(names[number] for number in used.tolist())
    return Tags(numbers[ids], kept)


def _respelled(answers: TaggedWords, run: Run) -> Tags:
    return Tags(run.tags.ids, list(map(spelling.respeller(answers.tags), run.tags.names)))


def _write_run(words: Document, tags: list[str]) -> str:
    """A tag with a slash or a space in it, or too long a line, needs columns."""
    text = slashed.write(words, tags)
    is_readable = (
        not re.search(r"[/\s]", "".join(set(tags)))
        and max(map(len, text.split("\n"))) <= limits.LINE_CHARACTERS
    )
    return text if is_readable else columns.write(words, tags)
