"""Lays a segmented run over the input by character offset, or says why it does not fit."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from scoring.arrays import Codes, Ints, Numbers, to_text
from scoring.formats.document import Document
from scoring.limits import HEADING_LINES
from scoring.messages import gettext as _
from scoring.messages import ngettext, paragraph
from scoring.refusal import Refusal, quote

if TYPE_CHECKING:
    from rapidfuzz.distance import Opcodes

CHARACTERS_PER_DIFFERENCE = 1000
WINDOW = 2000  # How much text after the first difference is examined for its cause.


@dataclass(frozen=True)
class Placement:
    """Where each character of a run lies in the input."""

    heading: int = 0  # Characters of a title, above the text.
    positions: Ints | None = None  # None if the run has the input's very text.
    stretches: Numbers | None = None  # The unchanged stretch that holds each character; -1 if it is changed.

    @property
    def is_exact(self) -> bool:
        return not self.heading and self.positions is None

    def locate(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Move spans of the run to the input's offsets. One that holds a change gets the end -1."""
        if self.heading:
            below = starts >= self.heading
            starts, ends = starts[below] - self.heading, ends[below] - self.heading
        if self.positions is None or self.stretches is None:
            return starts, ends
        first_stretches = self.stretches.take(starts)
        intact = (first_stretches >= 0) & (first_stretches == self.stretches.take(ends - 1))
        placed = self.positions.take(starts)
        return placed, np.where(intact, placed + ends - starts, -1)


def align(run: Document, test_input: Document, notices: list[str]) -> Placement:
    if not len(run):
        raise Refusal(_("The run is empty."))
    heading = _heading_length(run, test_input)
    if heading:
        notices.append(
            _("The title above the text, {title}, was left out.").format(
                title=quote(to_text(run.chars[:heading]))
            )
        )
    if np.array_equal(run.chars[heading:], test_input.chars):
        return Placement(heading)

    from rapidfuzz.distance import Levenshtein

    given = to_text(run.chars[heading:])
    expected = to_text(test_input.chars)
    allowed = len(expected) // CHARACTERS_PER_DIFFERENCE
    distance = Levenshtein.distance(given, expected, score_cutoff=allowed, score_hint=0)
    if distance > allowed:
        raise _misfit(run, test_input, heading, allowed)
    edits = Levenshtein.opcodes(given, expected, score_hint=distance)
    notices.append(_differences_notice(run, heading, edits, given, expected, distance))
    positions = np.empty(len(given), np.intp)
    stretches = np.full(len(given), -1, np.min_scalar_type(-len(edits)))
    for number, edit in enumerate(edits):
        stretch = slice(edit.src_start, edit.src_end)
        if edit.tag == "equal":
            positions[stretch] = np.arange(edit.dest_start, edit.dest_end)
            stretches[stretch] = number
        else:
            positions[stretch] = min(edit.dest_start, len(expected) - 1)
    return Placement(heading, positions, stretches)


def refuse_other_text(run: Document, test_input: Document) -> None:
    """For a task whose rules let no character differ."""
    if not np.array_equal(run.chars, test_input.chars):
        raise _misfit(run, test_input, heading=0, allowed=0)


def _heading_length(run: Document, test_input: Document) -> int:
    opening = test_input.chars[:40]
    for offset in run.offsets[run.sentences[: HEADING_LINES + 1]].tolist():
        if np.array_equal(run.chars[offset : offset + len(opening)], opening):
            is_surplus = len(run.chars) - offset >= len(test_input.chars) and offset < 200
            return int(offset) if is_surplus else 0
    return 0


def _differences_notice(
    run: Document, heading: int, edits: "Opcodes", given: str, expected: str, distance: int
) -> str:
    changes = [edit for edit in edits if edit.tag != "equal"]
    places = []
    for edit in changes[:10]:
        has = given[edit.src_start : edit.src_end]
        wants = expected[edit.dest_start : edit.dest_end]
        if has and wants:
            place = _("line {line} has {given} for {expected}")
        else:
            place = _("line {line} adds {given}") if has else _("line {line} lacks {expected}")
        line = run.line_of_char(heading + edit.src_start)
        places.append(place.format(line=line, given=quote(has), expected=quote(wants)))
    if more := len(changes) - len(places):
        places.append(_("and {count} more").format(count=more))
    every_place = places[0]
    for place in places[1:]:
        every_place = _("{earlier}; {item}").format(earlier=every_place, item=place)
    return ngettext(
        "The run differs from the input in {count:,} character, "
        "and the words that hold them count as wrong: {places}.",
        "The run differs from the input in {count:,} characters, "
        "and the words that hold them count as wrong: {places}.",
        distance,
    ).format(count=distance, places=every_place)


