"""Word segmentation: a word is right when it has the offsets of a true word."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scoring import hidden
from scoring.arrays import Bools, Floats, Ints, Numbers, count_between, ranges, ratio
from scoring.formats import segmented, tagged
from scoring.formats.document import Document, Stretches
from scoring.formats.tagged import Reader
from scoring.formats.text import Text
from scoring.formats.tokens.choice import Wanted
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.reading import Reading
from scoring.refusal import Refusal, naming
from scoring.tasks.base import Cut, Metric, Statistics, Task, TestSet, Truth
from scoring.tasks.parts import counting, preview, prf
from scoring.tasks.parts.matching import longest_matches
from scoring.tasks.reviews.base import Review
from scoring.tasks.token_runs import character_alignment, run_layouts

Words = tuple[Ints, Ints]  # Starts and ends, as offsets into the input.

# For the tasks that score words and something more.
WORDS_F = Metric(
    "ws_f1",
    gettext_noop("F words"),
    gettext_noop("F of the words, each right when it has a true word's offsets."),
)


@dataclass(frozen=True)
class TrueWords:
    end_of_word_at: Ints  # For each character: where the word that starts there ends, or 0.
    oov_at: Bools
    has_vocabulary: bool
    sentence_offsets: Ints
    words: Ints  # By sentence.
    oov_words: Ints

    @classmethod
    def of(cls, truth: Document, vocabulary: set[str] | None) -> "TrueWords":
        starts = truth.offsets[:-1]
        bounds = truth.sentence_offsets
        end_of_word_at = np.zeros(len(truth.chars), dtype=np.intp)
        end_of_word_at[starts] = truth.offsets[1:]
        oov_at = np.zeros(len(truth.chars), dtype=bool)
        if vocabulary is not None:
            oov_at[starts] = ~truth.is_in(vocabulary)
        oov_words = count_between(np.flatnonzero(oov_at), bounds)
        return cls(
            end_of_word_at, oov_at, vocabulary is not None, bounds, np.diff(truth.sentences), oov_words
        )

    def taken(self, rows: Ints) -> tuple["TrueWords", Stretches]:
        """Only these sentences, and where their characters go."""
        stretches = Stretches(self.sentence_offsets, rows)
        positions = stretches.positions
        ends = self.end_of_word_at[positions]
        ends = np.where(ends > 0, ends - positions + np.arange(len(ends)), 0)
        by_sentence = stretches.bounds, self.words[rows], self.oov_words[rows]
        return TrueWords(ends, self.oov_at[positions], self.has_vocabulary, *by_sentence), stretches

    def tally(self, run: Words) -> Ints:
        """By sentence: true words, the run's, the right ones, the right OOV ones, and true OOV words."""
        starts, ends = run
        right = starts.compress(self.end_of_word_at[starts] == ends)
        right_oov = right.compress(self.oov_at[right])
        counts = [count_between(words, self.sentence_offsets) for words in (starts, right, right_oov)]
        return np.column_stack((self.words, *counts, self.oov_words))


