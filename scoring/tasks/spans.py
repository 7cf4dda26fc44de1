"""Spans: stretches of each item's text, by character offsets, with or without types."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from scoring import hidden
from scoring.arrays import Floats, Ints, intern, ratio
from scoring.formats.document import Stretches
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.reading import Reading
from scoring.refusal import Refusal, naming
from scoring.tasks.base import Cut, InputFile, Keys, Metric, Statistics, Task, TestSet, Truth
from scoring.tasks.items import truths
from scoring.tasks.items.handout import Handout
from scoring.tasks.items.joining import Expected
from scoring.tasks.offsets import early_ends, files, hiding, laid_out, lexicon
from scoring.tasks.offsets.files import SpanInput
from scoring.tasks.offsets.laid_out import Marked, Texts
from scoring.tasks.offsets.texts import TextItems, TextReader
from scoring.tasks.parts import counting, overlap, prf, spelling
from scoring.tasks.reviews.base import Review

METRICS = [
    Metric("f1", "F", gettext_noop("The harmonic mean of recall and precision.")),
    Metric("precision", "P", gettext_noop("Precision: the share of the run's spans that are exactly right.")),
    Metric("recall", "R", gettext_noop("Recall: the share of the true spans that the run found exactly.")),
    Metric(
        "overlap_f1",
        gettext_noop("Overlap F"),
        gettext_noop(
            "F with partial credit: a span earns the share of it that the other side marks with its type."
        ),
    ),
    Metric(
        "iou",
        "IoU",
        gettext_noop(
            "The characters that truth and run both mark, over those that either marks, as a mean over the items. "
            "An item in which neither marks any scores 1."
        ),
    ),
    Metric(
        "character_f1",
        gettext_noop("Character F"),
        gettext_noop(
            "F over an item's marked characters, as a mean over the items. "
            "An item in which neither marks any scores 1."
        ),
    ),
]


@dataclass(frozen=True)
class TrueSpans:
    texts: Texts
    marked: Marked
    handout: Handout

    def as_the_truths(self, run: Marked) -> Marked:
        """With the truth's numbers for types. A truth without types ignores a run's."""
        known = self.marked.type_names
        names = (
            [""] * len(run.type_names) if known == [""] else map(spelling.respeller(known), run.type_names)
        )
        numbers, type_names = intern([*known, *names])
        spans = run.spans._replace(types=numbers[len(known) :][run.spans.types])
        return Marked(laid_out.distinct(spans), type_names)


@dataclass(frozen=True, kw_only=True)
class MarkedSpans(Task[SpanInput, TrueSpans, Marked]):
    name = "spans"
    title = gettext_noop("Spans")
    version = 1
    ranking = "f1"
    ranking_columns = 3
    bytes_per_character = 16
    row = "item"
    input_file = InputFile.OPTIONAL
    answer_kind = "types"
    run_format = gettext_noop(
        "A run is a JSON Lines, CSV or TSV file with the fields id and spans, such as [[0, 4], [9, 12]], or "
        '[[0, 4, "ORG"]] with types. Offsets count characters from 0, and the end is excluded. '
        "If the input has no ids, keep its order."
    )
    baseline_method = gettext_noop("Marks each word that the training data marks more than half of the time.")

    @property
    def reader(self) -> TextReader:
        return TextReader(self.roles)

    def prepare(self, test_set: TestSet) -> Truth[TrueSpans]:
        truth = test_set.truth.parse_once(self.reader.truth)
        texts, marked = files.read_corpus(test_set.truth, truth, files.provided_texts(test_set, self.reader))
        marked = replace(marked, spans=laid_out.distinct(marked.spans))
        counts = texts.count(marked.spans.starts)
        items = files.handout(test_set, self.reader, (counts > 0).astype(np.intp))
        warnings = [] if counts.any() else ["The truth has no spans. Are they in another field or file?"]
        if early_ends.notices_in(texts.joined, texts.bounds, marked.spans.ends):
            warnings.append(
                "The true spans stop one character before the end of a word. An end must be excluded."
            )
        prepared = items.truth(TrueSpans(texts, marked, items), warnings=warnings)
        weights = prepared.weights if self.rank_by.casefold() in ("iou", "character_f1") else counts
        return replace(prepared, weights=weights, parsed_input=SpanInput(items.expected, texts))

    def read_input(self, text: str) -> SpanInput:
        items = self.reader.input(text)
        expected = Expected.of_input(items.items)
        return SpanInput(expected, Texts.of(items.texts))

    def read_run(self, text: str, test_input: SpanInput, notices: list[str]) -> Marked:
        run = files.read_run(text, test_input, self.reader, notices)
        if not len(run.spans.starts):
            notices.append(_("The run marks no spans."))
        notices += early_ends.notices_in(test_input.texts.joined, test_input.texts.bounds, run.spans.ends)
        return run

    def answers_in(self, corpus: Text) -> set[str]:
        items = self._any_corpus(corpus).items
        with naming(corpus.name):
            return set(files.marks_of(items).type_names) - {""}

    def answers_given(self, run: Marked) -> dict[str, int]:
        times = zip(run.type_names, np.bincount(run.spans.types).tolist(), strict=False)
        return {name or _("no type"): count for name, count in times}

    def tally(self, answers: TrueSpans, run: Marked, notices: list[str]) -> Floats:
        return laid_out.tally(answers.texts, answers.marked.spans, answers.as_the_truths(run).spans)

    def row_names(self, answers: TrueSpans, test_input: SpanInput) -> list[str]:
        return answers.handout.row_names()

    def cut(self, answers: TrueSpans, rows: Ints) -> Cut[TrueSpans, Marked]:
        stretches = Stretches(answers.texts.bounds, rows)
        texts = Texts.of([answers.texts[row] for row in rows.tolist()])
        true = answers.marked.taken(stretches)
        part = TrueSpans(texts, true, answers.handout)
        return Cut(part, lambda run: run.taken(stretches), (*true.spans, true.type_names))

    def measure(self, answers: TrueSpans, sums: Floats) -> Floats:
        return prf.f_score(*sums[:3])

    def compute(self, answers: TrueSpans, sums: Floats) -> Mapping[str, Floats]:
        true, given, right, true_credit, given_credit, items, iou, character_f1 = sums
        return {
            "f1": prf.f_score(true, given, right),
            "precision": ratio(right, given),
            "recall": ratio(right, true),
            "overlap_f1": overlap.f_score(true, given, true_credit, given_credit),
            "iou": ratio(iou, items),
            "character_f1": ratio(character_f1, items),
        }

    def describe(self, answers: TrueSpans) -> Sequence[Metric]:
        return METRICS

    def reviewer(self, test_set: TestSet, answers: TrueSpans) -> Callable[[Marked], Review]:
        from scoring.tasks.reviews.offsets import SpanReviewer

        review = SpanReviewer(test_set.kept(answers.handout.shown_ids()), answers.texts, answers.marked)
        return lambda run: review(answers.as_the_truths(run))

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        return hiding.parts(test_set, self.reader)

    def has_baseline(self, training: Text) -> bool:
        return self._any_corpus(training).text_place is not None

    def baseline(self, training: Text, test_input: SpanInput) -> str:
        types = lexicon.marked_words(*files.read_corpus(training, self._any_corpus(training)))
        texts = test_input.texts
        spans = [lexicon.spans_in(texts[item], types) for item in range(len(texts))]
        return files.write_run(test_input.expected, spans)

    def sample(self, test_input: SpanInput) -> str:
        return files.write_run(test_input.expected, [[]] * len(test_input.texts))

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        truth = corpus.parse_once(self.reader.truth)
        with naming(corpus.name):
            marks = files.marks_of(truth.items)
        spans = set(zip(*(column.tolist() for column in marks[:4]), strict=True))
        statistics: Statistics = {"items": len(truth.items)}
        statistics["items_without_spans"] = len(truth.items) - len(set(marks.items.tolist()))
        statistics |= counting.by_kind("spans", (marks.type_names[number] for *_place, number in spans))
        if truth.text_place is not None:
            statistics["characters"] = sum(map(len, truth.texts))
            if training and self.has_baseline(training):
                seen = set(self._any_corpus(training).texts)
                statistics["items_in_training"] = sum(text in seen for text in truth.texts)
        return statistics

    def reading(self, test_set: TestSet) -> Reading:
        return files.reading(test_set, self.reader)

    def truth_with_keys(self, truth: Text, keys: Keys) -> str:
        return truths.with_new_ids(truth.parse_once(self.reader.truth).items, keys, "spans")

    def _any_corpus(self, corpus: Text) -> TextItems:
        """A truth, or training data in its layout or another."""
        with suppress(Refusal):
            return corpus.parse_once(self.reader.truth)
        return corpus.parse_once(self.reader.training)
