"""Checks that a tagged run has the input's tokens, position by position."""

from collections.abc import Callable

import numpy as np

from scoring.arrays import Ints, ranges
from scoring.formats.document import Document
from scoring.formats.tagged import Reader
from scoring.limits import HEADING_LINES
from scoring.messages import gettext as _
from scoring.messages import ngettext, paragraph
from scoring.refusal import Refusal, quote
from scoring.tasks.token_runs import run_layouts, tags_alone

LEAST_MATCHING = 0.9


def read_aligned(text: str, reader: Reader, test_input: Document, notices: list[str]) -> Document:
    """Read a run that has the input's tokens, or only a tag for each of them."""

    def attempt(fitted: Reader, notices: list[str]) -> Document:
        return _below_title(text, lambda text: fitted(text).by_tagged_token(), test_input, notices)

    try:
        return run_layouts.first_fitting(reader, attempt, notices)
    except Refusal:
        if run := tags_alone.read(text, reader.wanted, test_input):
            return run
        raise


def _below_title(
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
        untitled = "\n" * heading + "\n".join(
            [*top[heading:], rest]
        )  # Blank lines keep the line numbers true.
        try:
            run = _checked(reader(untitled), test_input, notices)
        except Refusal:
            raise refusal from None
        notices.append(_("The title above the tokens, {title}, was left out.").format(title=quote(title)))
        return run


def _checked(run: Document, test_input: Document, notices: list[str]) -> Document:
    if not len(run):
        raise Refusal(_("The run is empty."))
    differing = _differing_tokens(run, test_input)
    if len(run) != len(test_input):
        raise _miscount(run, test_input, differing)
    if not len(differing):
        notices += run_layouts.notices_of(run)
        return run
    first = int(differing[0])
    if len(run) - len(differing) < LEAST_MATCHING * len(run):
        extent = _("In all, {count:,} of {total:,} tokens differ, and at most {share:.0%} may.").format(
            count=len(differing), total=len(run), share=1 - LEAST_MATCHING
        )
        cause = _cause_of_other_tokens(run, test_input, first)
        raise Refusal(paragraph(_contrast(run, test_input, first), extent, cause), line=int(run.lines[first]))
    notices += run_layouts.notices_of(run)
    notices.append(
        ngettext(
            "The run spells {count:,} token otherwise than the input; the first is on line {line}: "
            "{given} for {expected}. Tags were matched by position.",
            "The run spells {count:,} tokens otherwise than the input; the first is on line {line}: "
            "{given} for {expected}. Tags were matched by position.",
            len(differing),
        ).format(
            count=len(differing),
            line=run.lines[first],
            given=quote(run.token(first)),
            expected=quote(test_input.token(first)),
        )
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
    return _("The run has {given} where line {line} of the input has {expected}.").format(
        given=quote(run.token(index)), line=test_input.lines[index], expected=quote(test_input.token(index))
    )


def _miscount(run: Document, test_input: Document, differing: Ints) -> Refusal:
    counts = ngettext(
        "The run has {count:,} token and the input has {expected:,}.",
        "The run has {count:,} tokens and the input has {expected:,}.",
        len(run),
    ).format(count=len(run), expected=len(test_input))
    shared = min(len(run), len(test_input))
    # A respelled token stands alone. After a lost or added one, nearly all that follow differ too.
    following = np.searchsorted(differing, differing + 10) - np.arange(len(differing))
    shifts = differing[following >= 0.7 * np.minimum(10, shared - differing)]
    if len(shifts):
        first = int(shifts[0])
        if first == 0 and run.token(0)[0] != test_input.token(0)[0] and not _is_shifted(run, test_input):
            cause = _("The run is probably for another corpus or round.")
        elif len(run) < len(test_input):
            cause = _("Tokens were probably dropped or joined there, as a model's length limit does.")
        else:
            cause = _("Tokens were probably added or split there, as a subword tokenizer does.")
        return Refusal(
            paragraph(counts, _contrast(run, test_input, first), cause), line=int(run.lines[first])
        )
    if len(run) < len(test_input):
        cause = _(
            "It ends before {expected}, on line {line} of the input, so it was probably cut short."
        ).format(expected=quote(test_input.token(shared)), line=test_input.lines[shared])
        return Refusal(paragraph(counts, cause), line=int(run.lines[-1]))
    cause = _(
        "It goes on with {given} after the end of the input, so something was probably appended to it."
    ).format(given=quote(run.token(shared)))
    return Refusal(paragraph(counts, cause), line=int(run.lines[shared]))


def _is_shifted(run: Document, test_input: Document) -> bool:
    expected = _opening_tokens(test_input)
    return len(_opening_tokens(run) & expected) * 2 > len(expected)


def _opening_tokens(document: Document) -> set[str]:
    return {document.token(index) for index in range(min(20, len(document)))}


def _cause_of_other_tokens(run: Document, test_input: Document, index: int) -> str:
    expected = test_input.token(index)
    if run.tags and run.tags.names[run.tags.ids[index]] == expected:
        return _("The columns are probably swapped: put the token first and the tag last.")
    if run.token(index).casefold() == expected.casefold():
        return _("The letter case was probably changed: keep each token as it is.")
    if run.token(index).isdigit():
        return _("The first column probably numbers the lines: put the token first.")
    return _("The run is probably for another corpus, in another order, or converted to another script.")
