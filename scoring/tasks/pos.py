"""Part-of-speech tagging: a token is right when its whole tag is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from scoring import hidden
from scoring.arrays import Bools, Floats, Ints, Numbers, bounds_of, intern, places_in, ratio
from scoring.formats import columns, segmented, tagged
from scoring.formats.document import Document, Tags
from scoring.formats.tagged import Reader
from scoring.formats.text import Text
from scoring.formats.tokens.choice import Wanted
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.reading import Reading
from scoring.refusal import Refusal, naming, quote
from scoring.tasks.base import Metric, Statistics, Task, TestSet, Truth
from scoring.tasks.parts import counting, preview, spelling
from scoring.tasks.reviews.base import Review
from scoring.tasks.token_runs import token_alignment


@dataclass(frozen=True)
class Lexicon:
    """The words of tagged training data, with their tags."""

    words: list[str]
    is_ambiguous: Bools
    commonest: list[str]
    commonest_of_all: str


@dataclass(frozen=True)
class TrueTags:
    tags: Tags
    sentences: Ints
    subsets: Bools  # Three rows by token: all, those unknown in training, and those ambiguous there.


@dataclass(frozen=True, kw_only=True)
class PartsOfSpeech(Task[Document, TrueTags, Tags]):
    name = "pos"
    title = gettext_noop("Part-of-speech tagging")
    version = 3
    ranking = "accuracy"
    ranking_columns = 2
    difficulty = (counting.OOV_RATE,)
    answer_kind = "tags"
    run_format = gettext_noop(
        "A run is the input with a tab and a tag after each token. CoNLL-U and word/TAG text work too."
    )
    baseline_method = gettext_noop(
        "Each word's most frequent tag in the training data, or else the most frequent of all."
    )
    topline_method = gettext_noop("Each word's most frequent tag in the truth itself.")

    @property
    def reader(self) -> Reader:
        return Reader(Wanted.TAGS, self.roles)

    def prepare(self, test_set: TestSet) -> Truth[TrueTags]:
        document = self.read_truth(test_set.truth)
        assert document.tags
        subsets = np.zeros((3, len(document)), dtype=bool)
        subsets[0] = True
        if test_set.training:
            training = self.read_training(test_set.training)
            subsets[1] = ~document.is_in(training.vocabulary)
            if training.tags:  # A word list has none.
                lexicon = _lexicon(training)
                subsets[2] = document.is_in(set(compress(lexicon.words, lexicon.is_ambiguous)))
        answers = TrueTags(document.tags, document.sentences, subsets)
        return Truth(answers, columns.write_tokens(document), np.diff(document.sentences), document.documents)

    def read_truth(self, text: Text) -> Document:
        with naming(text.name):
            return _with_tags(self.reader.truth(text))

    def read_training(self, text: Text) -> Document:
        with naming(text.name):
            if self.has_baseline(text):
                return _with_tags(self.reader.any_corpus(text))
            return tagged.not_empty(text.parse_once(segmented.read))

    def reading(self, test_set: TestSet) -> Reading:
        return preview.reading(test_set.truth, self.reader)

    def answers_in(self, corpus: Text) -> list[str]:
        tags = self.read_training(corpus).tags
        return tags.names if tags else []

    def answers_given(self, run: Tags) -> dict[str, int]:
        return dict(zip(run.names, np.bincount(run.ids).tolist(), strict=True))

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        return [hidden.Tags(self.read_truth(test_set.truth))]

    def read_input(self, text: str) -> Document:
        return tagged.read_input(text, self.roles)

    def read_run(self, text: str, test_input: Document, notices: list[str]) -> Tags:
        run = token_alignment.read_aligned(text, self.reader, test_input, notices)
        tags = _tags(run)
        if len(tags.names) == 1 and len(run) > 50:
            notices.append(
                _("Every token has the tag {tag}. The tags must be in the last column.").format(
                    tag=quote(tags.names[0])
                )
            )
        return tags

    def tally(self, answers: TrueTags, run: Tags, notices: list[str]) -> Numbers:
        names = list(map(spelling.respeller(answers.tags.names), run.names))
        is_right = places_in(names, answers.tags.names)[run.ids] == answers.tags.ids
        by_token = np.stack((answers.subsets, answers.subsets & is_right), axis=1).reshape(6, -1)
        return np.add.reduceat(by_token, answers.sentences[:-1], axis=1, dtype=np.intp).T

    def compute(self, answers: TrueTags, sums: Floats) -> Mapping[str, Floats]:
        shares = ratio(sums[1::2], sums[::2], otherwise=np.nan)
        return dict(zip(("accuracy", "oov_accuracy", "ambiguous_accuracy"), shares, strict=True))

    def describe(self, answers: TrueTags) -> Sequence[Metric]:
        return [
            Metric(
                "accuracy",
                gettext_noop("Accuracy"),
                gettext_noop("The share of tokens that have the right tag."),
            ),
            Metric(
                "oov_accuracy",
                gettext_noop("Unknown"),
                gettext_noop("Accuracy on the words that the training data lacks."),
            ),
            Metric(
                "ambiguous_accuracy",
                gettext_noop("Ambiguous"),
                gettext_noop("Accuracy on the words that have several tags in training."),
            ),
        ]

    def reviewer(self, test_set: TestSet, answers: TrueTags) -> Callable[[Tags], Review]:
        from scoring.tasks.reviews.classes import TagReviewer

        _, is_unknown, is_ambiguous = answers.subsets
        truth = self.read_truth(test_set.truth)
        respelled = spelling.respeller(answers.tags.names)
        review = TagReviewer(truth, answers.tags, is_unknown if test_set.training else None, is_ambiguous)
        return lambda run: review(Tags(run.ids, list(map(respelled, run.names))))

    def baseline(self, training: Text, test_input: Document) -> str:
        with naming(training.name):
            lexicon = _lexicon(_with_tags(self.reader.any_corpus(training)))
        best = dict(zip(lexicon.words, lexicon.commonest, strict=True))
        return columns.write(
            test_input, [best.get(word, lexicon.commonest_of_all) for word in test_input.tokens()]
        )

    def sample(self, test_input: Document) -> str:
        return self.sample_with(test_input, "X")

    def sample_with(self, test_input: Document, answer: str) -> str:
        # A run with nothing but "_" counts as untagged.
        first = "X" if answer == "_" else answer
        return columns.write(test_input, [first] + [answer] * (len(test_input) - 1))

    def has_baseline(self, training: Text) -> bool:
        return not _is_word_list(training.content, self.roles.separator.strip())

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        document = self.read_truth(corpus)
        known = self.read_training(training) if training else None
        return counting.of_words(document, known) | {"tag_types": len(_tags(document).names)}


def _with_tags(document: Document) -> Document:
    _tags(tagged.not_empty(document))  # Refuses a file whose tags are all blank.
    return document


def _is_word_list(text: str, separator: str) -> bool:
    lines = text[:2000].split("\n")
    if separator and 2 * sum(separator in line for line in lines) > sum(map(bool, lines)):
        return False
    return all(len(line.split()) <= 1 for line in lines) and not tagged.has_inline_tags(text)


def _tags(document: Document) -> Tags:
    assert document.tags
    if document.tags.names == ["_"]:
        raise Refusal(
            _("Every tag is “_”. In CoNLL-U the tags go in the fourth column."), line=int(document.lines[0])
        )
    return document.tags


def _lexicon(document: Document) -> Lexicon:
    ids, names = _tags(document)
    # Ties go to the alphabet, so that the order of the training sentences changes nothing.
    alphabet = sorted(names)
    tags = places_in(names, alphabet)[ids]
    numbers, words = intern(document.tokens())
    pairs, times = np.unique(numbers * len(names) + tags, return_counts=True)
    word_of_pair, tag_of_pair = np.divmod(pairs, len(names))
    tags_of_word = np.bincount(word_of_pair)
    commonest = tag_of_pair[np.lexsort((-times, word_of_pair))[bounds_of(tags_of_word)[:-1]]]
    return Lexicon(
        words,
        tags_of_word > 1,
        [alphabet[tag] for tag in commonest.tolist()],
        alphabet[np.bincount(tags).argmax()],
    )
