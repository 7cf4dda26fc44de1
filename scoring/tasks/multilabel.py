"""Classification with any number of labels for each item."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scoring import hidden
from scoring.arrays import Floats, Ints, intern
from scoring.formats import records
from scoring.formats.records import Records, label_fields, label_sets
from scoring.formats.records.items import Items
from scoring.formats.records.label_fields import LabelReader
from scoring.formats.records.label_sets import LabelSets
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.messages import gettext_noop
from scoring.reading import Reading
from scoring.refusal import Refusal, naming
from scoring.stats.tallies import Tally
from scoring.tasks.base import Cut, InputFile, Keys, Metric, Statistics, Task, TestSet, Truth, option
from scoring.tasks.classes import averages, label_checks, label_lists, set_metrics
from scoring.tasks.classes.averages import Counts
from scoring.tasks.items import joining, truths
from scoring.tasks.items.handout import Handout
from scoring.tasks.items.joining import Expected
from scoring.tasks.parts import spelling
from scoring.tasks.reviews.base import Review

MOST_GUARDED_COLUMNS = 3


@dataclass(frozen=True)
class TrueSets:
    sets: LabelSets  # Its names are the truth's classes: the labels that some item has.
    handout: Handout


@dataclass(frozen=True, kw_only=True)
class MultiLabel(Task[Expected, TrueSets, LabelSets]):
    name = "multilabel"
    title = gettext_noop("Classification with several labels")
    version = 1
    ranking = "macro_f1"
    bytes_per_character = 20
    row = "item"
    input_file = InputFile.OPTIONAL
    answer_kind = "labels"
    run_format = gettext_noop(
        "A run is a CSV, TSV or JSON Lines file with a row for each item of the input: its id, and either the "
        "field labels with a list such as a;b, or a column of 0 and 1 for each label."
    )
    baseline_method = gettext_noop("The most frequent class of the training data, for every item.")

    case_sensitive: bool = option(False, "Labels that differ only in letter case are different classes.")
    label_separator: str = option(
        "", "What stands between the labels of one field: a sign, space or none. By default it is recognised."
    )

    @property
    def respells_answers(self) -> bool:
        return not self.case_sensitive

    @property
    def reader(self) -> LabelReader:
        usual = label_fields.LIST_NAME, label_fields.USUAL_NAMES
        return LabelReader(self.roles, *usual, several_answers=True, composes=True, splits_lines=True)

    def prepare(self, test_set: TestSet) -> Truth[TrueSets]:
        truth, all_sets = self.read_truth(test_set.truth)
        times = all_sets.times()
        sets = all_sets.renamed(lambda name: [name] if times[name] else [])
        warnings = []
        if unused := [name for name in times if not times[name]]:
            warnings.append(f"No item has {averages.some_of(unused)}, so macro F1 is over the other labels.")
        if sets.sizes.max() == 1 == sets.sizes.min() and len(truth) > 10:
            warnings.append(
                "Every item has one label. Is the option label_separator needed, or the task label?"
            )
        set_numbers, _sets = intern(map("\0".join, sets.by_item()))
        handout = Handout.of(test_set, self.reader, truth, set_numbers, sets.rows_by_label)
        return handout.truth(TrueSets(sets, handout), warnings=warnings)

    def read_truth(self, text: Text) -> tuple[Items, LabelSets]:
        truth = text.parse_once(self.reader.truth)
        with naming(text.name):
            sets = self._sets(truth, is_truth=True)
            if not len(sets.labels):
                raise Refusal(_("No item has a label. Name the labels' fields with the option answer."))
            label_checks.refuse_too_many_classes(len(sets.names))
            if not self.case_sensitive:
                label_checks.refuse_two_spellings(
                    Counter(sets.times()), lambda name: truth.records.lines[sets.first_row(name)]
                )
        return truth, sets

    def _sets(self, items: Items, is_truth: bool = False) -> LabelSets:
        single, texts = label_sets.read(items, self.roles.answer)
        return label_lists.of_corpus(single, texts, self.label_separator, is_truth)

    def _sets_in(self, corpus: Text) -> LabelSets:
        with naming(corpus.name):
            return self._sets(self.reader.any_corpus(corpus))

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        """A file may hold the answers in the truth's layout or in the other."""
        truth, sets = self.read_truth(test_set.truth)
        provided = test_set.input.parse(self.reader.input) if test_set.input else None
        by_item = sets.by_item()
        as_lists = [[" ".join(names), " ".join(reversed(names))] for names in by_item]
        commonest = Counter(sets.times()).most_common(MOST_GUARDED_COLUMNS)
        as_columns = [[[str(int(name in names))] for names in by_item] for name, _times in commonest]
        layouts = [as_lists] if sets.has_columns else [as_lists, *as_columns]
        return [hidden.Items(truth, provided, accepted) for accepted in [None, *layouts]]

    def read_input(self, text: str) -> Expected:
        return Expected.of_input(self.reader.input(text))

    def read_run(self, text: str, test_input: Expected, notices: list[str]) -> LabelSets:
        run = self.reader.run(text, test_input.count if test_input.ids is None else None)
        rows = joining.rows_for(run, test_input, notices)
        sets = label_sets.joined(*label_sets.read(run, self.roles.answer)).taken(rows)
        if not len(sets.labels):
            notices.append(_("The run gives no item a label."))
        return sets

    def answers_in(self, corpus: Text) -> list[str]:
        return self._sets_in(corpus).names

    def fitted(self, run: LabelSets, answers: Sequence[str]) -> LabelSets:
        return label_lists.of_run(run, answers, self.label_separator)

    def answers_given(self, run: LabelSets) -> dict[str, int]:
        return {name: times for name, times in run.times().items() if times}

    def respelled(self, answers: TrueSets, run: LabelSets) -> LabelSets:
        respell = spelling.respeller(answers.sets.names if self.respells_answers else [])
        return self.fitted(run, answers.sets.names).renamed(lambda name: [respell(name)])

    def tally(self, answers: TrueSets, run: LabelSets, notices: list[str]) -> Tally:
        run = self.respelled(answers, run)
        if run.has_columns and (lacking := sorted(set(answers.sets.names) - set(run.names))):
            notice = _("The run has no column of 0 and 1 for these labels, so it never gives them: {names}.")
            notices.append(notice.format(names=averages.some_of(lacking)))
        return set_metrics.tally(answers.sets, run)

    def row_names(self, answers: TrueSets, test_input: Expected) -> list[str]:
        return answers.handout.row_names()

    def cut(self, answers: TrueSets, rows: Ints) -> Cut[TrueSets, LabelSets]:
        chosen = rows.tolist()
        all_sets = answers.sets.taken(chosen)
        times = all_sets.times()
        sets = all_sets.renamed(lambda name: [name] if times[name] else [])
        if not sets.names:
            raise Refusal(_("The live share and the rest must each hold an item with a label."))
        signed = (sets.sizes, sets.labels, sets.names)
        return Cut(TrueSets(sets, answers.handout), lambda run: run.taken(chosen), signed)

    def measure_of(self, key: str, answers: TrueSets, sums: Floats) -> Floats:
        return set_metrics.measure(key, answers.sets.names, sums)

    def replicates_of(self, key: str, answers: TrueSets, sums: Floats) -> Floats:
        if key in averages.REPLICATES:
            return averages.REPLICATES[key](Counts.leading(sums, len(answers.sets.names)))
        return super().replicates_of(key, answers, sums)

    def compute(self, answers: TrueSets, sums: Floats) -> Mapping[str, Floats]:
        classes = answers.sets.names
        overall = {metric.key: self.measure_of(metric.key, answers, sums) for metric in set_metrics.METRICS}
        return overall | averages.each_class(Counts.leading(sums, len(classes)), classes)

    def describe(self, answers: TrueSets) -> Sequence[Metric]:
        return set_metrics.METRICS + averages.describe_each_class(answers.sets.names)

    def reviewer(self, test_set: TestSet, answers: TrueSets) -> Callable[[LabelSets], Review]:
        from scoring.tasks.reviews.label_sets import SetReviewer

        review = SetReviewer(*answers.handout.ids_and_texts(test_set), answers.sets)
        return lambda run: review(self.respelled(answers, run))

    def baseline(self, training: Text, test_input: Expected) -> str:
        times = self._sets_in(training).times()
        return self.sample_with(test_input, max(sorted(times), key=times.__getitem__, default=""))

    def sample(self, test_input: Expected) -> str:
        return self.sample_with(test_input, "unknown")

    def sample_with(self, test_input: Expected, answer: str) -> str:
        labels = [answer] * test_input.count
        if test_input.ids is None:
            return records.write(Records(["labels"], [labels]))
        return records.write(Records(["id", "labels"], [test_input.ids, labels]))

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        items, sets = self.read_truth(corpus)
        times = sets.times()
        return {
            "classes": int(np.count_nonzero(list(times.values()))),
            "items": sets.count,
            "labels_per_item": len(sets.labels) / sets.count,
            "unlabelled_items": int(np.count_nonzero(sets.sizes == 0)),
            **{f"items_{name}": number for name, number in times.items()},
            **truths.seen_in_training(items, self.reader.any_corpus(training) if training else None),
        }

    def reading(self, test_set: TestSet) -> Reading:
        return truths.reading(test_set, self.reader)

    def truth_with_keys(self, truth: Text, keys: Keys) -> str:
        return truths.with_new_ids(truth.parse_once(self.reader.truth), keys, "labels")

    def settings(self) -> dict[str, object]:
        return {name: value for name, value in super().settings().items() if value != ""}