def _common_prefix(first: Codes, second: Codes) -> int:
    shared = min(len(first), len(second))
    unequal = first[:shared] != second[:shared]
    return int(unequal.argmax()) if unequal.any() else shared


def _misfit(run: Document, test_input: Document, heading: int, allowed: int) -> Refusal:
    chars = run.chars[heading:]
    at = _common_prefix(chars, test_input.chars)
    given = to_text(chars[at : at + WINDOW])
    expected = to_text(test_input.chars[at : at + WINDOW])
    line = run.line_of_char(heading + at)
    last_line = int(test_input.lines[-1])
    input_line = test_input.line_of_char(at)
    if not given:
        reached = test_input.line_of_char(at - 1)
        if reached == input_line:
            end = _("The run ends within line {line} of {lines} of the input, before {expected}.")
        else:
            end = _("The run ends after line {line} of {lines} of the input, before {expected}.")
        end = end.format(line=reached, lines=last_line, expected=quote(expected, 12))
        return Refusal(paragraph(end, _("It was probably cut short.")), line=line)
    if not expected:
        return Refusal(
            _(
                "The run goes on with {given} after the end of the input. "
                "Something was probably appended to it, such as a log or a second copy."
            ).format(given=quote(given, 12)),
            line=line,
        )
    contrast = _("The run has {given} where line {line} of the input has {expected}.").format(
        given=quote(given, 12), line=input_line, expected=quote(expected, 12)
    )
    cause = _probable_cause(given, expected, len(chars), len(test_input.chars), at)
    tolerance = ngettext(
        "At most {count:,} character may differ.", "At most {count:,} characters may differ.", allowed
    ).format(count=allowed)
    return Refusal(paragraph(contrast, cause, tolerance if allowed else ""), line=line)


def _probable_cause(given: str, expected: str, run_length: int, input_length: int, at: int) -> str:
    from rapidfuzz.distance import LCSseq

    if unicodedata.normalize("NFKC", given[0]) == unicodedata.normalize("NFKC", expected[0]):
        return _("Full-width and half-width forms were probably converted: keep each character as it is.")
    if given[0].casefold() == expected[0].casefold():
        return _("The letter case was probably changed: keep each character as it is.")
    if given[0] in "?\ufffd":
        return _("Characters were probably lost by saving in a narrower encoding: save the file as UTF-8.")
    if len(given) > 12 and given[:12] in expected:
        return _("Text is missing there: a line was probably dropped.")
    surplus = Counter(given) - Counter(expected)
    shared = LCSseq.similarity(given, expected[: len(given)])
    if run_length > input_length * 1.1 and all(map(str.isascii, surplus)) and shared > len(given) / 10:
        return _("The run probably has tags or separators in it: put only white space between words.")
    if len(expected) > 12 and expected[:12] in given:
        return _("There is extra text there: a line was probably added, repeated or moved.")
    if at < 40 and shared < min(len(given), len(expected)) * 0.4:
        return _("The run is probably for another corpus or round, or in another encoding.")
    if abs(run_length - input_length) <= input_length // CHARACTERS_PER_DIFFERENCE:
        return _("Characters were probably converted, as between Simplified and Traditional script.")
    gap = abs(run_length - input_length)
    if run_length < input_length:
        return ngettext(
            "The run is {count:,} character short: text was dropped or cut.",
            "The run is {count:,} characters short: text was dropped or cut.",
            gap,
        ).format(count=gap)
    return ngettext(
        "The run is {count:,} character too long: text was added.",
        "The run is {count:,} characters too long: text was added.",
        gap,
    ).format(count=gap)
