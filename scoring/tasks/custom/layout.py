"""How the truth of a custom scorer is read, and what teams get of it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

import numpy as np

from scoring import hidden
from scoring.arrays import Ints, intern
from scoring.formats import lines
from scoring.formats.records.items import Items
from scoring.formats.records.roles import Roles
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.reading import Reading
from scoring.refusal import Refusal, naming
from scoring.tasks.base import Release, Statistics, TestSet
from scoring.tasks.custom import folders, names
from scoring.tasks.custom.folders import Wanted
from scoring.tasks.custom.reader import (
    ANSWER_NAME,
    LAYOUTS,
    NONE,
    RECORDS,
    Reader,
    answers_of,
    has_json_values,
)
from scoring.tasks.custom.sides import AnswerList, Side
from scoring.tasks.items import joining, truths
from scoring.tasks.items.handout import Handout
from scoring.tasks.items.joining import Expected

TEXT, JSON = "text", "json"
BANDS = 4
SMALLEST_HIDDEN = (
    0.05  # Of the largest truth's size. A smaller file, such as a list of classes, is no secret.
)


@dataclass(frozen=True)
class Read:
    truth: Side
    count: int
    wanted: list[Wanted]  # For each file of a run. It is empty where there are no items.
    release: Callable[[], Release]
    handout: Handout | None = None
    signed: str | None = None


@dataclass(frozen=True)
class Layout:
    roles: Roles
    items: str
    values: str
    run_name: str
    is_program: bool

    @property
    def run_names(self) -> list[str]:
        return names.in_option(self.run_name)

    def reader(self, truth: Text | None = None, test_input: Text | None = None) -> Reader:
        """Without the option items, it needs the truth to go by."""
        reader = Reader(self.roles, ANSWER_NAME, several_answers=True, shape=self.items or RECORDS)
        if self.items or truth is None:
            return reader
        text = truth.content
        is_markup = text.lstrip().startswith("<") and text.rstrip().endswith(">") and "</" in text
        if self.is_program and (is_markup or self.run_name == names.ANY):
            return replace(reader, shape=NONE)
        return replace(reader, shape=reader.recognised(text, test_input.content if test_input else ""))

    def settled(self, test_set: TestSet) -> tuple["Layout", str]:
        """With what the truth shows of the options that are not given, and why it has no items, if it has none."""
        truth, reader = self._main(test_set)
        layout = replace(self, items=reader.shape)
        if not self.is_program:
            values = JSON if has_json_values(truth.parse_once(reader.truth)) else TEXT
            return replace(layout, values=self.values or values), ""
        if self.items:
            return self, ""
        try:
            return layout if layout.read(test_set).count > 1 else replace(self, items=NONE), ""
        except Refusal as refusal:
            return replace(self, items=NONE), str(refusal)

    def read(self, test_set: TestSet) -> Read:
        return self._for_program(test_set) if self.is_program else self._for_function(test_set)

    def wanted_by(self, test_input: str) -> list[Wanted]:
        """What a check knows. One input says nothing of a run of several files."""
        if self.is_program and (self.items == NONE or len(self.run_names) > 1):
            return []
        return [Wanted(Expected.of_input(self.reader().input(test_input)))]

    def hides(self, test_set: TestSet) -> list[hidden.Hidden]:
        largest = max(len(truth.content) for truth in test_set.truths)
        secrets = [truth for truth in test_set.truths if len(truth.content) >= SMALLEST_HIDDEN * largest]
        return [self._hidden(truth, test_set.input if len(secrets) == 1 else None) for truth in secrets]

    def reading(self, test_set: TestSet) -> Reading:
        truth, reader = self._main(test_set)
        if reader.shape == RECORDS:
            with suppress(Refusal):
                return truths.reading(replace(test_set, truths=[truth]), reader)
        return Reading.of_lines(truth.content, LAYOUTS.get(reader.shape, "Text"))

    def statistics(self, corpus: Text) -> Statistics:
        reader = self.reader(corpus)
        with suppress(Refusal):
            return {} if reader.shape == NONE else {"items": len(corpus.parse(reader.records))}
        return {}

    def _main(self, test_set: TestSet) -> tuple[Text, Reader]:
        texts = _by_name(test_set)
        truth = texts[self.partners(test_set)[0]]
        return truth, self.reader(truth, test_set.input)

    def partners(self, test_set: TestSet) -> list[str]:
        """For each file of a run, the name of its truth."""
        return names.partners(
            self.run_names, {name: text.content for name, text in _by_name(test_set).items()}
        )

    def _for_function(self, test_set: TestSet) -> Read:
        if len(test_set.truths) > 1:
            raise Refusal(
                _("A Python file scores against one truth file. Only a scoring program takes several.")
            )
        reader = self.reader()
        truth = test_set.truth.parse_once(reader.truth)
        handout = Handout.of(test_set, reader, truth, _classes(truth, reader))
        answers = AnswerList(answers_of(truth, self.values == JSON))
        signed = truths.signed_content(truth)
        return Read(answers, len(truth), [Wanted(handout.expected)], handout.release, handout, signed)

    def _for_program(self, test_set: TestSet) -> Read:
        reader, texts = self.reader(), _by_name(test_set)
        partners = [] if self.items == NONE else self.partners(test_set)
        if len(set(partners)) < len(partners):
            raise Refusal(_("It is unclear which file of a run answers which file of the truth."))
        with_items = {
            name: texts[name].parse(partial(folders.items_of, reader, reader.truth)) for name in partners
        }
        folder = folders.of_truth(texts, with_items, reader)
        count = sum(map(len, with_items.values())) or 1
        # The names count, since the program finds the files by them.
        signed = "\0".join(f"{name}\0{texts[name].content.rstrip()}" for name in sorted(texts))
        if len(with_items) != 1:
            wanted = [_wanted_of(texts[name], items) for name, items in with_items.items()]
            return Read(folder, count, wanted, partial(_as_provided, test_set.input), signed=signed)

        [(name, truth)] = with_items.items()
        handout = Handout.of(replace(test_set, truths=[texts[name]]), reader, truth, _classes(truth, reader))
        unclear_truth = None if truth.answer_places or test_set.input else texts[name]

        def release() -> Release:
            if (
                unclear_truth
            ):  # An input can be made only where the answers are known. This says why they are not.
                unclear_truth.parse(reader.truth)
            return handout.release()

        return Read(folder, count, [Wanted(handout.expected, truth)], release, handout, signed)

    def _hidden(self, truth: Text, test_input: Text | None) -> hidden.Hidden:
        reader = self.reader(truth, test_input)
        if reader.shape == RECORDS:
            with suppress(Refusal):
                provided = test_input.parse(reader.input) if test_input else None
                return hidden.Items(truth.parse_once(reader.truth), provided, may_be_marked_up=True)
        by_line = reader.shape in (RECORDS, NONE)
        return hidden.Texts([lines.split(truth.content) if by_line else truth.parse(reader.records).texts(0)])


def _by_name(test_set: TestSet) -> dict[str, Text]:
    return dict(zip(names.of_truths([truth.name for truth in test_set.truths]), test_set.truths, strict=True))


def _classes(truth: Items, reader: Reader) -> Ints:
    """What an item's order or id might give away: its answer, or the quarter in which its number lies."""
    if reader.shape != RECORDS or not truth.answer_places:
        return np.zeros(len(truth), dtype=np.intp)
    classes, distinct = intern(truth.answers)
    with suppress(ValueError):
        if len(distinct) > BANDS:
            values = np.array(truth.answers, dtype=np.float64)
            return np.searchsorted(np.sort(values), values) * BANDS // len(values)
    return classes


def _wanted_of(text: Text, truth: Items) -> Wanted:
    with naming(text.name):
        joining.refuse_repeats(truth.ids or [], truth.records.lines)
    return Wanted(Expected(len(truth), truth.ids, by_position=truth.ids is None), truth)


def _as_provided(test_input: Text | None) -> Release:
    if test_input is None:
        raise Refusal(_("No input can be made from this truth, so it needs an input file."))
    return Release(test_input.content, PurePosixPath(test_input.name).suffix[:10] or ".txt")
