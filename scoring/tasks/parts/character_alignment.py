"""Lays a segmented run over the test input by character offset, or says why it does not fit."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from scoring.arrays import Codes, Ints, to_text
from scoring.formats.document import Document
from scoring.refusal import Refusal, count, quote

if TYPE_CHECKING:
    from rapidfuzz.distance import Opcodes

CHARACTERS_PER_DIFFERENCE = 1000
HEADING_LINES = 5
WINDOW = 2000  # How much text after the first difference is examined for its cause.


@dataclass(frozen=True)
class Placement:
    """Where each character of a run lies in the input."""

    heading: int = 0  # Characters of a title, above the text.
    positions: Ints | None = None  # None if the run has the input's very text.
    stretches: Ints | None = None  # The unchanged stretch that holds each character; -1 if it is changed.

    def locate(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Move spans of the run to the input's offsets. One that holds a change gets the end -1."""
        if self.heading:
            below = starts >= self.heading
            starts, ends = starts[below] - self.heading, ends[below] - self.heading
        if self.positions is None or self.stretches is None:
            return starts, ends
        intact = (self.stretches[starts] >= 0) & (self.stretches[starts] == self.stretches[ends - 1])
        placed = self.positions[starts]
        return placed, np.where(intact, placed + ends - starts, -1)


def align(run: Document, test_input: Document, notices: list[str]) -> Placement:
    if not len(run):
        raise Refusal("The run is empty.")
    heading = _heading_length(run, test_input)
    if heading:
        notices.append(f"The title above the text, {quote(to_text(run.chars[:heading]))}, was left out.")
    if np.array_equal(run.chars[heading:], test_input.chars):
        return Placement(heading)

    from rapidfuzz.distance import Levenshtein

    given, expected = to_text(run.chars[heading:]), to_text(test_input.chars)
    allowed = len(expected) // CHARACTERS_PER_DIFFERENCE
    distance = Levenshtein.distance(given, expected, score_cutoff=allowed, score_hint=0)
    if distance > allowed:
        raise _misfit(run, test_input, heading, allowed)
    edits = Levenshtein.opcodes(given, expected, score_hint=distance)
    notices.append(_differences_notice(run, heading, edits, given, expected, distance))
    positions, stretches = np.empty(len(given), np.intp), np.full(len(given), -1)
    for number, edit in enumerate(edits):
        stretch = slice(edit.src_start, edit.src_end)
        if edit.tag == "equal":
            positions[stretch], stretches[stretch] = np.arange(edit.dest_start, edit.dest_end), number
        else:
            positions[stretch] = min(edit.dest_start, len(expected) - 1)
    return Placement(heading, positions, stretches)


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
    listed = []
    for edit in changes[:10]:
        has, wants = given[edit.src_start : edit.src_end], expected[edit.dest_start : edit.dest_end]
        what = f"has {quote(has)} for {quote(wants)}" if has and wants else None
        what = what or (f"adds {quote(has)}" if has else f"lacks {quote(wants)}")
        listed.append(f"line {run.line_of_char(heading + edit.src_start)} {what}")
    if len(changes) > len(listed):
        listed.append(f"and {len(changes) - len(listed)} more")
    return (
        f"The run differs from the test input in {count(distance, 'character')}, "
        f"and the words that hold them count as wrong: {'; '.join(listed)}."
    )


def _common_prefix(first: Codes, second: Codes) -> int:
    shared = min(len(first), len(second))
    unequal = first[:shared] != second[:shared]
    return int(unequal.argmax()) if unequal.any() else shared


def _misfit(run: Document, test_input: Document, heading: int, allowed: int) -> Refusal:
    chars = run.chars[heading:]
    at = _common_prefix(chars, test_input.chars)
    given, expected = to_text(chars[at : at + WINDOW]), to_text(test_input.chars[at : at + WINDOW])
    line, last_line = run.line_of_char(heading + at), int(test_input.lines[-1])
    input_line = test_input.line_of_char(at)
    if not given:
        reached = test_input.line_of_char(at - 1)
        return Refusal(
            f"The run ends {'within' if reached == input_line else 'after'} line {reached} of {last_line} "
            f"of the test input, before {quote(expected, 12)}. It was probably cut short.",
            line=line,
        )
    if not expected:
        return Refusal(
            f"The run goes on with {quote(given, 12)} after the end of the test input. "
            "Something was probably appended to it, such as a log or a second copy.",
            line=line,
        )
    tolerance = f" At most {count(allowed, 'character')} may differ." if allowed else ""
    return Refusal(
        f"The run has {quote(given, 12)} where line {input_line} of the test input has {quote(expected, 12)}. "
        f"{_probable_cause(given, expected, len(chars), len(test_input.chars), at)}{tolerance}",
        line=line,
    )


def _probable_cause(given: str, expected: str, run_length: int, input_length: int, at: int) -> str:
    from rapidfuzz.distance import LCSseq

    if unicodedata.normalize("NFKC", given[0]) == unicodedata.normalize("NFKC", expected[0]):
        return "Full-width and half-width forms were probably converted: keep each character as it is."
    if given[0].casefold() == expected[0].casefold():
        return "The letter case was probably changed: keep each character as it is."
    if given[0] in "?\ufffd":
        return "Characters were probably lost by saving in a narrower encoding: save the file as UTF-8."
    if len(given) > 12 and given[:12] in expected:
        return "Text is missing there: a line was probably dropped."
    surplus = Counter(given) - Counter(expected)
    shared = LCSseq.similarity(given, expected[: len(given)])
    if run_length > input_length * 1.1 and all(map(str.isascii, surplus)) and shared > len(given) / 10:
        return "The run probably has tags or separators in it: put only white space between words."
    if len(expected) > 12 and expected[:12] in given:
        return "There is extra text there: a line was probably added, repeated or moved."
    if at < 40 and shared < min(len(given), len(expected)) * 0.4:
        return "The run is probably for another corpus or round, or in another encoding."
    if abs(run_length - input_length) <= input_length // CHARACTERS_PER_DIFFERENCE:
        return "Characters were probably converted, as between Simplified and Traditional script."
    if run_length < input_length:
        return f"The run is {count(input_length - run_length, 'character')} short: text was dropped or cut."
    return f"The run is {count(run_length - input_length, 'character')} too long: text was added."
