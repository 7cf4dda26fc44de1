"""Records in JSON: an object a line, a list of objects, or one object that holds them by id or by field."""

import json
import re
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from scoring import limits
from scoring.formats import json_values
from scoring.formats.records.header import ID_NAME, LABEL_NAME
from scoring.formats.records.table import Records
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote

OBJECT = r"""\{\s*+(?:"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')\s*+:"""
SCALAR = r"""(?:"(?:[^"\\\n]|\\.)*+"|-?\d[\d.eE+-]*+|true|false|null)"""
# A text may open with a bracket, as "[Applause] Thank you." does.
OPENING = re.compile(
    rf"\s*+(?:(?:\[\s*+)?{OBJECT}|\[\s*+\[\s*+\[|\[\s*+(?:\[\s*+)?{SCALAR}\s*+(?:,\s*+{SCALAR}|\]\s*+\Z))"
)
BRACKET = re.compile(r"\s*+[{\[]")
COMMENTS = re.compile(r"(?:\s*+(?:#|//)[^\n]*+\n){1,10}")
MOST_NESTED_FIELDS = 100  # An object with more keys is a value, such as counts of words.


def recognises(text: str) -> bool:
    return OPENING.match(text, _after_comments(text)) is not None


def read(text: str) -> Records:
    """The fields of a nested object are named as in `answers.text`."""
    if start := _after_comments(text):
        text = "\n" * text.count("\n", 0, start) + text[start:]  # Blank lines keep the line numbers true.
    if has_several_lines(text):
        lines, values = json_values.read_every_line(text)
        return _of_values(values, lines, len(text))
    value = json_values.read(text)
    if isinstance(value, dict):
        return _of_object(value, len(text))
    return _of_values(value, range(1, len(value) + 1), len(text))


def write(records: Records) -> str:
    names = [records.name(place) for place in records.places]
    rows = zip(*records.columns, strict=True)
    return "".join(json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False) + "\n" for row in rows)


def _after_comments(text: str) -> int:
    comments = COMMENTS.match(text)
    return comments.end() if comments else 0


def has_several_lines(text: str) -> bool:
    """Whether the first line is in brackets, and the next opens with one. The first can be the whole file."""
    opening = BRACKET.match(text)
    end = text.find("\n", opening.end()) if opening else -1
    if end < 0 or not BRACKET.match(text, end):
        return False
    return text[:end].rstrip(" \t\r").endswith(("}", "]"))


def _of_object(whole: dict[str, Any], characters: int) -> Records:
    values = list(whole.values())
    has_ids = any(map(ID_NAME.fullmatch, whole))
    has_field_names = has_ids or any(map(LABEL_NAME.fullmatch, whole))
    lists = [value for value in values if isinstance(value, list)]
    lists_of_records = [value for value in lists if value and isinstance(value[0], dict)]
    is_one_record = has_ids or isinstance(whole.get("text"), str)
    is_by_id = len(whole) > 1 and all(map(_has_digit, whole))
    if len(lists_of_records) == 1 and not (is_one_record or is_by_id):  # As in {"version": 1, "data": [...]}.
        [records] = lists_of_records
        return _of_values(records, range(1, len(records) + 1), characters)
    tables = [name for name, value in whole.items() if _is_table(value)]
    if len(tables) > 1 and not has_field_names and not all(map(_has_digit, whole)):
        cause = _(
            "The file holds several lists of records, such as {first} and {second}. Save one of them alone."
        )
        raise Refusal(cause.format(first=quote(tables[0]), second=quote(tables[1])))
    if (has_field_names or _is_indexed(values)) and (columns := _as_columns(values)):
        return _flattened(list(whole), columns, range(1, len(columns[0]) + 1), characters)
    # Ids nearly always hold digits, and the names of fields seldom all do.
    if has_field_names or is_one_record or (lists and not all(map(_has_digit, whole))):
        return _of_values([whole], [1], characters)
    by_id = _of_values(values, range(1, len(values) + 1), characters, are_values=True)
    return Records(["id", *(by_id.header or ["answer"])], [list(whole), *by_id.columns], by_id.lines, None)


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 10 and isinstance(value[0], dict | list)


def _is_indexed(values: list[Any]) -> bool:
    return len(values) > 1 and all(isinstance(value, dict) and "0" in value for value in values)


def _has_digit(key: str) -> bool:
    return any(map(str.isdigit, key))


def _as_columns(values: list[Any]) -> list[list[Any]] | None:
    """As pandas writes a table: a list for each field, or an object from the rows' numbers."""
    if all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):
        values = [[value[row] for row in values[0]] for value in values]
    is_table = all(isinstance(value, list) and len(value) == len(values[0]) > 0 for value in values)
    return values if is_table else None


def _of_values(values: list[Any], lines: Sequence[int], characters: int, are_values: bool = False) -> Records:
    if not values:
        raise Refusal(_("The file has no rows of data."))
    types = set(map(type, values))
    if types == {dict}:
        names = _keys(values)
        _refuse_too_many_fields(len(names), len(values), characters)
        return _flattened(names, [_column(values, name) for name in names], lines, characters)
    if dict in types:
        line = next(line for line, value in zip(lines, values, strict=True) if not isinstance(value, dict))
        raise Refusal(_("This record is not an object, as the others are."), line=line)
    if types == {list} and not are_values and len(set(map(len, values))) == 1 and values[0]:
        _refuse_too_many_fields(len(values[0]), len(values), characters)
        return Records(None, list(map(list, zip(*values, strict=True))), lines, None)
    return Records(None, [values], lines, None)


def _keys(objects: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(objects)))


def _column(objects: list[dict[str, Any]], name: str) -> list[Any]:
    return list(map(dict.get, objects, repeat(name)))


def _flattened(names: list[str], columns: list[list[Any]], lines: Sequence[int], characters: int) -> Records:
    if not names:
        raise Refusal(_("The file has no rows of data."))
    header: list[str] = []
    flat_columns = []
    for name, column in zip(names, columns, strict=True):
        is_nested = isinstance(column[0], dict) and set(map(type, column)) == {dict}
        inner_names = _keys(column) if is_nested else []
        if 0 < len(inner_names) <= MOST_NESTED_FIELDS:
            _refuse_too_many_fields(len(header) + len(inner_names), len(column), characters)
            header += [f"{name}.{inner}" for inner in inner_names]
            flat_columns += [_column(column, inner) for inner in inner_names]
        else:
            header.append(name)
            flat_columns.append(column)
    return Records(header, flat_columns, lines, None)


def _refuse_too_many_fields(fields: int, records: int, characters: int) -> None:
    if fields > limits.TABLE_COLUMNS or fields * records > 2 * characters + 100:
        cause = _("The table has {width:,} columns, and most rows lack most of them.")
        raise Refusal(cause.format(width=fields))
