"""A run need not have the truth's layout. Of the ways to read it, the input shows which is right."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from scoring.formats.document import Document
from scoring.formats.records.roles import Roles, spell
from scoring.formats.records.table import NO_SEPARATOR
from scoring.formats.tagged import Reader
from scoring.messages import gettext as _
from scoring.refusal import Refusal, Unsettled

Run = TypeVar("Run")


def first_fitting(reader: Reader, attempt: Callable[[Reader, list[str]], Run], notices: list[str]) -> Run:
    """Try the truth's options, then fewer of them, and last the plain reading. `attempt` refuses a misfit."""
    plain = Reader(reader.wanted, Roles(separator=NO_SEPARATOR))
    readers = list(dict.fromkeys([*reader.relaxations(), plain]))
    refusals: list[Refusal] = []
    while readers:
        current = readers.pop(0)
        attempt_notices: list[str] = []
        try:
            run = attempt(current, attempt_notices)
        except Refusal as refusal:
            refusals.append(refusal.with_traceback(None))
            if isinstance(refusal, Unsettled) and refusal.option == "answer" and not current.roles.answer:
                # A team cannot set options, and a tagger appends its tags to the columns that it is given.
                last = replace(current.roles, answer=tuple(refusal.choices[-1:]))
                readers[:0] = [Reader(reader.wanted, last)] * bool(last.answer)
        else:
            notices += attempt_notices
            return run
    raise next((refusal for refusal in refusals if not isinstance(refusal, Unsettled)), refusals[-1])


def notices_of(run: Document) -> list[str]:
    notices = list(map(_, run.repairs))
    if run.tag_column:
        notices.append(_("The tags were read from column {name}.").format(name=spell([run.tag_column])))
    return notices
