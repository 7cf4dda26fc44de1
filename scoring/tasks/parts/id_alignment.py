"""Checks that a table has one row for each id of the input."""

from scoring.formats.table import Table
from scoring.messages import gettext as _
from scoring.messages import ngettext, paragraph
from scoring.refusal import Refusal, quote
from scoring.tasks.parts import spelling


def join(rows: Table, expected: list[str]) -> list[str]:
    """For each row, the id of the input that it stands for."""
    if rows.ids == expected:
        return expected
    known = set(expected)
    ids = rows.ids
    if not known.issuperset(ids):
        ids = list(map(spelling.respeller(expected), ids))
        _refuse_unknown(ids, rows.lines, known)
    refuse_repeats(ids, rows.lines)
    if len(ids) < len(expected):
        given = set(ids)
        first = next(id for id in expected if id not in given)
        raise Refusal(
            ngettext(
                "The file lacks {count:,} id of the input's {total:,}, first {first}. "
                "It was probably cut short or filtered.",
                "The file lacks {count:,} ids of the input's {total:,}, first {first}. "
                "It was probably cut short or filtered.",
                len(expected) - len(ids),
            ).format(count=len(expected) - len(ids), total=len(expected), first=quote(first)),
            line=rows.lines[-1],
        )
    return ids


def _refuse_unknown(ids: list[str], lines: list[int], known: set[str]) -> None:
    for id, line in zip(ids, lines, strict=True):
        if id not in known:
            problem = _("The id {id} is not in the input.").format(id=quote(id))
            if known.intersection(ids):
                cause = _("Is this row a title or a total?")
            else:
                cause = _("The file is probably for another corpus or round.")
            raise Refusal(paragraph(problem, cause), line=line)


def refuse_repeats(ids: list[str], lines: list[int]) -> None:
    if len(set(ids)) == len(ids):
        return
    first_line: dict[str, int] = {}
    for id, line in zip(ids, lines, strict=True):
        if first_line.setdefault(id, line) != line:
            raise Refusal(
                _("The id {id} is repeated from line {line}. Each id needs one row.").format(
                    id=quote(id), line=first_line[id]
                ),
                line=line,
            )
