"""Scoring and ranking runs: the one path that the command line and the site share."""

import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from scoring import answer_set, limits
from scoring.arrays import Floats, Ints, Numbers
from scoring.checker import Checker, ParsedInput, Source, decoded
from scoring.formats import document_ids
from scoring.formats.text import File, Text
from scoring.messages import gettext as _
from scoring.refusal import Refusal
from scoring.signature import signature
from scoring.stats import ranks, shares, tallies
from scoring.stats.bootstrap import Bootstrap, interval
from scoring.stats.shares import Share
from scoring.stats.tallies import Tally
from scoring.tasks import AnyTask
from scoring.tasks.base import Cut, InputFile, Release, TestSet, ranking_metric

if TYPE_CHECKING:
    from scoring.programs.evaluation import CustomScorer

DECIMALS = 12  # Beyond these, sums of fractions depend on the order in which a machine adds them.
HEAVY_SHARE = 0.05
KEPT_PARTS = 4

# For estimates of memory. Tests hold them to what is really allocated.
BYTES_PER_ROW = 200


@dataclass(frozen=True)
class Result:
    name: str
    metrics: dict[str, float | None]
    intervals: dict[str, tuple[float, float]]
    notices: list[str]
    tally: Tally
    evidence: ranks.Evidence | None  # None if the ranking metric is undefined.
    rated_sha256: str = (
        ""  # With ratings, this tells the result from that of another run with the same bytes.
    )


