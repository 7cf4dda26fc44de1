"""Classification: one label for each item."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scoring import hidden, limits
from scoring.arrays import Floats, Ints, Numbers, intern, places_in, ratio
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
from scoring.tasks.base import InputFile, Keys, Metric, Statistics, Task, TestSet, Truth, option
from scoring.tasks.items import joining, truths
from scoring.tasks.items.handout import Handout
from scoring.tasks.items.joining import Expected
from scoring.tasks.parts import counting, prf, spelling
from scoring.tasks.parts.spelling import as_typed
from scoring.tasks.reviews.base import Review

NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?", re.I)
MOST_NUMBERED_GRADES = 20  # More fractions than this are measurements.


@dataclass(frozen=True)
class TrueLabels:
    numbers: Ints
    classes: list[str]
    handout: Handout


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
        items = Handout.of(test_set, self.reader, truth, numbers)
        warnings = []
        if len(classes) == 1 and len(truth) > 10:
            warnings.append(
                f"Every item has the label {quote(classes[0])}. Are the true labels in another file?"
            )
        return items.truth(TrueLabels(numbers, classes, items), warnings=warnings)

    def read_truth(self, text: Text) -> Items:
        truth = text.parse_once(self.reader.truth)
        with naming(text.name):
            classes = _classes(truth)
            _refuse_measurements(truth, classes)
            _refuse_texts(truth, classes)
            _refuse_too_many_classes(len(truth), len(classes))
            if not self.roles.answer:
                _refuse_unclear_header(truth, classes)
            if not self.case_sensitive:
                _refuse_two_spellings(truth, classes)
        return truth

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        provided = test_set.input.parse(self.reader.input) if test_set.input else None
        return [hidden.Items(self.read_truth(test_set.truth), provided)]

    def read_input(self, text: str) -> Expected:
        return Expected.of_input(self.reader.input(text))

    def read_run(self, text: str, test_input: Expected, notices: list[str]) -> Tags:
        run = self.reader.other(text)
        rows = joining.rows_for(run, test_input, notices)
        _classes(run)  # Refuses a row without one label.
        return Tags(*intern(map(run.answers.__getitem__, rows)))

    def answers_in(self, corpus: Text) -> set[str]:
        return set(self.reader.any_corpus(corpus).answers) - {""}

    def answers_given(self, run: Tags) -> dict[str, int]:
        return dict(zip(run.names, np.bincount(run.ids).tolist(), strict=True))

    def respelled(self, answers: TrueLabels, run: Tags) -> Tags:
        if self.case_sensitive:
            return run
        return Tags(run.ids, list(map(spelling.respeller(answers.classes), run.names)))

    def tally(self, answers: TrueLabels, run: Tags, notices: list[str]) -> Numbers:
        given, names = self.respelled(answers, run)
        predicted = places_in(names, answers.classes)[given]
        classes = np.arange(len(answers.classes))
        is_true = answers.numbers[:, None] == classes
        is_predicted = predicted[:, None] == classes
        return np.hstack((is_true, is_predicted, is_true & is_predicted)).view(np.uint8)

    def compute(self, answers: TrueLabels, sums: Floats) -> Mapping[str, Floats]:
        true, predicted, right = np.split(sums, 3)
        by_class = prf.f_score(true, predicted, right)
        return {
            # A resample can lack a rare class, which is then not one of its truth's classes.
            "macro_f1": ratio(by_class.sum(axis=0), (true > 0).sum(axis=0)),
            "accuracy": ratio(right.sum(axis=0), true.sum(axis=0)),
            **{f"f1_{name}": values for name, values in zip(answers.classes, by_class, strict=True)},
        }

    def describe(self, answers: TrueLabels) -> Sequence[Metric]:
        return [
            Metric(
                "macro_f1",
                gettext_noop("Macro F1"),
                gettext_noop("The mean of F over the truth's classes, each counting equally."),
            ),
            Metric(
                "accuracy",
                gettext_noop("Accuracy"),
                gettext_noop("The share of items that have the right label."),
            ),
            *(
                Metric(f"f1_{name}", f"F {name}", gettext_noop("F for one class alone."))
                for name in answers.classes
            ),
        ]

    def reviewer(self, test_set: TestSet, answers: TrueLabels) -> Callable[[Tags], Review]:
        from scoring.tasks.reviews.classes import LabelReviewer

        true = Tags(answers.numbers, answers.classes)
        review = LabelReviewer(answers.handout.shown_ids(), answers.handout.descriptions(), true)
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
        seen = set(_contents(self.reader.any_corpus(training))) if training else None
        if seen:
            statistics["items_in_training"] = sum(content in seen for content in _contents(items))
        return statistics

    def reading(self, test_set: TestSet) -> Reading:
        return truths.reading(test_set, self.reader)

    def truth_with_keys(self, truth: Text, keys: Keys) -> str:
        return truths.with_new_ids(self.read_truth(truth), keys, "label")


def _classes(items: Items) -> Counter[str]:
    classes = Counter(items.answers)
    if "" in classes:
        line = items.records.lines[items.answers.index("")]
        raise Refusal(_("This row has no label. If it is a title or a note, delete it."), line=line)
    for name in classes:
        if items.records.is_json and name.startswith(("[", "{")):
            row = items.answers.index(name)
            if not isinstance(items.records.columns[items.answer_places[0]][row], str):
                cause = _("This item has {value} for its label. A classification takes one label an item.")
                raise Refusal(cause.format(value=quote(name)), line=items.records.lines[row])
    return classes


def _refuse_measurements(truth: Items, classes: Counter[str]) -> None:
    if len(classes) <= MOST_NUMBERED_GRADES or not all(map(NUMBER.fullmatch, classes)):
        return
    values = [float(name.replace(",", ".")) for name in classes]
    # Codes such as 250.01 are classes, and span a far wider range than scores do.
    are_scores = not all(map(float.is_integer, values)) and max(values) - min(values) <= 100
    if are_scores or len(classes) > 0.9 * len(truth):
        cause = _(
            "The labels are {count:,} different numbers, such as {example}. "
            "They are measurements, and a classification takes classes."
        )
        example = quote(truth.answers[-1])
        raise Refusal(cause.format(count=len(classes), example=example), line=truth.records.lines[-1])


def _refuse_texts(truth: Items, classes: Counter[str]) -> None:
    is_prose = all(name.count(" ") > 1 for name in list(classes)[:5])
    if is_prose and len(classes) > max(5, 0.9 * len(truth)):
        cause = _(
            "The labels are nearly all different, such as {example}, so they are texts and no classes. "
            "Name the labels with the option answer, and what parts the fields with the option separator."
        )
        raise Refusal(cause.format(example=quote(truth.answers[0])), line=truth.records.lines[0])


def _refuse_too_many_classes(items: int, classes: int) -> None:
    if classes > limits.CLASSES or classes * items > limits.ITEMS_TIMES_CLASSES:
        cause = _(
            "The table has {items:,} items in {classes:,} classes. "
            "The limits are {most_classes:,} classes and {most_cells:,} for items times classes."
        )
        most = {"most_classes": limits.CLASSES, "most_cells": limits.ITEMS_TIMES_CLASSES}
        raise Refusal(cause.format(items=items, classes=classes, **most))


def _refuse_unclear_header(truth: Items, classes: Counter[str]) -> None:
    first = truth.answers[0]
    if truth.records.header is None and not truth.records.is_json and len(truth) > 10 and classes[first] == 1:
        number = str(truth.answer_places[0] + 1)
        cause = _(
            "It is unclear whether this row is a header. "
            "Set the option answer to {name} if it is, and to {number} if it is not."
        ).format(name=quote(first), number=number)
        raise Unsettled(cause, "answer", [first, number], line=truth.records.lines[0])


def _refuse_two_spellings(truth: Items, classes: Counter[str]) -> None:
    commonest = {as_typed(name): name for name, _times in reversed(classes.most_common())}
    for name in classes:
        usual = commonest[as_typed(name)]
        if usual != name:
            cause = _(
                "The labels {name} and {other} may be one class. "
                "Spell it one way, or set the option case_sensitive if they are two."
            )
            line = truth.records.lines[truth.answers.index(name)]
            raise Refusal(cause.format(name=quote(name), other=quote(usual)), line=line)


def _contents(items: Items) -> list[tuple[str, ...]]:
    """Each item's fields, other than its id and its label."""
    return list(zip(*map(items.records.texts, items.other_places), strict=True))
