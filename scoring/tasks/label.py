"""Classification: one label for each id."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scoring import limits
from scoring.arrays import Floats, Ints, Numbers, intern, places_in, ratio
from scoring.formats import table
from scoring.formats.document import Tags
from scoring.formats.table import Table
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.messages import gettext_noop, ngettext
from scoring.refusal import Refusal, naming, quote
from scoring.tasks.base import InputFile, Metric, Statistics, Task, TestSet, Truth, option
from scoring.tasks.parts import counting, prf, spelling
from scoring.tasks.parts.id_alignment import join, refuse_repeats
from scoring.tasks.parts.spelling import as_typed
from scoring.tasks.parts.unlabelled import refuse_answers_in, without_labels
from scoring.tasks.reviews.base import Review


@dataclass(frozen=True)
class TrueLabels:
    ids: list[str]
    numbers: Ints
    classes: list[str]


@dataclass(frozen=True, kw_only=True)
class Classification(Task[list[str], TrueLabels, dict[str, str]]):
    name = "label"
    title = gettext_noop("Classification")
    version = 2
    ranking = "macro_f1"
    bytes_per_character = 4
    row = "item"
    input_file = InputFile.OPTIONAL
    run_format = gettext_noop(
        "A run is a CSV or TSV table with the columns id and label, and a row for each id of the input."
    )
    baseline_method = gettext_noop("The most frequent class of the training data, for every item.")

    case_sensitive: bool = option(False, "Labels that differ only in letter case are different classes.")

    def prepare(self, test_set: TestSet) -> Truth[TrueLabels]:
        truth = self.read_corpus(test_set.truth)
        classes = sorted(set(truth.labels))
        numbers = places_in(truth.labels, classes)
        ids = truth.ids
        if test_set.input:
            test_set.input.parse(lambda text: refuse_answers_in(table.read(text, with_labels=False), truth))
            input_ids = test_set.input.parse(self.read_input)
            with naming(test_set.truth.name):
                ids = join(truth, input_ids)
        answers = TrueLabels(ids, numbers, classes)
        test_input = _test_input(test_set)
        warnings = []
        label_changes = np.count_nonzero(np.diff(numbers))
        if len(ids) > 5 * len(classes) > 5 and label_changes < len(classes):
            warnings.append(
                "The rows are sorted by label, so their order or their ids may give the answers away."
            )
        return Truth(answers, test_input, np.ones(len(truth.ids)), warnings=warnings, input_suffix=".csv")

    def read_corpus(self, text: Text) -> Table:
        corpus = text.parse_once(table.read)
        with naming(text.name):
            self._check_corpus(corpus)
        return corpus

    def _check_corpus(self, corpus: Table) -> None:
        refuse_repeats(corpus.ids, corpus.lines)
        classes = Counter(corpus.labels)
        if len(classes) > limits.CLASSES or len(classes) * len(corpus.ids) > limits.ITEMS_TIMES_CLASSES:
            raise Refusal(
                _(
                    "The table has {items:,} items in {classes:,} classes. "
                    "The limits are {most_classes:,} classes and {most_cells:,} for items times classes."
                ).format(
                    items=len(corpus.ids),
                    classes=len(classes),
                    most_classes=limits.CLASSES,
                    most_cells=limits.ITEMS_TIMES_CLASSES,
                )
            )
        if corpus.header is None and len(corpus.ids) > 10 and classes[corpus.labels[0]] == 1:
            raise Refusal(
                _("It is unclear whether this row is a header. Start the file with id,label."),
                line=corpus.lines[0],
            )
        if not self.case_sensitive:
            _refuse_two_spellings(corpus, classes)

    def read_input(self, text: str) -> list[str]:
        items = table.read(text, with_labels=False)
        refuse_repeats(items.ids, items.lines)
        return items.ids

    def read_run(self, text: str, test_input: list[str], notices: list[str]) -> dict[str, str]:
        run = table.read(text)
        ids = join(run, test_input)
        if run.title_rows:
            notices.append(
                ngettext(
                    "The title above the header, {count:,} row, was left out.",
                    "The title above the header, {count:,} rows, was left out.",
                    run.title_rows,
                ).format(count=run.title_rows)
            )
        if respelled := sum(given != id for given, id in zip(run.ids, ids, strict=True)):
            notices.append(
                ngettext(
                    "{count:,} id matched only without letter case or leading zeros.",
                    "{count:,} ids matched only without letter case or leading zeros.",
                    respelled,
                ).format(count=respelled)
            )
        return dict(zip(ids, run.labels, strict=True))

    def labels_of(self, answers: TrueLabels, run: dict[str, str], notices: list[str]) -> Tags:
        given, names = intern([run[id] for id in answers.ids])
        notices += spelling.notices("labels", names, answers.classes, respelled=not self.case_sensitive)
        if not self.case_sensitive:
            names = list(map(spelling.respeller(answers.classes), names))
        return Tags(given, names)

    def tally(self, answers: TrueLabels, run: dict[str, str], notices: list[str]) -> Numbers:
        given, names = self.labels_of(answers, run, notices)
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

    def reviewer(self, test_set: TestSet, answers: TrueLabels) -> Callable[[dict[str, str]], Review]:
        from scoring.tasks.reviews.classes import LabelReviewer

        items = table.read(_test_input(test_set), with_labels=False)
        text_of = dict(zip(items.ids, map(" ".join, _contents(items)), strict=False))
        true = Tags(answers.numbers, answers.classes)
        review = LabelReviewer(answers.ids, [text_of.get(id, "") for id in answers.ids], true)
        return lambda run: review(self.labels_of(answers, run, []))

    def baseline(self, training: Text, test_input: list[str]) -> str:
        classes = Counter(training.parse_once(table.read).labels)
        majority = min(classes, key=lambda name: (-classes[name], name))
        return table.write(["id", "label"], [test_input, [majority] * len(test_input)])

    def sample(self, test_input: list[str]) -> str:
        return table.write(["id", "label"], [test_input, ["unknown"] * len(test_input)])

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        items = self.read_corpus(corpus)
        statistics = {"classes": len(set(items.labels)), **counting.by_kind("items", items.labels)}
        seen = set(_contents(training.parse_once(table.read))) if training else None
        if seen:
            statistics["items_in_training"] = sum(content in seen for content in _contents(items))
        return statistics


def _test_input(test_set: TestSet) -> str:
    if test_set.input:
        return test_set.input.content
    return without_labels(test_set.truth.parse_once(table.read))


def _refuse_two_spellings(corpus: Table, classes: Counter[str]) -> None:
    commonest = {as_typed(name): name for name, _times in reversed(classes.most_common())}
    for name in classes:
        usual = commonest[as_typed(name)]
        if usual != name:
            cause = _(
                "The labels {name} and {other} may be one class. "
                "Spell it one way, or set the option case_sensitive if they are two."
            )
            line = corpus.lines[corpus.labels.index(name)]
            raise Refusal(cause.format(name=quote(name), other=quote(usual)), line=line)


def _contents(items: Table) -> list[tuple[str, ...]]:
    """Each item's cells, other than its id and its label."""
    others = [
        column
        for place, column in enumerate(items.columns)
        if place not in (items.id_column, items.label_column)
    ]
    return list(zip(*others, strict=True))
