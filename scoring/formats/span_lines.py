"""JSON Lines of spans: {"text": …, "spans": [{"start": 0, "end": 4, "label": "ORG"}]}. Spans may nest."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from scoring.arrays import bounds_of, to_codes, to_text
from scoring.formats import json_values
from scoring.formats.document import Document, Span
from scoring.messages import gettext as _
from scoring.refusal import Refusal

OPENING = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:')


def recognises(text: str) -> bool:
    return OPENING.match(text) is not None


def read(text: str, *, with_spans: bool = True) -> Document:
    """Every character is a token, white space too."""
    texts, lines, spans = [], [], []
    offset = 0
    # The same records in one list are numbered as if each had a line.
    is_list = text.lstrip().startswith("[")
    records = enumerate(json_values.read(text), 1) if is_list else json_values.read_lines(text)
    for number, record in records:
        if not isinstance(record, dict) or not isinstance(record.get("text"), str):
            raise Refusal(_('Each line must be an object with a "text".'), line=number)
        if with_spans:
            if not isinstance(record.get("spans"), list):
                raise Refusal(_('This line has no list of "spans". Give [] for none.'), line=number)
            spans += [_span(span, len(record["text"]), offset, number) for span in record["spans"]]
        if record["text"]:
            texts.append(record["text"])
            lines.append(number)
            offset += len(record["text"])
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


def _span(span: Any, length: int, offset: int, line: int) -> Span:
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
