"""Matches a run's tags or labels to the truth's, however they were typed."""

import re
import unicodedata
from collections.abc import Callable, Sequence

NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?", re.I)
WHOLE_NUMBER = re.compile(r"\+?0*(0|[1-9]\d*+)(?:[.,]0+)?")


def as_typed(name: str) -> str:
    """What stays of a name when a spreadsheet or a person rewrites it: 007 and 7.0 are 7, and ＹＥＳ. is yes."""
    plain = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    number = WHOLE_NUMBER.fullmatch(plain)
    return number[1] if number else plain.removesuffix(".") or plain


def as_number(name: str) -> float | None:
    plain = name.replace("−", "-")
    return float(plain.replace(",", ".")) if NUMBER.fullmatch(plain) else None


def respeller(names: Sequence[str]) -> Callable[[str], str]:
    """A function from a name to the one of `names` that it stands for, or to itself."""
    exact = set(names)
    folded = {as_typed(name): name for name in reversed(names)}

    def respell(name: str) -> str:
        return name if name in exact else folded.get(as_typed(name), name)

    return respell
