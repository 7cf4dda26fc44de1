"""Segmentation and named entities in one run, both by character offsets."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scoring import hidden
from scoring.arrays import Floats, Ints, Numbers, count_between
from scoring.formats import columns, segmented, tagged
from scoring.formats.document import Document, Span, relabelled, starts_and_ends
from scoring.formats.tagged import Reader
from scoring.formats.text import Text
from scoring.messages import gettext_noop
from scoring.reading import Reading
from scoring.refusal import Unsettled, naming
from scoring.tasks import ws
from scoring.tasks.base import Cut, Metric, Statistics, Task, TestSet, Truth, option
from scoring.tasks.ner import NamedEntities
from scoring.tasks.parts import counting, entities, prf, spelling
from scoring.tasks.parts.name_matching import matched_names
from scoring.tasks.reviews.base import RUN, TRUTH, Review
from scoring.tasks.token_runs import character_alignment, run_layouts, span_alignment

WORD_LINES = {TRUTH: gettext_noop("Truth, words"), RUN: gettext_noop("Run, words")}
NAME_LINES = {TRUTH: gettext_noop("Truth, names"), RUN: gettext_noop("Run, names")}


@dataclass(frozen=True)
class WordsAndNames:
    words: ws.TrueWords
    names: set[Span]

    @cached_property
    def types(self) -> list[str]:
        return sorted({span.label for span in self.names})

    @property
    def weights(self) -> Numbers:
        return _by_sentence(self.names, self.words) if self.names else self.words.words


@dataclass(frozen=True)
class Run:
    words: ws.Words
    names: list[Span]


@dataclass(frozen=True, kw_only=True)
class Joint(Task[Document, WordsAndNames, Run]):
    name = "joint"
    title = gettext_noop("Segmentation and named entities")
    version = 3
    ranking = "f1"
    bytes_per_character = 25
    difficulty = (counting.OOV_RATE,)
    run_format = gettext_noop(
        "A run is the input in the bakeoff's XML, "
        "or a word a line with a tab and a tag such as B-PER or O. Keep every character as it is."
    )
    baseline_method = gettext_noop(
        "The baselines for words and for names, from the training data. Each name becomes one word."
    )
    topline_method = gettext_noop("The baseline's method with the words and names of the truth itself.")
    mapping_option = "map"
    answer_kind = "types"

    map: dict[str, str] = option({}, "Entity types to read as others, in the truth and in runs.")

    def __post_init__(self) -> None:
        NamedEntities(map=self.map)  # Refuses a faulty map.

    @property
    def names(self) -> NamedEntities:
        return NamedEntities(map=self.map, roles=self.roles)

    def prepare(self, test_set: TestSet) -> Truth[WordsAndNames]:
        document = self.read_truth(test_set.truth)
        answers = WordsAndNames(ws.TrueWords.of(document, None), set(document.spans or []))
        return Truth(answers, segmented.write_unsegmented(document), answers.weights, document.documents)

    def read_truth(self, text: Text) -> Document:
        self.names.reader.truth(text)  # Refuses options that do not fit.
        return self.read_corpus(text)

    def read_corpus(self, text: Text) -> Document:
        document = self.names.reader.any_corpus(text)
        with naming(text.name):
            entities.refuse_title(document)
            return tagged.not_empty(self.with_spans(document), "words")

    def with_spans(self, document: Document) -> Document:
        """The words as tokens, and the names as spans of characters."""
        tokens = document.by_tagged_token()
        by_token = entities.find(tokens, tokens.sentences, self.names.mapped)
        spans = replace(
            by_token, starts=tokens.offsets[by_token.starts], ends=tokens.offsets[by_token.ends]
        ).spans()
        if document.word_openers is not None:
            document = document.joined(document.word_openers)
        return replace(document, tags=None, spans=spans).without_white_space()

    def reading(self, test_set: TestSet) -> Reading:
        return self.names.reading(test_set)

    def answers_in(self, corpus: Text) -> set[str]:
        return self.names.answers_in(corpus)

    def answers_given(self, run: Run) -> Counter[str]:
        return Counter(span.label or entities.UNTYPED for span in run.names)

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        document = self.read_truth(test_set.truth)
        return [hidden.Words(document), hidden.Names(document.by_character(), document.spans or [])]

    def read_input(self, text: str) -> Document:
        """A tagged file stands for its text, even where its tokens are characters and mark no words."""
        try:
            return tagged.read_unsegmented(text, self.roles)
        except Unsettled:
            return tagged.not_empty(tagged.read_input(text, self.roles).without_white_space(), "words")

    def read_run(self, text: str, test_input: Document, notices: list[str]) -> Run:
        def attempt(reader: Reader, notices: list[str]) -> tuple[Document, character_alignment.Placement]:
            given = reader(text)
            notices += run_layouts.notices_of(given) + span_alignment.early_end_notice(given)
            run = self.with_spans(given)
            return run, character_alignment.align(run, test_input, notices)

        run, placement = run_layouts.first_fitting(self.names.reader, attempt, notices)
        names = [span for span in run.spans or [] if span.start >= placement.heading]
        if not placement.is_exact:
            starts, ends = placement.locate(*starts_and_ends(names))
            names = list(map(Span, starts.tolist(), ends.tolist(), (span.label for span in names)))
        return Run(placement.locate(run.offsets[:-1], run.offsets[1:]), names)

    def tally(self, answers: WordsAndNames, run: Run, notices: list[str]) -> Numbers:
        names = _respelled(answers, run)
        counts = [
            _by_sentence(spans, answers.words)
            for spans in (answers.names, names, answers.names.intersection(names))
        ]
        return np.column_stack((answers.words.tally(run.words)[:, :3], *counts))

    def cut(self, answers: WordsAndNames, rows: Ints) -> Cut[WordsAndNames, Run]:
        words, stretches = answers.words.taken(rows)
        names = stretches.spans(sorted(answers.names))
        part = WordsAndNames(words, set(names))

        def cut_run(run: Run) -> Run:
            return Run(stretches.moved(*run.words)[1:], stretches.spans(run.names))

        return Cut(part, cut_run, (words.end_of_word_at, names), part.weights)

    def compute(self, answers: WordsAndNames, sums: Floats) -> Mapping[str, Floats]:
        words = prf.f_score(*sums[:3])
        names = prf.f_score(*sums[3:])
        return {"f1": (words + names) / 2, "ws_f1": words, "ner_f1": names}

    def describe(self, answers: WordsAndNames) -> Sequence[Metric]:
        return [
            Metric("f1", "F", gettext_noop("The mean of F for words and F for names.")),
            ws.WORDS_F,
            Metric(
                "ner_f1",
                gettext_noop("F names"),
                gettext_noop("F of the names, each right when it has a true name's offsets and type."),
            ),
        ]

    def reviewer(self, test_set: TestSet, answers: WordsAndNames) -> Callable[[Run], Review]:
        from scoring.tasks.reviews.names import NameReviewer, spellings
        from scoring.tasks.reviews.words import WordReviewer

        truth = test_set.kept_sentences(self.read_truth(test_set.truth))
        vocabulary = seen_names = None
        if test_set.training:
            training = self.read_corpus(test_set.training)
            vocabulary = training.vocabulary
            seen_names = set(spellings(training.by_character(), *starts_and_ends(training.spans or [])))
        review_words = WordReviewer(truth, vocabulary)
        review_names = NameReviewer(truth.by_character(), answers.names, seen_names)

        def review(run: Run) -> Review:
            of_words = review_words(run.words)
            of_names = review_names(_respelled(answers, run))
            return of_words.together(of_names, (WORD_LINES, NAME_LINES))

        return review

    def baseline(self, training: Text, test_input: Document) -> str:
        corpus = self.read_corpus(training)
        known = corpus.by_character()
        names = matched_names(known, entities.find(known, known.sentences, str), test_input.by_character())
        is_boundary = ws.matched_boundaries(corpus.vocabulary, test_input)
        for start, end, _label in names:
            is_boundary[start + 1 : end] = False
            is_boundary[[start, end]] = True
        words = test_input.split_at(is_boundary)
        label_at = {start: f"B-{label}" for start, _, label in names}
        return columns.write(words, [label_at.get(start, "O") for start in words.offsets[:-1].tolist()])

    def sample(self, test_input: Document) -> str:
        return columns.write(test_input.by_character(), ["O"] * len(test_input.chars))

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        return self.names.statistics(corpus, training)


def _respelled(answers: WordsAndNames, run: Run) -> list[Span]:
    return relabelled(run.names, spelling.respeller(answers.types))


def _by_sentence(spans: Iterable[Span], words: ws.TrueWords) -> Numbers:
    return count_between(np.sort([span.start for span in spans]), words.sentence_offsets)
