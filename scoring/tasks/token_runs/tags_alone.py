"""A run that has only a tag for each token of the input: a tag a line, a sentence a line, or lists in JSON."""

import re
from dataclasses import replace

import numpy as np

from scoring.arrays import intern
from scoring.formats import columns, segmented, tagged
from scoring.formats.document import Document, Tags
from scoring.formats.markup import bakeoff_xml
from scoring.formats.records import json_records
from scoring.formats.records.roles import NO_ROLES
from scoring.formats.tokens import comments, lists, tag_shapes
from scoring.formats.tokens.choice import MANY_TAGS, Wanted, numeric_tags
from scoring.formats.tokens.headings import TAG_NAME, TOKEN_NAME
from scoring.messages import gettext as _
from scoring.messages import paragraph
from scoring.refusal import Refusal

BLANK_LINE = re.compile(r"^[^\S\n]++$", re.M)


def read(text: str, wanted: Wanted, test_input: Document) -> Document | None:
    """The input with the run's tags, or None if the run is of another kind."""
    is_json = json_records.recognises(text)
    run = _of_lists(text) if is_json else _of_lines(text, wanted, test_input)
    if not run:
        return None
    tags = Tags(*intern(run.tokens()))
    if not _are_tags(tags, wanted, test_input):
        return None
    _refuse_other_sentences(run, test_input)
    return replace(test_input, lines=run.lines, tags=tags, spans=None)


def _of_lists(text: str) -> Document | None:
    try:
        table = lists.read(text, NO_ROLES)
    except Refusal:
        return None
    name = table.top.name(0)
    if len(table.columns) > 1 or TOKEN_NAME.fullmatch(name) or not len(table):
        return None
    if table.numeric_places:
        raise numeric_tags(name, int(table.lines[0]))
    return Document(*table.spelled(0), np.append(table.openers, len(table)), table.lines)


def _of_lines(text: str, wanted: Wanted, test_input: Document) -> Document | None:
    if bakeoff_xml.recognises(text) or tagged.has_inline_tags(text):
        return None
    bare = comments.without_others(comments.without_pairs(text))
    bare = BLANK_LINE.sub("", bare)  # No tag is a space.
    by_line = columns.read_tokens(bare)
    if len(by_line) == len(test_input) + 1 and TAG_NAME.fullmatch(by_line.token(0)):
        by_line = columns.read_tokens(bare.replace(by_line.token(0), "", 1))
    by_field = segmented.read(bare)
    if len(by_field) <= len(by_line) + 1:
        return by_line
    if np.array_equal(by_field.sentences, test_input.sentences):
        return by_field
    # Only an entity's type may hold a space.
    is_tag_a_line = wanted is Wanted.ENTITIES and all(map(_is_spaced_tag, by_line.vocabulary))
    return by_line if is_tag_a_line else None


def _is_spaced_tag(line: str) -> bool:
    return "\t" not in line and (" " not in line or tag_shapes.PREFIXED.fullmatch(line) is not None)


def _are_tags(tags: Tags, wanted: Wanted, test_input: Document) -> bool:
    """They are not if the run is the input itself, or other tokens."""
    if wanted is Wanted.ENTITIES:
        return tag_shapes.holds_entities(tags) or all(map(str.isdecimal, tags.names))
    cells = map(tags.names.__getitem__, tags.ids.tolist())
    tokens = sum(cell == token for cell, token in zip(cells, test_input.tokens(), strict=False))
    has_fields = any(len(name.split()) > 1 for name in tags.names)
    is_varied = len(tags.names) > max(MANY_TAGS, len(tags.ids) / 5)
    return not (2 * tokens > len(tags.ids) or has_fields or is_varied)


def _refuse_other_sentences(run: Document, test_input: Document) -> None:
    """With no tokens to compare, only the lengths of the sentences show that no tag has slipped."""
    has_sentences = 2 < len(run.sentences) <= len(run)
    is_complete = len(run) == len(test_input)
    if is_complete and (not has_sentences or np.array_equal(run.sentences, test_input.sentences)):
        return
    counts = _("The run has tags alone, so it needs one for each token. Tags: {tags:,}; tokens: {tokens:,}.")
    counts = counts.format(tags=len(run), tokens=len(test_input))
    shared = min(len(run.sentences), len(test_input.sentences))
    differs = run.sentences[:shared] != test_input.sentences[:shared]
    if not (has_sentences and differs.any()):
        raise Refusal(counts, line=int(run.lines[-1]))
    first = run.sentences[differs.argmax() - 1]
    place = _("This sentence is not as long as the one that starts on line {line} of the input.")
    raise Refusal(paragraph(counts, place.format(line=test_input.lines[first])), line=int(run.lines[first]))
