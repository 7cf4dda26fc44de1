"""JSON and JSON Lines, with line numbers on errors and a limit on nesting."""

import gc
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from scoring import limits
from scoring.formats import brackets
from scoring.formats.lines import line_at
from scoring.messages import gettext as _
from scoring.messages import paragraph
from scoring.refusal import Refusal, quote

OBJECT_OVER_LINES = re.compile(r"\s*+\{[ \t\r]*+\n")
ODD_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
WHOLE_ESCAPE = re.compile(r"\\(?:\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)")


def read(text: str, first_line: int = 1) -> Any:
    refuse_excess(text, first_line)
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text[error.pos] == "{":
            cause = _("Another JSON object starts here. Put each on one line of its own, or all in one list.")
            raise Refusal(cause, line=first_line + error.lineno - 1) from None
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
    if odd := _lone_escape(text):
        raise Refusal(
            _("A string holds NUL or half of a surrogate pair. It was probably cut within a character."),
            line=first_line + odd.string.count("\n", 0, odd.start()),
        )
    return value


def refuse_excess(text: str, first_line: int = 1) -> None:
    """Before parsing, which would take fifty times the memory of such a text."""
    excess = brackets.excess(text)
    if excess.is_too_deep:
        raise _too_deep(first_line)
    if excess.is_too_many:
        raise _too_many(text)


def read_lines(text: str) -> Iterator[tuple[int, Any]]:
    if brackets.excess(text).is_too_many:
        raise _too_many(text)
    if OBJECT_OVER_LINES.match(text):
        yield 1, read(text)
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield number, read(line, number)


def read_every_line(text: str) -> tuple[Sequence[int], list[Any]]:
    """The same as `read_lines`, and several times quicker on a file that has no fault."""
    with suppress(ValueError, RecursionError, Refusal):
        refuse_excess(text)
        lines = text.rstrip().split("\n")
        # With a string between the lines, a record cannot pass by going on in the next line.
        values = _DECODER.decode("[" + ',"\\n",'.join(lines) + "]")
        is_line_by_line = len(values) == 2 * len(lines) - 1 and values[1::2].count("\n") == len(lines) - 1
        records = values[::2]
        if is_line_by_line and not _is_too_deep(records) and not _lone_escape(text):
            return range(1, len(lines) + 1), records
    numbered = list(read_lines(text))
    return [number for number, _value in numbered], [value for _number, value in numbered]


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


def _too_many(text: str) -> Refusal:
    cause = _("The JSON has more lists and objects than the limit of {limit:,} for a file of its size.")
    return Refusal(cause.format(limit=brackets.most_in(text)))


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _depth in range(limits.NESTING):
        # The members of its lists and objects. The collector finds them many times quicker than a loop does.
        if not (level := gc.get_referents(*level)):
            return False
    return any(isinstance(member, dict | list) for member in level)


def _lone_escape(text: str) -> re.Match[str] | None:
    """An escape for NUL or for half of a surrogate pair. Whole pairs and escaped backslashes are set aside."""
    may_have_one = "\\" in text and ODD_ESCAPE.search(text)
    return ODD_ESCAPE.search(WHOLE_ESCAPE.sub("", text)) if may_have_one else None
