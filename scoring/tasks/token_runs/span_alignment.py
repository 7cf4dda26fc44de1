"""Lays entities over an input that has the same text in other tokens: spans over tokens, or tags over a text."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scoring.arrays import Ints, bounds_of, to_text
from scoring.formats.document import Document, Span, starts_and_ends
from scoring.formats.fields import IS_SOLID
from scoring.formats.tagged import Layout, Reader
from scoring.messages import gettext as _
from scoring.refusal import Refusal
from scoring.tasks.offsets import early_ends
from scoring.tasks.parts import entities
from scoring.tasks.parts.entities import Entities
from scoring.tasks.token_runs import character_alignment, run_layouts, token_alignment

Finder = Callable[[Document, Ints], Entities]


def read_aligned(
    text: str, reader: Reader, test_input: Document, find: Finder, notices: list[str]
) -> Document:
    """The run in the input's tokens."""

    def attempt(fitted: Reader, notices: list[str]) -> Document:
        return _laid_over(fitted(text), test_input, find, notices)

    try:
        run = token_alignment.read_aligned(text, reader, test_input, notices)
    except Refusal:
        has_spans = reader.layout(text) in (Layout.SPANS, Layout.XML)
        # Tags must keep the input's tokens, if it has any, and spans must keep its text, if it is one.
        if has_spans == (test_input.spans is not None):
            raise
        return run_layouts.first_fitting(reader, attempt, notices)
    notices += early_end_notice(run)
    return run


def early_end_notice(run: Document) -> list[str]:
    """Where spaces show the words, a span that stops before a word's last letter is seen without the truth."""
    if not run.spans:
        return []
    return early_ends.notices_in(to_text(run.chars), run.sentence_offsets, starts_and_ends(run.spans)[1])


def _laid_over(run: Document, test_input: Document, find: Finder, notices: list[str]) -> Document:
    """Offsets are compared without white space, which tokens lack."""
    solid_run = run.without_white_space()
    solid_input = test_input.without_white_space()
    if not character_alignment.align(solid_run, solid_input, []).is_exact:
        raise _other_text(solid_run, solid_input)
    notices += run_layouts.notices_of(run)
    spans = _tagged_spans(run, find) if run.tags else list(dict.fromkeys(run.spans or []))
    starts, ends = _solid_offsets(run)[starts_and_ends(spans)]
    bounds = _solid_offsets(test_input)[test_input.offsets]
    firsts = np.minimum(np.searchsorted(bounds, starts, side="right") - 1, len(test_input) - 1)
    afters = np.searchsorted(bounds, ends)
    is_whole = (bounds[firsts] == starts) & (bounds[afters] == ends) & (firsts < afters)
    if not is_whole.all():
        cut = _("Some spans begin or end within a token, and count as wrong. The first is on line {line}.")
        notices.append(cut.format(line=run.line_of_char(spans[is_whole.argmin()].start)))
        notices += early_ends.notices(bounds[afters] == ends + 1)
    # An empty span counts as predicted, and equals no true one.
    afters = np.where(is_whole, afters, firsts)
    laid = list(map(Span, firsts.tolist(), afters.tolist(), (span.label for span in spans)))
    return replace(test_input, tags=None, spans=laid)


def _tagged_spans(run: Document, find: Finder) -> list[Span]:
    """By character. Each keeps the type that its first token has, since the spans are mapped later."""
    names = find(run, run.sentences)
    written = entities.find(run, run.sentences, str)
    labels = [written.type_names[number] for number in written.token_types[names.starts].tolist()]
    return list(map(Span, run.offsets[names.starts].tolist(), run.offsets[names.ends].tolist(), labels))


def _solid_offsets(document: Document) -> Ints:
    return bounds_of(IS_SOLID.take(document.chars, mode="clip"))


def _other_text(run: Document, test_input: Document) -> Refusal:
    shared = min(len(run.chars), len(test_input.chars))
    first = int(np.append(run.chars[:shared] != test_input.chars[:shared], True).argmax())
    cause = _("The text differs here from line {line} of the input. Keep every character as it is.")
    return Refusal(cause.format(line=test_input.line_of_char(first)), line=run.line_of_char(first))
