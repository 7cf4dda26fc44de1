"""JSON Lines of spans: {"text": …, "spans": [{"start": 0, "end": 4, "label": "ORG"}]}. Spans may nest."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from scoring.arrays import bounds_of, to_codes, to_text
from scoring.formats import brackets, json_values
from scoring.formats.document import Document, Span
from scoring.formats.records.roles import NO_ROLES, Roles, spell
from scoring.formats.tokens.headings import TOKEN_NAME
from scoring.messages import gettext as _
from scoring.refusal import Refusal, Unsettled, quote

OPENING = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:')


def recognises(text: str) -> bool:
    return OPENING.match(text) is not None


def has_spans(text: str, roles: Roles) -> bool:
    """Whether the first record is a text, with or without spans, and not a token or a list of tokens."""
    if any(brackets.excess(text)):
        return True  # Reading refuses it.
    try:
        record, _end = json.JSONDecoder().raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        return True  # Reading names the fault.
    if any(TOKEN_NAME.fullmatch(name) and isinstance(value, dict) for name, value in record.items()):
        return False  # A table as pandas writes it, with an object for each field.
    has_tokens = any(name != "text" and TOKEN_NAME.fullmatch(name) for name in record)
    if isinstance(record.get("text"), str) and isinstance(spans := record.get("spans"), list):
        # WikiANN's spans are strings that only repeat its tags.
        are_repeats = has_tokens and any(isinstance(span, str) for span in spans)
        if not (roles.text or are_repeats):
            return True
    lists = {name: value for name, value in record.items() if isinstance(value, list)}
    named = [value for name, value in lists.items() if name.casefold() in map(str.casefold, roles.answer)]
    if named and not any(isinstance(entry, str | int) for entry in named[0][:1]):
        return True
    return not (has_tokens or any(value and isinstance(value[0], str | int) for value in lists.values()))


def records(text: str) -> Iterator[tuple[int, Any]]:
    # The same records in one list are numbered as if each had a line.
    is_list = text.lstrip().startswith("[")
    return enumerate(json_values.read(text), 1) if is_list else json_values.read_lines(text)


def text_field(names: Sequence[str], roles: Roles) -> str:
    return _field(names, "text", roles.text or "text")


def spans_field(names: Sequence[str], roles: Roles) -> str:
    if roles.answer:
        return _field(names, "answer", ",".join(roles.answer))
    return _field(names, "answer", "entities" if "entities" in names and "spans" not in names else "spans")


def read(text: str, roles: Roles = NO_ROLES, *, with_spans: bool = True) -> Document:
    """Every character is a token, white space too."""
    texts, lines, spans = [], [], []
    offset = 0
    text_name = spans_name = None
    for number, record in records(text):
        if isinstance(record, dict) and text_name is None:
            text_name = text_field(list(record), roles)
            spans_name = spans_field(list(record), roles) if with_spans else None
        if not isinstance(record, dict) or not isinstance(sentence := record.get(text_name), str):
            raise Refusal(_('Each line must be an object with a "text".'), line=number)
        if with_spans:
            if not isinstance(record.get(spans_name), list):
                raise Refusal(_('This line has no list of "spans". Give [] for none.'), line=number)
            spans += [_span(span, len(sentence), offset, number) for span in record[spans_name]]
        if sentence:
            texts.append(sentence)
            lines.append(number)
            offset += len(sentence)
    lengths = np.array([len(text) for text in texts], dtype=np.intp)
    token_lines = np.repeat(np.array(lines, dtype=np.intp), lengths)
    return Document(
        to_codes("".join(texts)), np.arange(offset + 1), bounds_of(lengths), token_lines, spans=spans
    )


def write(document: Document, spans: Iterable[Span] | None) -> str:
    """Without spans, this is the input."""
    text = to_text(document.chars)
    bounds = document.sentence_offsets.tolist()
    records: list[dict[str, Any]] = [{"text": text[start:end]} for start, end in pairwise(bounds)]
    if spans is not None:
        for record in records:
            record["spans"] = []
        for start, end, label in sorted(spans):
            sentence = bisect_right(bounds, start) - 1
            offset = bounds[sentence]
            records[sentence]["spans"].append({"start": start - offset, "end": end - offset, "label": label})
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def write_tokens(document: Document, names: Iterable[Span]) -> str:
    """Write spans that count tokens. Unless every token is one character, spaces go between them."""
    if len(document) < len(document.chars):
        gaps = np.ones(len(document), dtype=np.intp)
        gaps[document.sentences[1:] - 1] = 0
        chars = np.insert(document.chars, document.offsets[1:][gaps > 0], ord(" "))
        document = replace(document, chars=chars, offsets=document.offsets + bounds_of(gaps))
        ends = document.offsets[1:] - gaps
    else:
        ends = document.offsets[1:]
    spans = (Span(int(document.offsets[first]), int(ends[after - 1]), label) for first, after, label in names)
    return write(document, spans)


def _field(names: Sequence[str], option: str, wanted: str) -> str:
    found = [name for name in names if name.casefold() == wanted.casefold()]
    if not found:
        cause = _(
            "The first record has no field {name}. Add it, or name one with the option {option}: {fields}."
        )
        raise Unsettled(cause.format(name=quote(wanted), option=option, fields=spell(names)), option, names)
    return wanted if wanted in found else found[0]


def _with_usual_keys(span: dict[str, Any]) -> dict[str, Any]:
    match span:
        case (
            {"span": [start, end]} | {"start_offset": start, "end_offset": end} | {"start": start, "end": end}
        ):
            return {"start": start, "end": end, "label": span.get("label", span.get("type"))}
    return span


def _span(span: Any, length: int, offset: int, line: int) -> Span:
    if isinstance(span, list) and len(span) == 3:  # As spaCy and doccano write it.
        span = dict(zip(("start", "end", "label"), span, strict=True))
    if isinstance(span, dict) and not span.keys() >= {"start", "end", "label"}:
        span = _with_usual_keys(span)
    match span:
        case {"start": int() | float() as start, "end": int() | float() as end, "label": str(label)} if (
            label.strip() and start % 1 == end % 1 == 0
        ):
            if not 0 <= start < end <= length:
                raise Refusal(
                    _(
                        "The span from {start} to {end} does not lie in the text, which has {length} "
                        "characters. Offsets count characters, not bytes or tokens, "
                        "from 0 and with the end excluded."
                    ).format(start=start, end=end, length=length),
                    line=line,
                )
            return Span(offset + int(start), offset + int(end), label.strip())
    raise Refusal(_('Each span needs whole numbers for "start" and "end", and a "label".'), line=line)