class Scorer:
    """A task with its truth prepared."""

    def __init__(
        self,
        task: AnyTask,
        truth: Source | Sequence[Source],
        *,
        training: Source | None = None,
        input: Source | None = None,
        documents: Source | None = None,
        scorer: "File | CustomScorer | None" = None,
        encoding: str | None = None,
        earlier: Release | None = None,
        checks_answers: bool = True,
    ) -> None:
        """Items keep the ids of an `earlier` release. Without `checks_answers`, runs count as admitted already."""
        truths = [decoded(file, encoding) for file in (truth if isinstance(truth, Sequence) else [truth])]
        _refuse_wrong_files(task, len(truths), has_input=bool(input))
        training_text = decoded(training, encoding) if training else None
        input_text = decoded(input, encoding) if input else None
        ids = decoded(documents, encoding) if documents else None
        test_set = TestSet(truths, training_text, input_text, task.roles, earlier)
        task = (task.with_scorer(scorer) if scorer else task).settled(test_set, encoding)
        prepared = task.prepare(test_set)
        rows = len(prepared.weights)
        document_of_row = ids.parse(partial(document_ids.read, sentences=rows)) if ids else prepared.documents

        self.task = task
        self._characters = sum(len(text.content) for text in truths) + len(prepared.input)
        self._release = prepared.release or partial(Release, prepared.input, prepared.input_suffix)
        self._is_input_deferred = prepared.release is not None
        self.has_source = bool(input) or prepared.holds_source
        with_answers = [*truths, *filter(None, [training_text])]
        self.answer_set = answer_set.of_files(task, with_answers) if checks_answers else None
        checked: Text | ParsedInput = Text(_("the input"), prepared.input)
        if prepared.parsed_input is not None:
            self._characters += len(input_text.content) if input_text else 0
            checked = ParsedInput(prepared.parsed_input, self._characters)
        # It takes the truth's ids as well as the input's, so it is not for teams.
        self.organizers_checker = Checker(task, checked, encoding, self.answer_set)
        self.organizers_checker.is_for_admitted_runs = not checks_answers
        self._take(prepared.answers, prepared.weights, Bootstrap(rows, document_of_row))
        self._documents = document_of_row if self.bootstrap.by_document else None
        self.share: Share | None = None  # This and the next two are a part's.
        self.chosen_rows: Ints | None = None
        self._cut: Cut[Any, Any] = Cut(prepared.answers)
        signed = truths if prepared.signed is None else [Text("", prepared.signed)]
        chosen = {} if self.ranking.key == task.ranking else {"rank_by": self.ranking.key}
        self.signature = signature(
            task,
            {**prepared.settings, **chosen},
            {"truth": signed, "training": [training_text], "documents": [ids]},
        )
        self.warnings = [*prepared.warnings, *self._heavy_unit_warning(prepared.weights)]
        if self.answer_set and training_text:
            self.warnings += answer_set.training_warnings(task, truths[0], training_text)

        self._prepare_more(test_set)

    def _take(self, answers: Any, weights: Numbers, bootstrap: Bootstrap) -> None:
        """All that follows from the answers. A part replaces it with its own."""
        task = self.task
        self._answers, self.bootstrap = task.resampled(answers, bootstrap)
        self._weights = weights
        self._parts: dict[Share, Self] = {}
        self.rows = len(weights)
        self.metrics = list(task.describe(answers))
        self.ranking = ranking_metric(self.metrics, task.rank_by or task.ranking)
        self.ranking_columns = task.ranking_columns if self.ranking.key == task.ranking else None
        self.unit = "document" if self.bootstrap.by_document else task.row
        self.units = self.bootstrap.units
        self.effective_units = self.bootstrap.effective_units(weights)

    def without_intervals(self) -> Self:
        """The same, for a score that is wanted at once. It differs only for a task that takes a scorer."""
        quick = copy(self)
        quick.task = self.task.without_intervals()
        return quick

    def part(self, share: Share) -> Self:
        """A scorer of the share's units alone, for whole runs. Its rows are numbered among its own."""
        if (part := self._parts.get(share)) is None:
            part = self._new_part(share)
            if len(self._parts) >= KEPT_PARTS:
                self._parts.clear()
            self._parts[share] = part
        part = copy(part)
        # A copy of this scorer may have others.
        part.task, part.organizers_checker = self.task, self.organizers_checker
        return part

    def _new_part(self, share: Share) -> Self:
        rows = shares.chosen_rows(share, self.named_rows())
        cut = self.task.cut(self._answers, rows)
        if self.ranking.key not in {metric.key for metric in self.task.describe(cut.answers)}:
            cause = _("The live share and the rest must each hold the class that {metric} scores.")
            raise Refusal(cause.format(metric=self.ranking.key))
        weights = self._weights[rows] if cut.weights is None else cut.weights
        # A share of whole documents is as noisy as documents are, however few it has.
        documents = None if self._documents is None else self._documents[rows]
        part = copy(self)
        part._take(cut.answers, weights, Bootstrap(len(rows), documents, fewest=1))
        part.share, part.chosen_rows, part._cut = share, rows, cut
        part.signature = shares.signature(self.signature, share, cut.signed)
        part.warnings = part._heavy_unit_warning(weights)
        return part

    def named_rows(self) -> shares.Rows:
        """What a live share is chosen from."""
        if self.share:
            raise ValueError("a part has no parts")
        names = self.organizers_checker.row_names(self._answers)
        if names is None or len(names) != self.rows:
            names = [""] * self.rows
        return shares.Rows(names, self._documents, is_running_text=self.task.row == "sentence")

    def choice(self, share: Share) -> bytes:
        """Which rows are live, to store. Give it as `Share.earlier`, here and after a correction."""
        return shares.choice(share, self.named_rows())

    @cached_property
    def release(self) -> Release:
        """What teams get. It is refused where the options do not settle that, or it would hold the answers."""
        return self._release()

    @property
    def input(self) -> str:
        return self.release.input

    @cached_property
    def checker(self) -> Checker:
        """For the input that teams get."""
        if not self._is_input_deferred:
            return self.organizers_checker
        test_input = Text(_("the input"), self.input)
        return Checker(self.task, test_input, self.organizers_checker.encoding, self.answer_set)

    def _prepare_more(self, test_set: TestSet) -> None:
        """A subclass's last chance to read the texts, which can be large and are not kept."""

    def footprint(self) -> int:
        """A generous estimate of the bytes that it holds once it has scored a run."""
        prepared_bytes = self._characters * self.task.bytes_per_character + self.rows * BYTES_PER_ROW
        # Its parts together hold the answers once more, and their own resamples.
        copies = 2 if self._parts else 1
        return copies * (prepared_bytes + self.bootstrap.bytes_to_keep) + self.task.held_bytes

    def measure(self, sums: Floats) -> Floats:
        """The ranking metric alone, from arrays of a tally's column sums."""
        return self.task.measure_of(self.ranking.key, self._answers, sums)

    def replicates(self, sums: Floats) -> Floats:
        """The ranking metric in each resample, from `Bootstrap.sums`."""
        return np.round(self.task.replicates_of(self.ranking.key, self._answers, sums), DECIMALS)

    def leads(self, first: Tally, second: Tally) -> Floats | None:
        return self.task.leads(self.ranking.key, self._answers, first, second)

    def special_p_value(self, first: Tally, second: Tally) -> float | None:
        """For a ranking metric under which swapping two runs' rows would be no fair test."""
        return None

    def interval(self, replicates: Floats, score: float | None = None) -> tuple[float, float] | None:
        return reported_interval(replicates, self.effective_units, score)

    def tally(self, run: File, notices: list[str]) -> Tally:
        return self._tally_read(self.organizers_checker.read(run, notices), notices)

    def _tally_read(self, run: Any, notices: list[str], whole: Callable[[], Tally] | None = None) -> Tally:
        if self.chosen_rows is None:
            return self.task.tally(self._answers, run, notices)
        if self._cut.run:
            return self.task.tally(self._answers, self._cut.run(run), notices)
        # The notices of a whole tally may tell of the other rows.
        tally = whole() if whole else self.task.tally(self._answers, run, [])
        return tallies.taken(tally, self.chosen_rows)

    def score_parts(self, run: File, sides: Sequence[Share]) -> list[Result | Exception]:
        """Read a run once, and score it on each share. A part that fails gives its error in its result's place."""
        read_notices: list[str] = []
        read = self.organizers_checker.read(run, read_notices)
        whole = cache(lambda: self.task.tally(self._answers, read, []))
        outcomes: list[Result | Exception] = []
        for share in sides:
            notices = read_notices.copy()
            try:
                part = self.part(share)
                tally = part._tally_read(read, notices, whole if part._answers is self._answers else None)
                outcomes += part._results([run], [notices], [tally])
            except Exception as error:
                outcomes.append(error)
        return outcomes

    def score(self, runs: Sequence[File]) -> list[Result]:
        notices: list[list[str]] = [[] for _ in runs]
        by_row = [self.tally(run, run_notices) for run, run_notices in zip(runs, notices, strict=True)]
        return self._results(runs, notices, by_row)

    def _results(self, runs: Sequence[File], notices: list[list[str]], by_row: list[Tally]) -> list[Result]:
        by_unit = [self.bootstrap.by_unit(tally) for tally in by_row]
        resampled = self._ranking_sums(by_unit)
        return [self._result(*parts) for parts in zip(runs, notices, by_row, by_unit, resampled, strict=True)]

    def _ranking_sums(self, by_unit: Sequence[Tally]) -> list[Floats]:
        """As `Bootstrap.sums`, but the columns that the ranking metric does not read stay at their totals."""
        if self.ranking_columns is None:
            return self.bootstrap.sums(by_unit)
        leading = self.bootstrap.sums([tallies.leading(units, self.ranking_columns) for units in by_unit])
        whole = []
        for units, sums in zip(by_unit, leading, strict=True):
            others = tallies.totals(units)[len(sums) :, None]
            whole.append(np.vstack((sums, np.broadcast_to(others, (len(others), sums.shape[1])))))
        return whole

    def _result(self, run: File, notices: list[str], tally: Tally, units: Tally, resampled: Floats) -> Result:
        ranking = self.ranking.key
        metrics = self.figures(self._computed(resampled[:, :1]))
        replicates = self.replicates(resampled)
        score = metrics[ranking]
        bounds = self.interval(replicates, score)
        evidence = None
        if score is not None:
            fingerprints = self.task.fingerprints(ranking, self._answers, units)
            if fingerprints is None:
                fingerprints = ranks.fingerprints(tallies.leading(units, self.ranking_columns))
            sign = self.ranking.sign
            evidence = ranks.Evidence(sign * score, sign * replicates, fingerprints, self.effective_units)
        intervals = {ranking: bounds} if bounds else {}
        return Result(run.name, metrics, intervals, notices, tally, evidence)

    def _computed(self, sums: Floats) -> dict[str, Floats]:
        return dict(self.task.compute(self._answers, sums))

    @staticmethod
    def figures(computed: dict[str, Floats]) -> dict[str, float | None]:
        values = {key: round(float(column[0]), DECIMALS) for key, column in computed.items()}
        return {key: value if math.isfinite(value) else None for key, value in values.items()}

    def _heavy_unit_warning(self, weights: Numbers) -> list[str]:
        by_unit = self.bootstrap.by_unit(weights)
        heaviest, total = by_unit.max(), by_unit.sum()
        if heaviest <= max(HEAVY_SHARE, 10 / self.units) * total:
            return []
        return [
            f"{self.unit.capitalize()} {by_unit.argmax() + 1} holds {heaviest:,.0f} of the {total:,.0f} items "
            f"that are scored ({heaviest / total:.0%}), so the intervals are wide. Consider splitting it."
        ]


