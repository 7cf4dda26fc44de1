"""Part-of-speech tagging: a token is right when its whole tag is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from scoring import hidden
from scoring.arrays import Bools, Floats, Ints, places_in, ratio
from scoring.formats import columns, segmented, tagged
from scoring.formats.document import Document, Stretches, Tags
from scoring.formats.tagged import Reader
from scoring.formats.text import Text
from scoring.formats.tokens.choice import Wanted
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.reading import Reading
from scoring.refusal import Refusal, naming, quote
from scoring.stats.tallies import Tally
from scoring.tasks.base import Cut, Metric, Statistics, Task, TestSet, Truth, option
from scoring.tasks.classes import averages
from scoring.tasks.classes.averages import Counts
from scoring.tasks.parts import counting, preview, spelling
from scoring.tasks.reviews.base import Review
from scoring.tasks.token_runs import tag_lexicon, tag_tallies, token_alignment

TOTALS = 6  # The tokens and the right ones of each subset.


@dataclass(frozen=True)
class TrueTags:
    tags: Tags
    sentences: Ints
    subsets: Bools  # Three rows by token: all, those unknown in training, and those ambiguous there.
    positive: int | None

    def counts(self, sums: Floats) -> Counts:
        return Counts.leading(sums[TOTALS:], len(self.tags.names))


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

    positive: str = option("", "The tag that f_positive scores, if the task is to find one, such as errors.")
    beta: float = option(1.0, "In f_positive, recall counts this many times as much as precision.")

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
                lexicon = tag_lexicon.of(training.tokens(), training.tags)
                subsets[2] = document.is_in(set(compress(lexicon.words, lexicon.is_ambiguous)))
        positive = averages.positive_place(self.positive, self.beta, document.tags.names)
        if self.rank_by.casefold() == "f_positive" and positive is None:
            raise Refusal(_("f_positive is F of one class. Name that class with the option positive."))
        answers = TrueTags(document.tags, document.sentences, subsets, positive)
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

    def tally(self, answers: TrueTags, run: Tags, notices: list[str]) -> Tally:
        true, classes = answers.tags
        names = list(map(spelling.respeller(classes), run.names))
        predicted = places_in(names, classes, otherwise=len(classes))[run.ids]
        is_right = predicted == true
        by_token = np.stack((answers.subsets, answers.subsets & is_right), axis=1).reshape(TOTALS, -1)
        totals = np.add.reduceat(by_token, answers.sentences[:-1], axis=1, dtype=np.intp).T
        rows = np.repeat(np.arange(len(totals)), np.diff(answers.sentences))
        blocks = [(rows, true.astype(np.intp)), (rows, predicted), (rows[is_right], predicted[is_right])]
        return tag_tallies.of(totals, blocks, len(classes), len(rows))

    def cut(self, answers: TrueTags, rows: Ints) -> Cut[TrueTags, Tags]:
        stretches = Stretches(answers.sentences, rows)
        tokens = stretches.positions
        tags = answers.tags.taken(tokens)
        positive = averages.place_among(answers.positive, answers.tags.names, tags.names)
        part = TrueTags(tags, stretches.bounds, answers.subsets[:, tokens], positive)
        return Cut(part, lambda run: Tags(run.ids[tokens], run.names), (*tags, stretches.bounds))

    def compute(self, answers: TrueTags, sums: Floats) -> Mapping[str, Floats]:
        shares = ratio(sums[1:TOTALS:2], sums[:TOTALS:2], otherwise=np.nan)
        metrics = dict(zip(("accuracy", "oov_accuracy", "ambiguous_accuracy"), shares, strict=True))
        metrics["macro_f1"] = averages.macro_f1(answers.counts(sums))
        if answers.positive is not None:
            metrics["f_positive"] = averages.f_of_class(answers.counts(sums), answers.positive, self.beta)
        return metrics

    def measure(self, answers: TrueTags, sums: Floats) -> Floats:
        return ratio(sums[1], sums[0], otherwise=np.nan)

    def replicates_of(self, key: str, answers: TrueTags, sums: Floats) -> Floats:
        if key == "macro_f1":
            return averages.REPLICATES[key](answers.counts(sums))
        return super().replicates_of(key, answers, sums)

    def settings(self) -> dict[str, object]:
        return {"positive": self.positive, "beta": float(self.beta)} if self.positive else {}

    def describe(self, answers: TrueTags) -> Sequence[Metric]:
        metrics = [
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
            replace(
                averages.MACRO_F1,
                meaning=gettext_noop("The mean of F over the truth's tags, each counting equally."),
                is_shown=False,
            ),
        ]
        if answers.positive is not None:
            metrics.append(averages.describe_positive(answers.tags.names[answers.positive], self.beta))
        return metrics

    def reviewer(self, test_set: TestSet, answers: TrueTags) -> Callable[[Tags], Review]:
        from scoring.tasks.reviews.classes import TagReviewer

        _, is_unknown, is_ambiguous = answers.subsets
        truth = test_set.kept_sentences(self.read_truth(test_set.truth))
        respelled = spelling.respeller(answers.tags.names)
        review = TagReviewer(truth, answers.tags, is_unknown if test_set.training else None, is_ambiguous)
        return lambda run: review(Tags(run.ids, list(map(respelled, run.names))))

    def baseline(self, training: Text, test_input: Document) -> str:
        with naming(training.name):
            corpus = _with_tags(self.reader.any_corpus(training))
        lexicon = tag_lexicon.of(corpus.tokens(), _tags(corpus))
        return columns.write(test_input, lexicon.tags_of(test_input.tokens()))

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
