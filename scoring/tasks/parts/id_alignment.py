"""Checks that a table has one row for each id of the test input."""

from scoring.formats.table import Table
from scoring.messages import gettext as _
from scoring.messages import ngettext, paragraph
from scoring.refusal import Refusal, quote
from scoring.tasks.parts import spelling


def join(rows: Table, expected: list[str]) -> list[str]:
    """For each row, the id of the test input that it stands for."""
    if rows.ids == expected:
        return expected
    known, ids = set(expected), rows.ids
    if not known.issuperset(ids):
        ids = list(map(spelling.respeller(expected), ids))
    if stray := next((pair for pair in zip(rows.lines, ids, strict=True) if pair[1] not in known), None):
        cause = (
            _("Is this row a title or a total?")
            if known.intersection(ids)
            else _("The file is probably for another corpus or round.")
        )
        raise Refusal(
            paragraph(_("The id {id} is not in the test input.").format(id=quote(stray[1])), cause),
            line=stray[0],
        )
    refuse_repeats(ids, rows.lines)
    if len(ids) < len(expected):
        given = set(ids)
        first = next(id for id in expected if id not in given)
        raise Refusal(
            ngettext(
                "The file lacks {count:,} id of the test input's {total:,}, first {first}. "
                "It was probably cut short or filtered.",
                "The file lacks {count:,} ids of the test input's {total:,}, first {first}. "
                "It was probably cut short or filtered.",
                len(expected) - len(ids),
            ).format(count=len(expected) - len(ids), total=len(expected), first=quote(first)),
            line=rows.lines[-1],
        )
    return ids


def refuse_repeats(ids: list[str], lines: list[int]) -> None:
    first_line: dict[str, int] = {}
    for id, line in zip(ids, lines, strict=True) if len(set(ids)) < len(ids) else ():
        if first_line.setdefault(id, line) != line:
            raise Refusal(
                _("The id {id} is repeated from line {line}. Each id needs one row.").format(
                    id=quote(id), line=first_line[id]
                ),
                line=line,
            )
