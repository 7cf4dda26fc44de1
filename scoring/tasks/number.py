"""One number for each item: regression, similarity, or scores against a truth of 0 and 1."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scoring import hidden
from scoring.arrays import Bools, Floats, Ints
from scoring.formats import records
from scoring.formats.records import Records, numbers
from scoring.formats.records.items import ItemReader, Items
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.reading import Reading
from scoring.refusal import Refusal, naming
from scoring.stats.ranks import Fingerprints
from scoring.stats.tallies import Tally
from scoring.tasks.base import Cut, InputFile, Keys, Metric, Statistics, Task, TestSet, Truth, option
from scoring.tasks.items import joining, truths
from scoring.tasks.items.handout import Handout
from scoring.tasks.items.joining import Expected
from scoring.tasks.numeric import plain_runs, tallying
from scoring.tasks.numeric.spellings import Spellings
from scoring.tasks.numeric.tallying import TrueNumbers
from scoring.tasks.parts import counting
from scoring.tasks.reviews.base import Review

METRICS = [
    Metric(
        "spearman",
        gettext_noop("Spearman"),
        gettext_noop(
            "The correlation of the run's ranks with the truth's. Equal numbers share their mean rank."
        ),
    ),
    Metric(
        "pearson", gettext_noop("Pearson"), gettext_noop("The linear correlation of the run with the truth.")
    ),
    Metric(
        "kendall",
        gettext_noop("Kendall"),
        gettext_noop(
            "τ-b: the share of pairs in the right order less the share in the wrong, allowing for ties."
        ),
    ),
    Metric("rmse", "RMSE", gettext_noop("The root of the mean squared error."), lower_is_better=True),
    Metric("mae", "MAE", gettext_noop("The mean absolute error."), lower_is_better=True),
]
BINARY_METRICS = [
    Metric(
        "auc",
        "AUC",
        gettext_noop("The area under the ROC curve: how often a true 1 gets a higher number than a true 0."),
    ),
    Metric(
        "average_precision",
        "AP",
        gettext_noop("Average precision: the mean, over the true 1s, of the precision down to each."),
    ),
]


@dataclass(frozen=True)
class Answers:
    numbers: TrueNumbers
    handout: Handout


@dataclass(frozen=True, kw_only=True)
class Regression(Task[Expected, Answers, Floats]):
    name = "number"
    title = gettext_noop("Regression and similarity")
    version = 1
    ranking = "spearman"
    bytes_per_character = 16
    row = "item"
    input_file = InputFile.OPTIONAL
    run_format = gettext_noop(
        "A run is a CSV, TSV or JSON Lines file with the fields id and score, and a row for each item of the "
        "input. If the input has no ids, give a number a line, in its order."
    )
    baseline_method = gettext_noop("The mean of the training data, for every item. It has no correlation.")

    decimal: str = option(
        "", "The decimal sign, point or comma, where numbers such as 1,250 leave it in doubt."
    )

    def __post_init__(self) -> None:
        if self.decimal not in ("", *numbers.SIGNS):
            raise Refusal(_("Name the decimal sign with the option decimal: point or comma."))

    def settings(self) -> dict[str, object]:
        return super().settings() if self.decimal else {}

    @property
    def reader(self) -> ItemReader:
        return numbers.NumberReader(self.roles, numbers.NUMBER_NAME, numbers.USUAL_NAMES)

    def prepare(self, test_set: TestSet) -> Truth[Answers]:
        truth = test_set.truth.parse_once(self.reader.truth)
        values = self._values(test_set.truth, truth)
        true = TrueNumbers(values, _is_binary(values))
        handout = Handout.of(test_set, self.reader, truth, true.bands)
        warnings = []
        if np.ptp(values) == 0:
            warnings.append(
                f"Every item has the number {values[0]:g}, so no run has a correlation. "
                "Are the true numbers in another file?"
            )
        return handout.truth(Answers(true, handout), warnings=warnings)

    def _values(self, text: Text, items: Items) -> Floats:
        with naming(text.name):
            return numbers.read(items, None, self.decimal)

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        truth = test_set.truth.parse_once(self.reader.truth)
        provided = test_set.input.parse(self.reader.input) if test_set.input else None
        return [hidden.Items(truth, provided, Spellings(truth.answers, self._values(test_set.truth, truth)))]

    def read_input(self, text: str) -> Expected:
        return Expected.of_input(self.reader.input(text))

    def read_run(self, text: str, test_input: Expected, notices: list[str]) -> Floats:
        given = plain_runs.read(text, test_input, self.reader)
        if given is None:
            run = self.reader.other(text)
            if test_input.ids is None:
                numbers.refuse_split_numbers(run)
                numbers.refuse_two_numbers(run, self.roles.answer)
            given = numbers.read(run, joining.rows_for(run, test_input, notices), self.decimal, notices)
        if np.ptp(given) == 0:
            notices.append(_("Every item has the same number, so the run's correlations are undefined."))
        return given

    def tally(self, answers: Answers, run: Floats, notices: list[str]) -> Floats:
        return answers.numbers.tally(run)

    def row_names(self, answers: Answers, test_input: Expected) -> list[str]:
        return answers.handout.row_names()

    def cut(self, answers: Answers, rows: Ints) -> Cut[Answers, Floats]:
        values = answers.numbers.values[rows]
        true = TrueNumbers(values, _is_binary(values))
        return Cut(Answers(true, answers.handout), lambda run: run[rows], [values])

    def part_of(self, answers: Answers, tally: Tally, is_inside: Bools) -> Floats:
        whole = np.asarray(tally)
        part = np.zeros_like(whole)
        if is_inside.any():
            true = TrueNumbers(answers.numbers.values[is_inside], answers.numbers.is_binary)
            part[is_inside] = true.tally(whole[is_inside, tallying.GIVEN])
        return part

    def fingerprints(self, key: str, answers: Answers, units: Tally) -> Fingerprints:
        return tallying.fingerprints(key, np.asarray(units))

    def leads(self, key: str, answers: Answers, first: Tally, second: Tally) -> Floats:
        return answers.numbers.leads(key, np.asarray(first), np.asarray(second))

    def measure_of(self, key: str, answers: Answers, sums: Floats) -> Floats:
        return tallying.measure(key, sums)

    def compute(self, answers: Answers, sums: Floats) -> Mapping[str, Floats]:
        return {metric.key: tallying.measure(metric.key, sums) for metric in self.describe(answers)}

    def describe(self, answers: Answers) -> Sequence[Metric]:
        return METRICS + BINARY_METRICS if answers.numbers.is_binary else METRICS

    def reviewer(self, test_set: TestSet, answers: Answers) -> Callable[[Floats], Review]:
        from scoring.tasks.reviews.numbers import NumberReviewer

        ranking = self.rank_by.casefold() or self.ranking
        return NumberReviewer(*answers.handout.ids_and_texts(test_set), answers.numbers, ranking)

    def baseline(self, training: Text, test_input: Expected) -> str:
        mean = self._values(training, self.reader.any_corpus(training)).mean()
        return _written(test_input, [repr(float(mean))] * test_input.count)

    def sample(self, test_input: Expected) -> str:
        """Random numbers, since a constant run has no correlation."""
        draw = random.Random(0).random
        return _written(test_input, [f"{draw():.4f}" for _item in range(test_input.count)])

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        items = corpus.parse_once(self.reader.truth)
        values = self._values(corpus, items)
        statistics: Statistics = {"items": len(values)}
        if _is_binary(values):
            statistics = counting.by_kind("items", map(str, values.astype(np.intp).tolist()))
        else:
            statistics |= {"mean": float(values.mean()), "standard_deviation": float(values.std())}
        if training and (seen := set(truths.contents(self.reader.any_corpus(training)))):
            statistics["items_in_training"] = sum(content in seen for content in truths.contents(items))
        return statistics

    def reading(self, test_set: TestSet) -> Reading:
        return truths.reading(test_set, self.reader)

    def truth_with_keys(self, truth: Text, keys: Keys) -> str:
        return truths.with_new_ids(truth.parse_once(self.reader.truth), keys, "score")


def _is_binary(values: Floats) -> bool:
    return bool(np.all((values == 0) | (values == 1)))


def _written(test_input: Expected, scores: list[str]) -> str:
    if test_input.ids is None:
        return records.write(Records(["score"], [scores]))
    return records.write(Records(["id", "score"], [test_input.ids, scores]))
