"""A field of spans: [[0, 4]], [[0, 4, "ORG"]], [{"start": 0, "end": 4, "label": "ORG"}] or [0, 1, 2, 3]."""

import ast
import json
import warnings
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from scoring import limits
from scoring.arrays import Ints, intern
from scoring.formats import brackets
from scoring.formats.records.printed import without_numpy_types
from scoring.formats.records.table import as_text
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote

START_KEYS = ("start", "start_offset", "begin", "start_char")
END_KEYS = ("end", "end_offset", "end_char")
TYPE_KEYS = ("label", "type", "labels", "entity_group", "tag")
LONGEST_LITERAL = 100_000  # Python's parser takes a hundred times a literal's size in memory.
LARGEST_OFFSET = 2**31


class Marks(NamedTuple):
    """One element for each span. Offsets count from the start of its item's text."""

    items: Ints
    starts: Ints
    ends: Ints
    types: Ints
    type_names: list[str]  # Spans without types have the one type "".


def read(cells: list[Any], lines: Sequence[int]) -> Marks:
    if set(map(type, cells)) != {list}:
        cells = _lists(cells, lines)
    counts = np.fromiter(map(len, cells), np.intp, len(cells))
    items = np.repeat(np.arange(len(cells)), counts)
    members = list(chain.from_iterable(cells))
    kinds = set(map(type, members))
    if kinds == {int} and 0 <= min(members) <= max(members) < LARGEST_OFFSET:
        return _of_characters(items, np.array(members), counts, lines)
    starts, ends, labels = _plain_columns(members, kinds) or _columns(members, items, lines)
    types, type_names = intern(labels) if labels else (np.zeros(len(items), np.intp), [""])
    if "" in type_names and len(type_names) > 1:
        line = lines[items[np.argmax(types == type_names.index(""))]]
        raise Refusal(_("A span here has no type, and other spans have one."), line=line)
    if len(type_names) > limits.ENTITY_TYPES:
        cause = _(
            "The spans have more types than the limit of {limit}. Is their third value a text or a score?"
        )
        raise Refusal(cause.format(limit=limits.ENTITY_TYPES))
    return Marks(items, starts, ends, types, type_names)


def _lists(cells: list[Any], lines: Sequence[int]) -> list[Any]:
    """A table holds each list as text. Its empty cell has no spans."""
    lists = [_parsed(cell) if isinstance(cell, str) else cell for cell in cells]
    for spans, cell, line in zip(lists, cells, lines, strict=True):
        if not isinstance(spans, list | tuple):
            cause = _(
                "This item has {value} for its spans. Give a list such as [[0, 4], [9, 12]], or [] for none."
            )
            raise Refusal(cause.format(value=quote(as_text(cell) or "null")), line=line)
    return lists


def _parsed(cell: str) -> Any:
    """JSON, or Python's way to print a list, with tuples and single quotation marks."""
    if any(brackets.excess(cell)):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads(cell.strip() or "[]")
    if len(cell) > LONGEST_LITERAL or not cell.lstrip().startswith("["):
        return None
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.literal_eval(without_numpy_types(cell.strip()))
    return None


def _of_characters(items: Ints, offsets: Ints, counts: Ints, lines: Sequence[int]) -> Marks:
    """Neighbouring characters make one span."""
    is_pairs = bool(((counts == 0) | (counts == 2)).all())
    if is_pairs and (is_apart := offsets[1::2] - offsets[::2] > 1).any():
        first = 2 * is_apart.argmax()
        cause = _(
            "It is unclear whether [{start}, {end}] is one span or two characters. "
            "Write a span inside a list of spans: [[{start}, {end}]]."
        )
        raise Refusal(cause.format(start=offsets[first], end=offsets[first + 1]), line=lines[items[first]])
    stride = 2 * LARGEST_OFFSET
    places = np.sort(items * stride + offsets)
    is_edge = np.concatenate(([True], np.diff(places) > 1, [True]))
    span_items, starts = np.divmod(places[is_edge[:-1]], stride)
    return Marks(span_items, starts, places[is_edge[1:]] % stride + 1, np.zeros_like(starts), [""])


def _plain_columns(members: list[Any], kinds: set[type]) -> tuple[Ints, Ints, list[str]] | None:
    """The quick way, for spans that are all written alike and have no fault."""
    if kinds == {list} and (widths := set(map(len, members))) in ({2}, {3}):
        [width] = widths
        values = list(chain.from_iterable(members))
        starts, ends, labels = values[::width], values[1::width], values[2::3] if width == 3 else []
    elif kinds == {dict} and set(map(len, members)) == {3}:
        starts, ends, labels = ([member.get(key) for member in members] for key in ("start", "end", "label"))
    else:
        return None
    if set(map(type, starts)) | set(map(type, ends)) != {int} or set(map(type, labels)) - {str}:
        return None
    with suppress(OverflowError):
        offsets = np.array([starts, ends], dtype=np.int32).astype(np.intp)
        return offsets[0], offsets[1], list(map(str.strip, labels))
    return None


def _columns(members: list[Any], items: Ints, lines: Sequence[int]) -> tuple[Ints, Ints, list[str]]:
    spans = [_span(member, lines[item]) for member, item in zip(members, items.tolist(), strict=True)]
    offsets = np.array([span[:2] for span in spans], dtype=np.intp).reshape(-1, 2)
    return offsets[:, 0], offsets[:, 1], [span[2] for span in spans]


def _span(member: Any, line: int) -> tuple[int, int, str]:
    parts = member
    if isinstance(member, dict):
        if "prob" in member:
            raise Refusal(
                _("These spans have probabilities. Give only the spans that are chosen."), line=line
            )
        parts = [
            next((member[key] for key in keys if key in member), "")
            for keys in (START_KEYS, END_KEYS, TYPE_KEYS)
        ]
    match parts:
        case [start, end] | [start, end, None] if _is_offset(start) and _is_offset(end):
            return int(start), int(end), ""
        case [start, end, (str() | int()) as label] | [start, end, [str() as label]] if (
            _is_offset(start) and _is_offset(end) and str(label).isprintable()
        ):
            return int(start), int(end), str(label).strip()
    cause = _(
        "{value} is not a span. Write [start, end] or [start, end, type], with whole numbers for the offsets."
    )
    raise Refusal(cause.format(value=quote(_spelled(member), 60)), line=line)


def _is_offset(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < LARGEST_OFFSET and value % 1 == 0


def _spelled(member: Any) -> str:
    with suppress(TypeError, ValueError):
        return json.dumps(member, ensure_ascii=False)
    return "…"
