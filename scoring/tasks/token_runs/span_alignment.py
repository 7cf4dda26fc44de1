"""Lays entities over an input that has the same text in other tokens: spans over tokens, or tags over a text."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scoring.arrays import Bools, Ints, bounds_of, to_text
from scoring.formats.document import Document, Span, starts_and_ends
from scoring.formats.fields import IS_SOLID
from scoring.formats.tagged import Layout, Reader
from scoring.messages import gettext as _
from scoring.refusal import Refusal
from scoring.tasks.parts import entities
from scoring.tasks.parts.entities import Entities
from scoring.tasks.token_runs import character_alignment, run_layouts, token_alignment

# Two letters of a script that puts spaces between its words. Thai, Lao, Tibetan and Burmese lie in the gap.
LETTERS = re.compile(r"[^\W_\u0e00-\u109f\u1780-\u17ff\u2e80-\U0010ffff]{2}")
MOST = 0.8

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
    text = to_text(run.chars)
    sentence_ends = set(run.sentence_offsets.tolist())

    def is_in_word(offset: int) -> bool:
        return offset not in sentence_ends and LETTERS.match(text, offset - 1) is not None

    return _early_ends(
        np.array([is_in_word(end) and not is_in_word(end + 1) for _start, end, _type in run.spans])
    )


def _early_ends(is_early: Bools) -> list[str]:
    if len(is_early) < 2 or is_early.mean() < MOST:
        return []
    return [
        _(
            "The spans end one character before the end of a word, so they probably count as wrong. "
            "A span's end is the offset after its last character."
        )
    ]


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
        notices += _early_ends(bounds[afters] == ends + 1)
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
