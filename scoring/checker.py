"""Checking a run against the input, which takes no truth."""

from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple

from scoring import answer_set, limits
from scoring.formats.text import File, Text, decode
from scoring.messages import gettext as _
from scoring.refusal import Refusal, naming
from scoring.tasks import AnyTask

if TYPE_CHECKING:
    from scoring.programs.evaluation import CustomScorer

Source = File | Text  # A Text that is passed to several scorers is parsed only once.

INPUT_BYTES_PER_CHARACTER = 12  # For estimates of memory. Tests hold it to what is really allocated.


class ParsedInput(NamedTuple):
    value: Any
    characters: int


class Checker:
    """What can be done with the input alone."""

    def __init__(
        self,
        task: AnyTask,
        test_input: Source | ParsedInput,
        encoding: str | None = None,
        answers: Sequence[str] | None = None,
        scorer: "File | CustomScorer | None" = None,
    ) -> None:
        """`answers` is the corpus's set of answers, if it is known."""
        self.task = task = task.with_scorer(scorer) if scorer else task
        self.encoding = encoding
        self.answers = answers
        self.is_for_admitted_runs = False  # One that a site has stored is not refused for its looks.
        if not isinstance(test_input, ParsedInput):
            text = decoded(test_input, encoding)
            test_input = ParsedInput(text.parse(task.read_input), len(text.content))
        self._input, self._characters = test_input
        self._most_lines = limits.RUN_LINES + limits.RUN_LINES_A_CHARACTER * self._characters
        self._most_lines += task.more_run_lines(self._input)

    def read(self, run: File, notices: list[str]) -> Any:
        with naming(run.name):
            parsed = self.task.read_file(run, self._text, self._input, notices)
            if self.answers:
                parsed = self.task.fitted(parsed, self.answers)
                answer_set.check(self.task, self.task.answers_given(parsed), self.answers, notices)
            if not self.is_for_admitted_runs:
                self.task.admit(parsed, notices)
            return parsed

    def _text(self, data: bytes) -> str:
        text = decode(data, self.encoding, may_be_wrapped=self.is_for_admitted_runs)
        if len(text) > self._most_lines and text.count("\n") > self._most_lines:
            raise Refusal(
                _(
                    "The run has more than {limit:,} lines, the limit for this input. "
                    "It is probably another file, such as a log or the training data."
                ).format(limit=self._most_lines),
                line=self._most_lines + 1,
            )
        return text

    def row_names(self, answers: Any) -> Sequence[str] | None:
        return self.task.row_names(answers, self._input)

    def expecting(self, answers: Sequence[str] | None) -> "Checker":
        """The same with another set of answers, without reading the input again."""
        checker = copy(self)
        checker.answers = answers
        checker.is_for_admitted_runs = False
        return checker

    def footprint(self) -> int:
        """A generous estimate of the bytes that it holds, for caches that are bounded by size."""
        return self._characters * INPUT_BYTES_PER_CHARACTER + self.task.held_bytes

    def check(self, run: File) -> list[str]:
        """Raise a Refusal if the run cannot be scored. Otherwise return its notices."""
        notices: list[str] = []
        self.read(run, notices)
        return notices

    def baseline(self, training: Source) -> str:
        return self.baseline_from_input() or self.task.baseline(decoded(training, self.encoding), self._input)

    def baseline_from_input(self) -> str | None:
        return self.task.baseline_from_input(self._input)

    def sample(self) -> str | None:
        if self.answers:
            return self.task.sample_with(self._input, self.answers[0])
        return self.task.sample(self._input)


def decoded(file: Source, encoding: str | None) -> Text:
    return file.decode(encoding) if isinstance(file, File) else file
