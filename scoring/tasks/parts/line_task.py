"""Tasks with one segment a line, and their references."""

from collections.abc import Callable
from typing import TypeVar

from scoring.formats import lines as line_format
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.messages import ngettext
from scoring.refusal import Refusal, count, naming
from scoring.tasks.base import InputFile, Statistics, Task, TestSet
from scoring.tasks.parts import counting, line_alignment
from scoring.tasks.parts.characters import language_of
from scoring.tasks.reviews.base import Review

Answers = TypeVar("Answers")


class LineTask(Task[list[str], Answers, list[str]]):
    """A task whose source, references and runs have one segment a line."""

    row = "segment"
    many_truths = True
    input_file = InputFile.REQUIRED

    def read_input(self, text: str) -> list[str]:
        if lines := _filled_lines(text):
            return lines
        raise Refusal(_("The file has no text."))

    def read_run(self, text: str, test_input: list[str], notices: list[str]) -> list[str]:
        return line_alignment.read_aligned(text, test_input, notices)

    def reviewer(self, test_set: TestSet, answers: Answers) -> Callable[[list[str]], Review]:
        from scoring.tasks.reviews.texts import LineReviewer

        source = test_set.input.parse(self.read_input) if test_set.input else None
        return LineReviewer(source, read_references(test_set)[0])

    def sample(self, test_input: list[str]) -> str:
        line = "您的输出。" if language_of(self.language, "") in ("zh", "ja") else "Your output goes here."
        return f"{line}\n" * len(test_input)

    def statistics(self, corpus: Text, training: Text | None) -> Statistics:
        return counting.of_lines(
            corpus.parse(self.read_input), training.parse(_filled_lines) if training else None
        )


def read_references(test_set: TestSet) -> tuple[list[list[str]], str, list[str]]:
    """The lines of each truth file, the input, and warnings. Without a source, the input is line numbers."""
    texts = [test_set.input] if test_set.input else test_set.truths
    length = max(len(text.parse(_filled_lines)) for text in texts)
    if not length:
        with naming(texts[0].name):
            raise Refusal(_("The file has no text."))
    references = [_reference(truth, length) for truth in test_set.truths]
    segments = zip(*references, strict=True)
    blank = [number for number, lines in enumerate(segments, 1) if not "".join(lines).strip()]
    warnings = []
    if blank:
        warnings.append(
            f"No reference has text for {count(len(blank), 'line')}; the first is line {blank[0]}."
        )
    numbers = "".join(f"segment {number}\n" for number in range(1, length + 1))
    return references, test_set.input.content if test_set.input else numbers, warnings


def _filled_lines(text: str) -> list[str]:
    return line_format.without_blank_end(line_format.split(text))


def _reference(truth: Text, length: int) -> list[str]:
    with naming(truth.name):
        lines = line_format.without_blank_end(line_format.split(truth.content), length)
        if len(lines) != length:
            raise Refusal(
                ngettext(
                    "The file has {count:,} line and the input has {length:,}. "
                    "The source and every reference need one line for each segment.",
                    "The file has {count:,} lines and the input has {length:,}. "
                    "The source and every reference need one line for each segment.",
                    len(lines),
                ).format(count=len(lines), length=length),
                line=min(len(lines), length) + 1,
            )
        return line_format.refuse_long_lines(lines)
