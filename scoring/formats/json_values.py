"""JSON and JSON Lines, with line numbers on errors and a limit on nesting."""

import json
import re
from collections.abc import Iterator
from typing import Any

from scoring import limits
from scoring.formats.lines import line_at
from scoring.messages import gettext as _
from scoring.messages import paragraph
from scoring.refusal import Refusal, quote

ODD_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def read(text: str, first_line: int = 1) -> Any:
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = (
            _("The file was probably cut short.") if is_cut else _("Look for single quotes or a stray comma.")
        )
        problem = _("This is not valid JSON: {problem} at column {column}.").format(
            problem=error.msg.removesuffix(" at"), column=error.colno
        )
        raise Refusal(paragraph(problem, cause), line=first_line + error.lineno - 1) from None
    except RecursionError:
        raise _too_deep(first_line) from None
    except ValueError:
        raise Refusal(_("The JSON holds a number with thousands of digits."), line=first_line) from None
    if _is_too_deep(value):
        raise _too_deep(first_line)
    odd = ODD_ESCAPE.search(text)
    if odd and NOT_TEXT.search(_unescaped(value)):
        raise Refusal(
            _("A string holds NUL or half of a surrogate pair. It was probably cut within a character."),
            line=first_line + text.count("\n", 0, odd.start()),
        )
    return value


def read_lines(text: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield number, read(line, number)


def line_of(text: str, key: str) -> int | None:
    """Where a string is written, for a message about it."""
    place = max(text.rfind(json.dumps(key, ensure_ascii=escaped)) for escaped in (False, True))
    return line_at(text, place) if place >= 0 else None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON lets a later value hide an earlier one under the same key. That would lose an answer."""
    members = dict(pairs)
    if len(members) < len(pairs):
        for key, value in pairs:
            if members[key] != value:
                raise Refusal(
                    _("The key {key} is given twice, with different values.").format(key=quote(key))
                )
    return members


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


def _too_deep(line: int) -> Refusal:
    return Refusal(
        _("The JSON nests deeper than the limit of {limit} levels.").format(limit=limits.NESTING), line=line
    )


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _depth in range(limits.NESTING + 1):
        containers = [member for member in level if type(member) in (dict, list)]
        if not containers:
            return False
        level = []
        for container in containers:
            level.extend(container.values() if type(container) is dict else container)
    return True


def _unescaped(value: Any) -> str:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    return "".join(map(_unescaped, value)) if isinstance(value, list) else str(value)
