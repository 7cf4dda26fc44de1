"""An organizer's own scorer: a Python function of two lists of answers, or a CodaLab or Codabench program."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from scoring import hidden
from scoring.arrays import Floats, Ints
from scoring.formats.text import File, Text
from scoring.messages import gettext as _
from scoring.messages import gettext_noop, listed
from scoring.programs.evaluation import CustomScorer
from scoring.reading import Reading
from scoring.refusal import Refusal
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.jackknife import Jackknife
from scoring.stats.ranks import Fingerprints, fingerprints
from scoring.stats.tallies import Tally
from scoring.tasks.base import (
    Cut,
    InputFile,
    Keys,
    Metric,
    Statistics,
    Task,
    TestSet,
    Truth,
    option,
    ranking_metric,
)
from scoring.tasks.custom import runs, tallying
from scoring.tasks.custom.folders import Wanted
from scoring.tasks.custom.layout import JSON, TEXT, Layout
from scoring.tasks.custom.reader import SHAPES
from scoring.tasks.custom.sides import Side
from scoring.tasks.custom.tallying import CONTRIBUTIONS, FIGURES, HASHES, Answers
from scoring.tasks.items import truths


@dataclass(frozen=True, kw_only=True)
class Custom(Task[list[Wanted], Answers, Side]):
    name = "custom"
    title = gettext_noop("The organizers' own scorer")
    version = 1
    ranking = ""  # The first figure.
    bytes_per_character = 16
    row = "item"
    compared = "group"
    many_truths = True
    takes_scorer = True
    input_file = InputFile.OPTIONAL
    run_format = gettext_noop(
        "A run has an answer for each item of the input, in the layout that the organizers describe. "
        "Several files go in one zip."
    )

    items: str = option(
        "", "What an item is in the files: records, lines, blocks, or none if they have no items."
    )
    values: str = option("", "Whether a function gets the answers as text, or as the values of json.")
    run_name: str = option("", "What a scoring program calls a run's file, or its files with commas between.")
    figures: str = option(
        "", "The scorer's figures that are kept, in order, as in f1,recall. By default all."
    )
    titles: str = option("", "The headings of the figures, in their order, as in Macro F1,Recall.")
    lower_is_better: str = option("", "The figures of which a lower one is better, as in wer,cer.")

    # No options:
    scorer: CustomScorer | None = None
    gives_intervals: bool = True
    unsplit_because: str = ""

    def __post_init__(self) -> None:
        for name, choices in (("items", SHAPES), ("values", (TEXT, JSON))):
            if getattr(self, name) not in ("", *choices):
                cause = _("The option {option} takes one of: {choices}.")
                raise Refusal(cause.format(option=name, choices=listed(choices)))

    @classmethod
    def option_meanings(cls) -> dict[str, str]:
        return {name: meaning for name, meaning in super().option_meanings().items() if meaning}

    def settings(self) -> dict[str, object]:
        chosen = {"items": self.items, "values": self.values, "lower_is_better": self.lower_is_better}
        return {
            "scorer": self.given_scorer.code.digest,
            **{name: value for name, value in chosen.items() if value},
        }

    @property
    def given_scorer(self) -> CustomScorer:
        if self.scorer is None:
            raise Refusal(_("The task custom needs a scorer: a Python file, or a scoring program."))
        return self.scorer

    @property
    def held_bytes(self) -> int:
        return (
            len(self.scorer.file.data) + sum(map(len, self.scorer.code.files.values())) if self.scorer else 0
        )

    @property
    def layout(self) -> Layout:
        is_program = bool(self.scorer and self.scorer.code.command)
        return Layout(self.roles, self.items, self.values, self.run_name, is_program)

    def with_scorer(self, scorer: File | CustomScorer) -> Self:
        return replace(self, scorer=CustomScorer(scorer) if isinstance(scorer, File) else scorer)

    def settled(self, test_set: TestSet, encoding: str | None) -> Self:
        from scoring.tasks.custom import learning

        if self.given_scorer.metrics is None:
            return learning.with_metrics(self, test_set, encoding)
        return self.with_layout(test_set)

    def with_layout(self, test_set: TestSet) -> Self:
        layout, because = self.layout.settled(test_set)
        return replace(self, items=layout.items, values=layout.values, unsplit_because=because)

    def without_intervals(self) -> Self:
        return replace(self, gives_intervals=False)

    def prepare(self, test_set: TestSet) -> Truth[Answers]:
        read = self.layout.read(test_set)
        metrics = self.given_scorer.metrics or []
        ranking = ranking_metric(metrics, self.rank_by).key if metrics else ""
        jackknife = Jackknife(Bootstrap(read.count))
        answers = Answers(read.truth, read.count, read.handout, metrics, ranking, jackknife)
        warnings = []
        if read.count == 1:
            warnings = [
                f"The files cannot be split into items, so scores have no intervals. {self.unsplit_because}"
            ]
        return Truth(
            answers,
            "",
            np.ones(read.count),
            warnings=[warning.strip() for warning in warnings],
            release=read.release,
            parsed_input=read.wanted,
            signed=read.signed,
        )

    def resampled(self, answers: Answers, bootstrap: Bootstrap) -> tuple[Answers, Jackknife]:
        jackknife = Jackknife(bootstrap)
        return replace(answers, jackknife=jackknife), jackknife

    def read_input(self, text: str) -> list[Wanted]:
        return self.layout.wanted_by(text)

    def read_file(
        self, run: File, text_of: Callable[[bytes], str], test_input: list[Wanted], notices: list[str]
    ) -> Side:
        read = runs.read if self.scorer else runs.read_without_scorer
        return read(self.layout, run, text_of, test_input, notices)

    def read_run(self, text: str, test_input: list[Wanted], notices: list[str]) -> Side:
        return self.read_file(File("run", text.encode()), bytes.decode, test_input, notices)

    def admit(self, run: Side, notices: list[str]) -> None:
        if self.scorer:
            runs.check(self.scorer, run, notices)

    def tally(self, answers: Answers, run: Side, notices: list[str]) -> Tally:
        evaluation = tallying.evaluated(self.given_scorer, answers, run, self.gives_intervals)
        is_defined = evaluation.whole.values.get(answers.ranking) is not None
        is_wanted = is_defined and (self.gives_intervals or answers.jackknife.groups < 2)
        obstacle = tallying.obstacle(answers, evaluation) if is_wanted else ""
        if obstacle:
            notices.append(obstacle)
        return tallying.tally(answers, run, evaluation, has_interval=is_wanted and not obstacle)

    def compute(self, answers: Answers, sums: Floats) -> Mapping[str, Floats]:
        """It is right only for the whole test set. Only the ranking metric is resampled."""
        return {metric.key: sums[FIGURES + place] for place, metric in enumerate(answers.metrics)}

    def measure_of(self, key: str, answers: Answers, sums: Floats) -> Floats:
        return np.asarray(sums[CONTRIBUTIONS])

    def describe(self, answers: Answers) -> Sequence[Metric]:
        return answers.metrics

    def fingerprints(self, key: str, answers: Answers, units: Tally) -> Fingerprints:
        return fingerprints(tallying.column(units, HASHES)[:, None])

    def leads(self, key: str, answers: Answers, first: Tally, second: Tally) -> Floats:
        """By group, since nothing is known of a single item."""
        ours, theirs = (
            tallying.column(answers.jackknife.swapped_together(tally), CONTRIBUTIONS)
            for tally in (first, second)
        )
        return ranking_metric(answers.metrics, key).sign * (ours - theirs)

    def row_names(self, answers: Answers, test_input: list[Wanted]) -> list[str] | None:
        return answers.handout.row_names() if answers.handout else None

    def cut(self, answers: Answers, rows: Ints) -> Cut[Answers, Side]:
        truth = answers.truth.taken(rows)
        part = replace(answers, truth=truth, count=len(rows))
        return Cut(part, lambda run: run.taken(rows), [truth.texts(len(rows))])

    def sample(self, test_input: list[Wanted]) -> str | None:
        return runs.sample(self.layout, test_input)

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        return self.layout.hides(test_set)

    def reading(self, test_set: TestSet) -> Reading:
        return self.layout.reading(test_set)

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        return self.layout.statistics(corpus)

    def truth_with_keys(self, truth: Text, keys: Keys) -> str:
        reader = self.layout.reader(truth)
        return truths.with_new_ids(truth.parse_once(reader.truth), keys, "answer")