def reported_interval(
    replicates: Floats, effective_units: float, score: float | None = None
) -> tuple[float, float] | None:
    """It reaches at least to the score, which hundreds of rare classes can otherwise leave outside."""
    bounds = interval(replicates, effective_units)
    if bounds and score is not None:
        bounds = min(bounds[0], score), max(bounds[1], score)
    return bounds and (round(bounds[0], DECIMALS), round(bounds[1], DECIMALS))


def rank_ranges(results: Sequence[Result]) -> list[tuple[int, int] | None]:
    """Rank the results of one scorer together. An undefined score has no rank."""
    ranges = iter(ranks.rank_ranges([result.evidence for result in results if result.evidence]))
    return [next(ranges) if result.evidence else None for result in results]


def _refuse_wrong_files(task: AnyTask, truths: int, has_input: bool) -> None:
    if not task.many_truths and truths != 1:
        raise Refusal(_("The task {task} takes one truth file.").format(task=task.name))
    if not 1 <= truths <= limits.REFERENCES:
        cause = _("The task {task} takes 1 to {most} truth files.")
        raise Refusal(cause.format(task=task.name, most=limits.REFERENCES))
    if has_input and task.input_file == InputFile.NEVER:
        cause = _("The task {task} derives its input from the truth, and takes no input file.")
        raise Refusal(cause.format(task=task.name))