@dataclass(frozen=True, kw_only=True)
class Segmentation(Task[Document, TrueWords, Words]):
    name = "ws"
    title = gettext_noop("Word segmentation")
    version = 3
    ranking = "f1"
    ranking_columns = 3
    margins = prf.MARGINS
    difficulty = (counting.OOV_RATE,)
    run_format = gettext_noop(
        "A run is the input with spaces between the words. Keep every character as it is."
    )
    baseline_method = gettext_noop("Left-to-right maximum matching with the words of the training data.")
    topline_method = gettext_noop("Left-to-right maximum matching with the words of the truth itself.")

    @property
    def reader(self) -> Reader:
        return Reader(Wanted.WORDS, self.roles)

    def prepare(self, test_set: TestSet) -> Truth[TrueWords]:
        document = self.read_truth(test_set.truth)
        answers = TrueWords.of(document, self._vocabulary(test_set))
        warnings = []
        if is_unsegmented(document):
            warnings.append("No line of the truth has more than one word. Is it the unsegmented text?")
        return Truth(
            answers, segmented.write_unsegmented(document), answers.words, document.documents, warnings
        )

    def read_truth(self, text: Text) -> Document:
        with naming(text.name):
            return tagged.not_empty(self.reader.truth(text), "words")

    def read_corpus(self, text: Text) -> Document:
        with naming(text.name):
            return tagged.not_empty(self.reader.any_corpus(text), "words")

    def reading(self, test_set: TestSet) -> Reading:
        return preview.reading(test_set.truth, self.reader)

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        return [hidden.Words(self.read_truth(test_set.truth))]

    def read_input(self, text: str) -> Document:
        return tagged.read_unsegmented(text, self.roles)

    def read_run(self, text: str, test_input: Document, notices: list[str]) -> Words:
        def attempt(reader: Reader, notices: list[str]) -> tuple[Document, character_alignment.Placement]:
            run = reader(text)
            return run, character_alignment.align(run, test_input, notices)

        run, placement = run_layouts.first_fitting(self.reader, attempt, notices)
        if is_unsegmented(run):
            raise Refusal(
                _(
                    "No line has a space in it, so this is probably the input itself. "
                    "Put spaces between the words."
                ),
                line=int(run.lines[0]),
            )
        return placement.locate(run.offsets[:-1], run.offsets[1:])

    def tally(self, answers: TrueWords, run: Words, notices: list[str]) -> Numbers:
        return answers.tally(run)

    def cut(self, answers: TrueWords, rows: Ints) -> Cut[TrueWords, Words]:
        part, stretches = answers.taken(rows)
        return Cut(part, lambda run: stretches.moved(*run)[1:], [part.end_of_word_at])

    def compute(self, answers: TrueWords, sums: Floats) -> Mapping[str, Floats]:
        true, predicted, right, right_oov, oov = sums
        by_vocabulary = {
            "oov_rate": ratio(oov, true),
            "oov_recall": ratio(right_oov, oov, otherwise=np.nan),
            "iv_recall": ratio(right - right_oov, true - oov, otherwise=np.nan),
        }
        if not answers.has_vocabulary:
            by_vocabulary = dict.fromkeys(by_vocabulary, np.full_like(true, np.nan))
        # The published tables take the number of true words for Cp too.
        return prf.compute(true, predicted, right, precision_trials=true) | by_vocabulary

    def describe(self, answers: TrueWords) -> Sequence[Metric]:
        return [
            *prf.describe(
                recall=gettext_noop("Recall: the share of the true words that the run found."),
                cr=gettext_noop(
                    "The bakeoff's margin of error for R: 2·√(R(1−R)/n), where n counts the true words."
                ),
                precision=gettext_noop("Precision: the share of the run's words that are right."),
                cp=gettext_noop(
                    "The bakeoff's margin of error for P: 2·√(P(1−P)/n), where n counts the true words."
                ),
            ),
            Metric(
                "oov_rate",
                gettext_noop("OOV rate"),
                gettext_noop("The share of true words that the training data lacks."),
                of_corpus=True,
            ),
            Metric(
                "oov_recall",
                "Roov",
                gettext_noop("Recall of the words that the training data lacks (out of vocabulary)."),
            ),
            Metric(
                "iv_recall",
                "Riv",
                gettext_noop("Recall of the words that the training data has (in vocabulary)."),
            ),
        ]

    def measure(self, answers: TrueWords, sums: Floats) -> Floats:
        return prf.f_score(*sums[:3])

    def reviewer(self, test_set: TestSet, answers: TrueWords) -> Callable[[Words], Review]:
        from scoring.tasks.reviews.words import WordReviewer

        return WordReviewer(
            test_set.kept_sentences(self.read_truth(test_set.truth)), self._vocabulary(test_set)
        )

    def baseline(self, training: Text, test_input: Document) -> str:
        is_boundary = matched_boundaries(self.read_corpus(training).vocabulary, test_input)
        return segmented.write(test_input.split_at(is_boundary))

    def sample(self, test_input: Document) -> str:
        return segmented.write(test_input.by_character())

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        document = self.read_truth(corpus)
        statistics = counting.of_words(document, self.read_corpus(training) if training else None)
        if document.spans:
            statistics |= counting.by_kind("entities", (span.label for span in document.spans))
        return statistics

    def _vocabulary(self, test_set: TestSet) -> set[str] | None:
        return self.read_corpus(test_set.training).vocabulary if test_set.training else None


def matched_boundaries(vocabulary: set[str], test_input: Document) -> Bools:
    """Where left-to-right maximum matching puts the ends of words."""
    is_boundary = np.ones(len(test_input.chars) + 1, dtype=bool)
    starts, ends, _entries = longest_matches(vocabulary, test_input.by_character())
    is_boundary[ranges(starts + 1, ends - starts - 1)] = False
    return is_boundary


def is_unsegmented(document: Document) -> bool:
    """Many lines of one "word" each, too long on average to be a list of words."""
    return len(document) == len(document.sentences) - 1 > 10 and len(document.chars) > 8 * len(document)
