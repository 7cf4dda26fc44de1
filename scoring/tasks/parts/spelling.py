"""Matches a run's tags or labels to the truth's, however they were typed."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from scoring.messages import gettext as _
from scoring.messages import gettext_noop, listed
from scoring.refusal import quote

WHOLE_NUMBER = re.compile(r"\+?0*(0|[1-9]\d*+)(?:[.,]0+)?")
RESPELLED = {
    "tags": gettext_noop("These tags were read as the truth's, which differ only in case or form: {names}."),
    "types": gettext_noop(
        "These types were read as the truth's, which differ only in case or form: {names}."
    ),
    "labels": gettext_noop(
        "These labels were read as the truth's, which differ only in case or form: {names}."
    ),
}
UNKNOWN = {
    "tags": gettext_noop("The truth does not use these tags, so they count as wrong: {names}."),
    "types": gettext_noop("The truth does not use these types, so they count as wrong: {names}."),
    "labels": gettext_noop("The truth does not use these labels, so they count as wrong: {names}."),
}


def as_typed(name: str) -> str:
    """What stays of a name when a spreadsheet or a person rewrites it: 007 and 7.0 are 7, and ＹＥＳ. is yes."""
    plain = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    number = WHOLE_NUMBER.fullmatch(plain)
    return number[1] if number else plain.removesuffix(".") or plain


def respeller(names: Sequence[str]) -> Callable[[str], str]:
    """A function from a name to the one of `names` that it stands for, or to itself."""
    exact = set(names)
    folded = {as_typed(name): name for name in reversed(names)}

    def respell(name: str) -> str:
        return name if name in exact else folded.get(as_typed(name), name)

    return respell


def notices(kind: str, used: Iterable[str], known: Sequence[str], *, respelled: bool = True) -> list[str]:
    """Which of a run's names were read as the truth's, and which the truth lacks. They quote only the run."""
    others = sorted(set(used) - set(known))
    respell = respeller(known if respelled else [])
    repaired = [name for name in others if respell(name) != name]
    unknown = [name for name in others if respell(name) == name]
    messages = []
    if repaired:
        messages.append(_(RESPELLED[kind]).format(names=_first_ten(repaired)))
    if unknown:
        messages.append(_(UNKNOWN[kind]).format(names=_first_ten(unknown)))
    return messages


def _first_ten(names: list[str]) -> str:
    shown = [quote(name) for name in names[:10]]
    if len(names) > 10:
        shown.append("…")
    return listed(shown)
