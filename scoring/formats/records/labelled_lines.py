"""Lines that open with their label: fastText's `__label__sport The match…`, and `3 The match…`."""

import re
from dataclasses import replace

from scoring.formats.records.table import NO_SEPARATOR, Records

FASTTEXT_MARK = "__label__"
FASTTEXT = re.compile(rf"((?:{FASTTEXT_MARK}\S++\s*+)++)(?:, )?(.*)", re.S)
NUMBERED = re.compile(r"([-+]?\d{1,3}) +(\S+ .*)", re.S)
FEWEST_LINES = 10


def has_fasttext_labels(text: str) -> bool:
    return text[:1000].lstrip().startswith(FASTTEXT_MARK)


def split(records: Records) -> Records:
    """Lines of one field become a label and a text, if all are plainly that. Several labels become a list."""
    if records.separator != NO_SEPARATOR or records.header:
        return records
    [lines] = records.columns
    pattern = FASTTEXT if has_fasttext_labels(lines[0]) else NUMBERED
    if not all(map(pattern.fullmatch, lines)):
        return records
    labels, texts = zip(
        *(match.groups() for line in lines if (match := pattern.fullmatch(line))), strict=True
    )
    if pattern is FASTTEXT:
        names = [[name.removeprefix(FASTTEXT_MARK) for name in label.split()] for label in labels]
        values = names if max(map(len, names)) > 1 else [name for [name] in names]
        return _with_columns(records, values, list(texts))
    has_few_labels = len(lines) >= FEWEST_LINES and 2 * len(set(labels)) <= len(lines) < 2 * len(set(texts))
    return _with_columns(records, list(labels), list(texts)) if has_few_labels else records


def _with_columns(records: Records, labels: list[list[str]] | list[str], texts: list[str]) -> Records:
    separator = None if isinstance(labels[0], list) else "\t"  # Only JSON's records hold lists.
    columns = [labels, texts] if any(texts) else [labels]
    header = ["label", "text"][: len(columns)]
    return replace(
        records, header=header, columns=columns, separator=separator, origin="A label, then its text"
    )
