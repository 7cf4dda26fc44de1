"""The trial: a scorer is run on the truth itself and on a supplied run, twice each."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from scoring.checker import Source
from scoring.formats.text import File
from scoring.programs.evaluation import CustomScorer
from scoring.refusal import Refusal, ScorerFailed, quote
from scoring.scorer import Scorer
from scoring.tasks import AnyTask
from scoring.tasks.base import Metric, TestSet
from scoring.tasks.custom import learning, tallying
from scoring.tasks.custom.sides import Side
from scoring.tasks.custom.task import Custom

TRUTH = "The truth itself"
SETTLED_OPTIONS = ("items", "values", "run_name")
ROUNDING = 1e-9
NO_SAMPLE = (
    "Teams get no sample run, since the scorer gives no score to one whose answers are all 0. "
    "Describe a run's layout in the guidelines, or add an example as an extra file."
)


@dataclass(frozen=True)
class Attempt:
    name: str
    figures: dict[str, float | None]  # Empty if the scorer failed.
    seconds: float
    log: str  # What it printed, with any traceback.
    problem: str = ""


@dataclass(frozen=True)
class Trial:
    """Store `metrics` and `options` with the test set. Preparing it again then runs nothing."""

    attempts: list[Attempt]
    metrics: list[Metric]
    options: dict[str, str]
    warnings: list[str]
    has_intervals: bool  # If not, it cannot be scored on a live share either.
    interval_seconds: float
    fails_on_sample: bool  # Teams must then get none, since a crash costs an attempt.


class ScorerRefused(Refusal):
    """A scorer that must not be used. The attempts show why."""

    def __init__(self, cause: str, attempts: Sequence[Attempt]) -> None:
        super().__init__(cause)
        self.attempts = list(attempts)


def try_scorer(
    task: AnyTask,
    truth: Source | Sequence[Source],
    scorer: File | CustomScorer,
    run: File | None = None,
    **other_files: Any,
) -> Trial:
    """`other_files` are as for `Scorer`. A file that cannot be read gets a plain Refusal."""
    given = CustomScorer(scorer) if isinstance(scorer, File) else scorer
    start = time.monotonic()
    try:
        tester = _Tester(task, truth, scorer=replace(given, metrics=None, example=run), **other_files)
    except ScorerFailed as failure:
        attempt = Attempt(
            run.name if run else TRUTH, {}, time.monotonic() - start, failure.output, failure.problem
        )
        raise _failed(attempt, [attempt]) from None
    return tester.trial(run)


class _Tester(Scorer):
    task: Custom

    def _prepare_more(self, test_set: TestSet) -> None:
        self._truth_as_run = learning.truth_as_run(self.task, test_set, self._answers.truth)

    def trial(self, run: File | None) -> Trial:
        sides = [(TRUTH, self._truth_as_run)]
        if run:
            sides.append((run.name, self.organizers_checker.read(run, [])))
        pairs = [(self._attempt(name, side), self._attempt(name, side)) for name, side in sides]
        attempts = [attempt for pair in pairs for attempt in pair]
        for first, second in pairs:
            self._refuse_unsteady(first, second, attempts)
        if attempts[-1].problem:
            raise _failed(attempts[-1], attempts)
        if attempts[-1].figures.get(self.ranking.key) is None:
            cause = f"The figure {quote(self.ranking.key)} ranks, and is undefined for {quote(attempts[-1].name, 80)}."
            raise ScorerRefused(cause, attempts)

        start = time.monotonic()
        obstacle = self._obstacle(sides[-1][1], attempts)
        interval_seconds = time.monotonic() - start
        warnings = [*self.warnings, *self._figure_warnings(attempts[0], attempts[-1])]
        if obstacle and self.units > 1:
            warnings.append(obstacle)
        if fails_on_sample := self._fails_on_sample():
            warnings.append(NO_SAMPLE)
        options = {name: getattr(self.task, name) for name in SETTLED_OPTIONS if getattr(self.task, name)}
        return Trial(
            attempts, self.metrics, options, warnings, not obstacle, interval_seconds, fails_on_sample
        )

    def _fails_on_sample(self) -> bool:
        sample = self.organizers_checker.sample()
        if sample is None:
            return False
        try:
            run = self.organizers_checker.read(File("sample", sample.encode()), [])
        except Refusal:
            return True
        return bool(self._attempt("sample", run).problem)

    def _attempt(self, name: str, run: Side) -> Attempt:
        start = time.monotonic()
        try:
            evaluation = tallying.evaluated(self.task.given_scorer, self._answers, run, with_interval=False)
        except ScorerFailed as failure:
            return Attempt(name, {}, time.monotonic() - start, failure.output, failure.problem)
        values = evaluation.whole.values
        figures = {metric.key: values[metric.key] for metric in self.metrics if metric.key in values}
        return Attempt(name, figures, time.monotonic() - start, evaluation.log.replace("\0", ""))

    def _obstacle(self, run: Side, attempts: list[Attempt]) -> str:
        try:
            evaluation = tallying.evaluated(self.task.given_scorer, self._answers, run, with_interval=True)
        except ScorerFailed as failure:
            failed = replace(attempts[-1], figures={}, log=failure.output, problem=failure.problem)
            raise _failed(failed, [*attempts, failed]) from None
        obstacle = tallying.obstacle(self._answers, evaluation)
        return f"{obstacle}\n{evaluation.failure.log}" if evaluation.failure else obstacle

    def _refuse_unsteady(self, first: Attempt, second: Attempt, attempts: list[Attempt]) -> None:
        for key in (metric.key for metric in self.metrics):
            one, other = first.figures.get(key), second.figures.get(key)
            is_close = one is not None and other is not None and math.isclose(one, other, rel_tol=ROUNDING)
            if one != other and not is_close:
                cause = (
                    f"The scorer gives different figures for the same files: {quote(key)} was {one} and then {other}. "
                    "Seed its random numbers. If this is a time, name the other figures in the option figures."
                )
                raise ScorerRefused(cause, attempts)

    def _figure_warnings(self, of_truth: Attempt, of_run: Attempt) -> list[str]:
        if of_truth.problem:
            return ["The scorer fails on the truth itself. That does no harm if runs have another layout."]
        warnings = []
        if missing := [key for key in of_run.figures if key not in of_truth.figures]:
            warnings.append(
                f"The figure {quote(missing[0])} is not always given. A run without it has a dash there."
            )
        best, score = (attempt.figures.get(self.ranking.key) for attempt in (of_truth, of_run))
        if best is not None and score is not None and self.ranking.sign * (score - best) > ROUNDING:
            warnings.append(
                f"The run beats the truth itself in {quote(self.ranking.key)}. "
                "Check which figures are named in LOWER_IS_BETTER, or in the option lower_is_better."
            )
        if best == score and of_run.name != TRUTH:
            warnings.append("The run scores the same as the truth itself. Does the scorer read it?")
        return warnings


def _failed(attempt: Attempt, attempts: Sequence[Attempt]) -> ScorerRefused:
    return ScorerRefused(f"{attempt.name}: {attempt.problem}", attempts)
