"""Checks that a tagged run has the test input's tokens, position by position."""

from collections.abc import Callable

import numpy as np

from scoring.arrays import Ints, ranges
from scoring.formats.document import Document
from scoring.refusal import Refusal, count, quote

LEAST_MATCHING = 0.9
HEADING_LINES = 5


def read_aligned(
    text: str, reader: Callable[[str], Document], test_input: Document, notices: list[str]
) -> Document:
    """Read a run that fits the input, leaving out a title above it."""
    try:
        return _checked(reader(text), test_input, notices)
    except Refusal as refusal:
        *top, rest = text.split("\n", HEADING_LINES)
        first_token = test_input.token(0)
        heading = next((number for number, line in enumerate(top) if line.startswith(first_token)), 0)
        title = " ".join(top[:heading]).strip()
        if not title:
            raise
        try:
            run = _checked(reader("\n".join([""] * heading + top[heading:] + [rest])), test_input, notices)
        except Refusal:
            raise refusal from None
        notices.append(f"The title above the tokens, {quote(title)}, was left out.")
        return run


def _checked(run: Document, test_input: Document, notices: list[str]) -> Document:
    if not len(run):
        raise Refusal("The run is empty.")
    differing = _differing_tokens(run, test_input)
    if len(run) != len(test_input):
        raise _miscount(run, test_input, differing)
    if not len(differing):
        notices += run.repairs
        return run
    first = int(differing[0])
    if len(run) - len(differing) < LEAST_MATCHING * len(run):
        raise Refusal(
            f"{_contrast(run, test_input, first)} In all, {len(differing):,} of {len(run):,} tokens differ, "
            f"and at most {1 - LEAST_MATCHING:.0%} may. {_cause_of_other_tokens(run, test_input, first)}",
            line=int(run.lines[first]),
        )
    notices += run.repairs
    notices.append(
        f"The run spells {count(len(differing), 'token')} otherwise than the test input; the first is on line "
        f"{run.lines[first]}: {quote(run.token(first))} for {quote(test_input.token(first))}. "
        "Tags were matched by position."
    )
    return run


def _differing_tokens(run: Document, test_input: Document) -> Ints:
    if np.array_equal(run.offsets, test_input.offsets) and np.array_equal(run.chars, test_input.chars):
        return np.empty(0, np.intp)
    shared = min(len(run), len(test_input))
    lengths = np.diff(run.offsets[: shared + 1])
    differs = lengths != np.diff(test_input.offsets[: shared + 1])
    alike = np.flatnonzero(~differs)
    given = run.chars[ranges(run.offsets[alike], lengths[alike])]
    expected = test_input.chars[ranges(test_input.offsets[alike], lengths[alike])]
    differs[np.repeat(alike, lengths[alike])[given != expected]] = True
    return np.flatnonzero(differs)


def _contrast(run: Document, test_input: Document, index: int) -> str:
    return (
        f"The run has {quote(run.token(index))} where line {test_input.lines[index]} of the test input "
        f"has {quote(test_input.token(index))}."
    )


def _miscount(run: Document, test_input: Document, differing: Ints) -> Refusal:
    counts = f"The run has {count(len(run), 'token')} and the test input has {len(test_input):,}."
    shared = min(len(run), len(test_input))
    # A respelled token stands alone. After a lost or added one, nearly all that follow differ too.
    following = np.searchsorted(differing, differing + 10) - np.arange(len(differing))
    shifts = differing[following >= 0.7 * np.minimum(10, shared - differing)]
    if len(shifts):
        first = int(shifts[0])
        if first == 0 and run.token(0)[0] != test_input.token(0)[0] and not _is_shifted(run, test_input):
            cause = "The run is probably for another corpus or round."
        elif len(run) < len(test_input):
            cause = "Tokens were probably dropped or joined there, as a model's length limit does."
        else:
            cause = "Tokens were probably added or split there, as a subword tokenizer does."
        return Refusal(f"{counts} {_contrast(run, test_input, first)} {cause}", line=int(run.lines[first]))
    if len(run) < len(test_input):
        return Refusal(
            f"{counts} It ends before {quote(test_input.token(shared))}, on line {test_input.lines[shared]} "
            "of the test input, so it was probably cut short.",
            line=int(run.lines[-1]),
        )
    return Refusal(
        f"{counts} It goes on with {quote(run.token(shared))} after the end of the test input, "
        "so something was probably appended to it.",
        line=int(run.lines[shared]),
    )


def _is_shifted(run: Document, test_input: Document) -> bool:
    given, expected = ({doc.token(i) for i in range(min(20, len(doc)))} for doc in (run, test_input))
    return len(given & expected) * 2 > len(expected)


def _cause_of_other_tokens(run: Document, test_input: Document, index: int) -> str:
    expected = test_input.token(index)
    if run.tags and run.tags.names[run.tags.ids[index]] == expected:
        return "The columns are probably swapped: put the token first and the tag last."
    if run.token(index).casefold() == expected.casefold():
        return "The letter case was probably changed: keep each token as it is."
    if run.token(index).isdigit():
        return "The first column probably numbers the lines: put the token first."
    return "The run is probably for another corpus, in another order, or converted to another script."
