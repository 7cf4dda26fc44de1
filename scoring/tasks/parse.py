"""Dependency parsing, as CoNLL 2018 scores it. A run may have its own words and sentences."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scoring import hidden
from scoring.arrays import Floats, Ints, Numbers
from scoring.formats import conllu, segmented, tagged
from scoring.formats.document import Document
from scoring.formats.text import Text
from scoring.formats.trees import inputs, treebank, words
from scoring.formats.trees.inputs import Spacing
from scoring.formats.trees.treebank import BLANK, Treebank
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.reading import ROWS, Field, Reading
from scoring.refusal import Refusal, Unsettled, naming
from scoring.tasks.base import Cut, Metric, Release, Statistics, Task, TestSet, Truth, option
from scoring.tasks.parts import counting
from scoring.tasks.reviews.base import Review
from scoring.tasks.token_runs import character_alignment, tag_lexicon
from scoring.tasks.trees import masking, scores
from scoring.tasks.trees.chains import Chains, Input

SCORED = ("UPOS", "HEAD", "DEPREL")


@dataclass(frozen=True, kw_only=True)
class Parsing(Task[Input, Treebank, Treebank]):
    name = "parse"
    title = gettext_noop("Dependency parsing")
    version = 1
    ranking = "las"
    ranking_columns = 3
    difficulty = (counting.OOV_RATE,)
    answer_kind = "tags"
    run_format = gettext_noop(
        "A run is CoNLL-U with UPOS, HEAD and DEPREL filled in, and one tree for each sentence. "
        "It may have its own words and sentences, but must keep every character of the input's tokens."
    )
    baseline_method = gettext_noop(
        "Each word depends on the next, and has its most frequent tag and relation in the training data. "
        "Raw text is split at spaces and punctuation, or by maximum matching."
    )

    given: str = option(
        "text", "What teams get: text (raw), or words (CoNLL-U with the true sentences and words)."
    )

    def __post_init__(self) -> None:
        if self.given not in ("text", "words"):
            raise Refusal(_("The option given must be text or words."))

    @property
    def respells_answers(self) -> bool:
        return False

    def prepare(self, test_set: TestSet) -> Truth[Treebank]:
        file = test_set.truth.parse_once(words.read)
        truth = self.read_corpus(test_set.truth)
        spacing = Spacing.of(file)
        weights, documents = np.diff(truth.sentences), inputs.documents(file)
        warnings = [
            f"The truth's column {name} is blank, so a run is right there only if its own is."
            for name, tags in (("UPOS", truth.tags), ("DEPREL", truth.relations))
            if tags.names == [BLANK]
        ]
        if self.given == "words":
            return Truth(truth, spacing.conllu(), weights, documents, warnings, input_suffix=".conllu")
        release = _refuse_tokenized_text if spacing.is_tokenized else None
        return Truth(truth, spacing.text(), weights, documents, warnings, release=release)

    def read_corpus(self, text: Text) -> Treebank:
        with naming(text.name):
            return treebank.of(text.parse_once(words.read))

    def reading(self, test_set: TestSet) -> Reading:
        file = test_set.truth.parse_once(words.read)
        roles = {"FORM": ["text", "release"]} | {name: ["answer"] for name in SCORED}
        fields = [Field(name, roles.get(name, [])) for name in conllu.NAMES]
        columns = [file.rows.column(name, slice(ROWS)).texts() for name in conllu.NAMES]
        return Reading.of_rows("CoNLL-U", fields, list(zip(*columns, strict=True)))

    def answers_in(self, corpus: Text) -> set[str]:
        return set(self.read_corpus(corpus).relations.names) - {BLANK}

    def answers_given(self, run: Treebank) -> dict[str, int]:
        times = zip(run.relations.names, np.bincount(run.relations.ids).tolist(), strict=True)
        return {name: count for name, count in times if name != BLANK}

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        """The columns as a file shows them, and so with the rows of multiword tokens."""
        file = test_set.truth.parse_once(words.read)
        openers = np.flatnonzero(np.diff(file.rows.blocks, prepend=-1)).tolist()
        forms, lines = file.rows.column("FORM").texts(), file.rows.lines.tolist()
        columns = [Document.of(forms, openers, lines, tags=file.rows.column(name).texts()) for name in SCORED]
        columns.append(self.read_corpus(test_set.truth).as_document())
        parts: list[hidden.Hidden] = [
            hidden.Tags(column) for column in columns if column.tags and len(column.tags.names) > 1
        ]
        # In other scripts the text itself shows nearly every word.
        if self.given == "text" and inputs.is_unspaced(file.tokens.chars).mean() > 0.5:
            parts.append(hidden.Words(file.tokens))
        return parts

    def read_input(self, text: str) -> Input:
        """A treebank, such as the development truth, stands for the input that it would give."""
        if not conllu.recognises(text):
            return Input(tagged.not_empty(segmented.read(text), "words"))
        file = words.read(text)
        return (
            Input(file.tokens, file)
            if self.given == "words"
            else Input(segmented.read(Spacing.of(file).text()))
        )

    def read_run(self, text: str, test_input: Input, notices: list[str]) -> Treebank:
        if not text or text.isspace():
            raise Refusal(_("The run is empty."))
        if "\t" not in text:
            raise Refusal(
                _("A run must be CoNLL-U: a word a line, in 10 columns with tabs between them."), line=1
            )
        file = words.read(text)
        character_alignment.refuse_other_text(file.tokens, test_input.tokens)
        run = treebank.of(file)
        for name, tags in (("UPOS", run.tags), ("DEPREL", run.relations)):
            if tags.names == [BLANK]:
                notices.append(_("The run's column {name} is blank.").format(name=name))
        given = test_input.words
        if given and not (
            len(given) == len(run) and np.array_equal(given.tokens.offsets, run.tokens.offsets)
        ):
            notices.append(_("The run has other words than the input gives, and those count as wrong."))
        return run

    def tally(self, answers: Treebank, run: Treebank, notices: list[str]) -> Numbers:
        counts = scores.tally(answers, run)
        return counts[answers.rows] if isinstance(answers, masking.Masked) else counts

    def row_names(self, answers: Treebank, test_input: Input) -> list[str]:
        return list(answers.tokens.sentence_texts())

    def cut(self, answers: Treebank, rows: Ints) -> Cut[Treebank, Treebank]:
        part = masking.of(answers, rows)
        return Cut(part, lambda run: run, part.signed())

    def compute(self, answers: Treebank, sums: Floats) -> Mapping[str, Floats]:
        return {metric.key: scores.measure(metric.key, sums) for metric in scores.METRICS}

    def measure_of(self, key: str, answers: Treebank, sums: Floats) -> Floats:
        return scores.measure(key, sums)

    def describe(self, answers: Treebank) -> Sequence[Metric]:
        return scores.METRICS

    def reviewer(self, test_set: TestSet, answers: Treebank) -> Callable[[Treebank], Review]:
        from scoring.tasks.reviews.trees import TreeReviewer

        return TreeReviewer(answers)

    def baseline(self, training: Text, test_input: Input) -> str:
        corpus = self.read_corpus(training)
        forms = corpus.forms.texts()
        chains = Chains.of(test_input, corpus.tokens.vocabulary)
        tags, relations = (
            tag_lexicon.of(forms, column).tags_of(chains.forms) for column in (corpus.tags, corpus.relations)
        )
        return chains.write(tags, relations)

    def sample(self, test_input: Input) -> str:
        return self.sample_with(test_input, "dep")

    def sample_with(self, test_input: Input, answer: str) -> str:
        chains = Chains.of(test_input, set())
        return chains.write(["X"] * len(chains.forms), [answer] * len(chains.forms))

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        trees = self.read_corpus(corpus)
        known = self.read_corpus(training).as_document() if training else None
        return counting.of_words(trees.as_document(), known) | {
            "characters": len(trees.tokens.chars),
            "multiword_tokens": int(trees.is_multiword.sum()),
            "tag_types": len(trees.tags.names),
            "relation_types": len(trees.relations.names),
        }


def _refuse_tokenized_text() -> Release:
    cause = _(
        "The truth has a space before its stops and commas, so raw text made from it would give the words away. "
        "Mark joined tokens with SpaceAfter=No, give each sentence's own spelling in a comment “# text = …”, "
        "or set the option given to words."
    )
    raise Unsettled(cause, "given", ["words"])
