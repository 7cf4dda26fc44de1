"""Tasks with a text for each segment, and their references."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import Any, ClassVar, NoReturn, TypeVar

from scoring import hidden
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.reading import Reading
from scoring.refusal import Refusal, Unsettled, naming
from scoring.tasks.base import InputFile, Release, Statistics, Task, TestSet, Truth
from scoring.tasks.parts import counting
from scoring.tasks.parts.characters import language_of
from scoring.tasks.reviews.base import Review
from scoring.tasks.segments import inputs, runs
from scoring.tasks.segments.corpus import Corpus, Reader
from scoring.tasks.segments.inputs import Source
from scoring.tasks.segments.ratable import RatableItems, reference_texts

Answers = TypeVar("Answers")
Prepare = Callable[[Any, TestSet], Truth[Any]]


@dataclass(frozen=True, kw_only=True)
class _ReadTestSet(TestSet):
    corpus: Corpus


class LineTask(Task[list[str], Answers, list[str]]):
    """A task whose source, references and runs have one segment a line, or a record for each."""

    row = "segment"
    many_truths = True
    is_ratable = True
    input_file = InputFile.REQUIRED
    line_break: ClassVar[str] = " "  # What a line break within a record's text is read as.
    # Whether `tally` takes a run with more lines than the references, where the truth ends in blank lines.
    scores_blank_end: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        """A subclass's `prepare` only turns references into answers. What a layout adds is filled in here."""
        super().__init_subclass__()
        cls.prepare = _with_layouts(cls.prepare)  # type: ignore[method-assign, assignment]

    @property
    def segment_reader(self) -> Reader:
        return Reader(self.roles, self.language, self.line_break)

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        corpus = self.segment_reader.corpus(test_set)
        sources = [corpus.source[row] for row in corpus.source.scored_rows or range(len(corpus.source))]
        return [hidden.Texts(corpus.references, sources)]

    def read_input(self, text: str) -> list[str]:
        return inputs.read(text, self.segment_reader.roles)

    def read_run(self, text: str, test_input: list[str], notices: list[str]) -> list[str]:
        source = _as_source(test_input)
        run = runs.read(text, source, self.segment_reader, notices)
        self.check_outputs(run, source, notices)
        return [run[row] for row in source.scored_rows] if source.scored_rows else run

    def check_outputs(self, run: list[str], source: Source, notices: list[str]) -> None:
        """A task's own checks, of all the segments that teams get."""

    def row_names(self, answers: Answers, test_input: list[str]) -> list[str]:
        source = _as_source(test_input)
        names = source.ids or source
        return [names[row] for row in source.scored_rows or range(len(names))]

    def reviewer(self, test_set: TestSet, answers: Answers) -> Callable[[list[str]], Review]:
        from scoring.tasks.reviews.texts import LineReviewer

        corpus = self.segment_reader.corpus(test_set)
        source = [corpus.source[row] for row in corpus.source.scored_rows or range(len(corpus.source))]
        references = list(map(test_set.kept, corpus.references))
        review = LineReviewer(
            test_set.kept(source) if isinstance(corpus.release, Release) else None, references
        )
        return lambda run: review(run[: len(review.references)])

    def ratable_items(self, test_set: TestSet, answers: Answers) -> RatableItems:
        corpus = self.segment_reader.corpus(test_set)
        source = corpus.source
        rows = source.scored_rows or range(len(source))
        references = reference_texts(list(zip(*corpus.references, strict=True)))
        return RatableItems(
            lines=[row + 1 for row in rows],
            ids=[source.ids[row] for row in rows] if source.ids else None,
            texts={"source": [source[row] for row in rows], **references},
        )

    def sample(self, test_input: list[str]) -> str:
        output = "您的输出。" if language_of(self.language, "") in ("zh", "ja") else "Your output goes here."
        return inputs.as_run(_as_source(test_input), [output] * len(test_input))

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        reader = self.segment_reader
        with naming(corpus.name):
            if not (references := reader.first_reference(corpus.content)):
                raise Refusal(_("The file has no text."))
        return counting.of_lines(references, training.parse(reader.training) if training else None)

    def reading(self, test_set: TestSet) -> Reading:
        return self.segment_reader.reading(test_set)


def read_references(test_set: TestSet) -> tuple[list[list[str]], str, list[str]]:
    """The segments of each reference, the input, and warnings. Without a source, the input is line numbers."""
    corpus = (
        test_set.corpus if isinstance(test_set, _ReadTestSet) else Reader(test_set.roles).corpus(test_set)
    )
    return corpus.references, corpus.input, corpus.warnings


def _with_layouts(prepare: Prepare) -> Prepare:
    @wraps(prepare)
    def prepare_with_layouts(task: LineTask[Any], test_set: TestSet) -> Truth[Any]:
        if isinstance(test_set, _ReadTestSet):  # A subclass has called its parent's.
            return prepare(task, test_set)
        corpus = task.segment_reader.corpus(test_set)
        if len(corpus.references) > 1 and not task.many_truths:
            cause = _("The task {task} takes one reference. Name it with the option answer.")
            with naming(test_set.truth.name):
                raise Unsettled(cause.format(task=task.name), "answer", corpus.answer_names)
        files = (test_set.truths, test_set.training, test_set.input, test_set.roles, test_set.earlier)
        truth = prepare(task, _ReadTestSet(*files, corpus=corpus))
        return _completed(task, truth, corpus) if truth.input == corpus.input else truth

    return prepare_with_layouts


def _completed(task: LineTask[Any], truth: Truth[Any], corpus: Corpus) -> Truth[Any]:
    if not task.scores_blank_end:
        corpus.source.blank_end = 0
    if type(task).read_input is LineTask.read_input:
        truth = replace(truth, parsed_input=corpus.source)
    if corpus.answer_names:  # The language may have chosen them, so the options alone do not say.
        truth = replace(
            truth, settings={**truth.settings, "answer": ",".join(corpus.answer_names).casefold()}
        )
    if isinstance(corpus.release, Refusal):
        return replace(truth, holds_source=True, release=partial(_refuse, corpus.release))
    if corpus.release:
        return replace(truth, holds_source=True, input_suffix=corpus.release.suffix)
    return truth


def _refuse(refusal: Refusal) -> NoReturn:
    raise refusal


def _as_source(test_input: list[str]) -> Source:
    """A subclass's own `read_input` may give a plain list."""
    return test_input if isinstance(test_input, Source) else Source(test_input)
