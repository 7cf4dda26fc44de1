"""Classification: one label for each item."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scoring import hidden
from scoring.arrays import Floats, Ints, intern, places_in
from scoring.formats import records
from scoring.formats.document import Tags
from scoring.formats.records import Records
from scoring.formats.records.header import LABEL_NAME
from scoring.formats.records.items import ItemReader, Items
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.reading import Reading
from scoring.refusal import Refusal, Unsettled, naming, quote
from scoring.stats.tallies import Tally
from scoring.tasks.base import Cut, InputFile, Keys, Metric, Statistics, Task, TestSet, Truth, option
from scoring.tasks.classes import averages, label_checks
from scoring.tasks.classes.agreement import Scale
from scoring.tasks.classes.label_metrics import LabelMetrics
from scoring.tasks.items import joining, truths
from scoring.tasks.items.handout import Handout
from scoring.tasks.items.joining import Expected
from scoring.tasks.parts import counting, spelling
from scoring.tasks.reviews.base import Review


@dataclass(frozen=True)
class TrueLabels:
    numbers: Ints
    classes: list[str]
    handout: Handout
    metrics: LabelMetrics


@dataclass(frozen=True, kw_only=True)
class Classification(Task[Expected, TrueLabels, Tags]):
    name = "label"
    title = gettext_noop("Classification")
    version = 3
    ranking = "macro_f1"
    bytes_per_character = 12
    row = "item"
    input_file = InputFile.OPTIONAL
    answer_kind = "labels"
    run_format = gettext_noop(
        "A run is a CSV, TSV or JSON Lines file with the fields id and label, and a row for each item of the "
        "input. If the input has no ids, give a label a line, in its order."
    )
    baseline_method = gettext_noop("The most frequent class of the training data, for every item.")

    case_sensitive: bool = option(False, "Labels that differ only in letter case are different classes.")
    positive: str = option("", "The class that f_positive scores, if the task is to find one.")
    beta: float = option(1.0, "In f_positive, recall counts this many times as much as precision.")
    order: str = option(
        "", "For quadratic_kappa: every class from the lowest up, as in low,medium,high. Numbers need none."
    )

    @property
    def respells_answers(self) -> bool:
        return not self.case_sensitive

    @property
    def reader(self) -> ItemReader:
        return ItemReader(self.roles, LABEL_NAME, composes=True, splits_lines=True)

    def prepare(self, test_set: TestSet) -> Truth[TrueLabels]:
        truth = self.read_truth(test_set.truth)
        numbers, names = intern(truth.answers)
        classes = sorted(names)
        numbers = places_in(names, classes)[numbers]
        metrics = self.metrics_for(classes)
        items = Handout.of(test_set, self.reader, truth, numbers)
        warnings = []
        if len(classes) == 1 and len(truth) > 10:
            warnings.append(
                f"Every item has the label {quote(classes[0])}. Are the true labels in another file?"
            )
        return items.truth(TrueLabels(numbers, classes, items, metrics), warnings=warnings)

    def metrics_for(self, classes: list[str]) -> LabelMetrics:
        scale = Scale.of(classes, self.order)
        positive = averages.positive_place(self.positive, self.beta, classes)
        if self.rank_by.casefold() == "quadratic_kappa" and scale is None:
            cause = _(
                "quadratic_kappa needs the order of the classes {names}. "
                "List them from the lowest up in the option order."
            )
            raise Refusal(cause.format(names=averages.some_of(classes)))
        if self.rank_by.casefold() == "f_positive" and positive is None:
            raise Refusal(_("f_positive is F of one class. Name that class with the option positive."))
        return LabelMetrics(classes, scale, positive, self.beta)

    def read_truth(self, text: Text) -> Items:
        try:
            truth = text.parse_once(self.reader.truth)
        except Unsettled as refusal:
            with naming(text.name):
                label_checks.refuse_label_columns(text.parse(self.reader.records), refusal)
            raise
        with naming(text.name):
            classes = label_checks.counted(truth)
            label_checks.refuse_lists(truth, classes)
            label_checks.refuse_measurements(truth, classes)
            label_checks.refuse_texts(truth, classes)
            label_checks.refuse_too_many_classes(len(classes))
            if not self.roles.answer:
                label_checks.refuse_unclear_header(truth, classes)
            if not self.case_sensitive:
                label_checks.refuse_two_spellings(
                    classes, lambda name: truth.records.lines[truth.answers.index(name)]
                )
        return truth

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        provided = test_set.input.parse(self.reader.input) if test_set.input else None
        return [hidden.Items(self.read_truth(test_set.truth), provided)]

    def read_input(self, text: str) -> Expected:
        return Expected.of_input(self.reader.input(text))

    def read_run(self, text: str, test_input: Expected, notices: list[str]) -> Tags:
        run = self.reader.other(text)
        rows = joining.rows_for(run, test_input, notices)
        label_checks.counted(run)  # Refuses a row without one label.
        return Tags(*intern(map(run.answers.__getitem__, rows)))

    def answers_in(self, corpus: Text) -> set[str]:
        return set(self.reader.any_corpus(corpus).answers) - {""}

    def answers_given(self, run: Tags) -> dict[str, int]:
        return dict(zip(run.names, np.bincount(run.ids).tolist(), strict=True))

    def respelled(self, answers: TrueLabels, run: Tags) -> Tags:
        if self.case_sensitive:
            return run
        numbers, names = intern(map(spelling.respeller(answers.classes), run.names))
        return Tags(numbers[run.ids], names)

    def tally(self, answers: TrueLabels, run: Tags, notices: list[str]) -> Tally:
        return answers.metrics.tally(answers.numbers, self.respelled(answers, run))

    def row_names(self, answers: TrueLabels, test_input: Expected) -> list[str]:
        return answers.handout.row_names()

    def cut(self, answers: TrueLabels, rows: Ints) -> Cut[TrueLabels, Tags]:
        true = Tags(answers.numbers, answers.classes).taken(rows)
        classes = sorted(true.names)
        numbers = places_in(true.names, classes)[true.ids]
        positive = averages.place_among(answers.metrics.positive, answers.classes, classes)
        metrics = LabelMetrics(classes, Scale.of(classes, self.order), positive, self.beta)
        part = TrueLabels(numbers, classes, answers.handout, metrics)
        return Cut(part, lambda run: run.taken(rows), [numbers, classes])

    def measure_of(self, key: str, answers: TrueLabels, sums: Floats) -> Floats:
        return answers.metrics.measure(key, sums)

    def replicates_of(self, key: str, answers: TrueLabels, sums: Floats) -> Floats:
        if key in averages.REPLICATES:
            return averages.REPLICATES[key](answers.metrics.counts(sums))
        return super().replicates_of(key, answers, sums)

    def compute(self, answers: TrueLabels, sums: Floats) -> Mapping[str, Floats]:
        return answers.metrics.compute(sums)

    def describe(self, answers: TrueLabels) -> Sequence[Metric]:
        return answers.metrics.describe()

    def settings(self) -> dict[str, object]:
        chosen = {"positive": self.positive, "beta": float(self.beta)} if self.positive else {}
        return {
            "case_sensitive": self.case_sensitive,
            **chosen,
            **({"order": self.order} if self.order else {}),
        }

    def reviewer(self, test_set: TestSet, answers: TrueLabels) -> Callable[[Tags], Review]:
        from scoring.tasks.reviews.classes import LabelReviewer

        true = Tags(answers.numbers, answers.classes)
        review = LabelReviewer(*answers.handout.ids_and_texts(test_set), true)
        return lambda run: review(self.respelled(answers, run))

    def baseline(self, training: Text, test_input: Expected) -> str:
        classes = Counter(filter(None, self.reader.any_corpus(training).answers))
        majority = min(classes, key=lambda name: (-classes[name], name), default="unknown")
        return self.sample_with(test_input, majority)

    def sample(self, test_input: Expected) -> str:
        return self.sample_with(test_input, "unknown")

    def sample_with(self, test_input: Expected, answer: str) -> str:
        labels = [answer] * test_input.count
        if test_input.ids is None:
            return records.write(Records(["label"], [labels]))
        return records.write(Records(["id", "label"], [test_input.ids, labels]))

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        items = self.read_truth(corpus)
        statistics = {"classes": len(set(items.answers)), **counting.by_kind("items", items.answers)}
        return statistics | truths.seen_in_training(
            items, self.reader.any_corpus(training) if training else None
        )

    def reading(self, test_set: TestSet) -> Reading:
        return truths.reading(test_set, self.reader)

    def truth_with_keys(self, truth: Text, keys: Keys) -> str:
        return truths.with_new_ids(self.read_truth(truth), keys, "label")
