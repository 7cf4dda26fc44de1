"""The options that say what each field of a truth is for. Every task takes them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scoring.formats.records.table import NO_SEPARATOR, Records
from scoring.messages import gettext as _
from scoring.messages import listed
from scoring.refusal import Refusal, Unsettled, quote

MEANINGS = {
    "id": "The field that joins a run to the truth. With none, items join by position.",
    "answer": "The field or fields that are scored.",
    "text": "The text that tags or offsets refer to.",
    "release": "The fields that teams get beside the id.",
    "separator": "What stands between fields. With none, a line is plain text.",
}
NONE = "none"  # As the value of id, release or separator.
SEPARATOR_NAMES = {
    "tab": "\t",
    "\\t": "\t",
    "comma": ",",
    "semicolon": ";",
    "bar": "|",
    "space": " ",
    NONE: NO_SEPARATOR,
}
MOST_LISTED = 20


@dataclass(frozen=True)
class Roles:
    """A value is a field's name, or a column's number from 1. An empty one leaves it to the reader."""

    id: str = ""
    answer: tuple[str, ...] = ()
    text: str = ""
    release: tuple[str, ...] = ()
    separator: str = ""
    knows_utterances: bool = False  # No option: a task says so if a space alone may part an id from a text.

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Roles":
        release = options.get("release")
        return cls(
            _one("id", options),
            _several("answer", options),
            _one("text", options),
            (NONE,) if release == [] else _several("release", options),
            _separator(options.get("separator", "")),
        )

    @property
    def is_plain(self) -> bool:
        """Whether the organizer has said that the lines have no fields, whatever they look like."""
        return self.separator == NO_SEPARATOR

    @property
    def names(self) -> list[str]:
        return [name for name in (self.id, *self.answer, self.text, *self.release) if name not in ("", NONE)]

    def settings(self) -> dict[str, object]:
        """Those that can change a score, for the signature."""
        separator = next((name for name, sign in SEPARATOR_NAMES.items() if sign == self.separator), "")
        given = {
            "id": self.id,
            "answer": ",".join(self.answer),
            "text": self.text,
            "separator": separator or self.separator.replace("|", "bar"),
        }
        return {option: value.casefold() for option, value in given.items() if value}


NO_ROLES = Roles()


def find(records: Records, name: str) -> list[int]:
    """The fields of that name or number. `answers.text` is also found as `text`, and as one of `answers`."""
    header = records.header or []
    wanted = name.casefold()
    folded = [heading.casefold() for heading in header]
    if header.count(name) == 1:
        return [header.index(name)]
    if wanted in folded:
        return [place for place, heading in enumerate(folded) if heading == wanted]
    if re.fullmatch("[0-9]{1,9}", name):
        return [int(name) - 1] if int(name) - 1 in records.places else []
    return [place for place, heading in enumerate(folded) if wanted in heading.split(".")]


def require(records: Records, option: str, names: Sequence[str]) -> list[int]:
    """The fields that an option names, in its order."""
    places = []
    for name in names:
        found = find(records, name)
        if not found and name.casefold() != NONE:
            cause = _("The option {option} names {name}, which is no field of this file. It has: {fields}.")
            choices = names_of(records, records.places)
            fields = spell(choices)
            raise Unsettled(cause.format(option=option, name=quote(name), fields=fields), option, choices)
        places += found
    return list(dict.fromkeys(places))


def names_of(records: Records, places: Sequence[int]) -> list[str]:
    return [records.name(place) for place in places[: 5 * MOST_LISTED]]


def spell(names: Sequence[str]) -> str:
    shown = [name if name.isdecimal() else quote(name) for name in names[:MOST_LISTED]]
    return listed(shown + ["…"] * (len(names) > MOST_LISTED))


def _several(option: str, options: Mapping[str, Any]) -> tuple[str, ...]:
    value = options.get(option, [])
    values = re.split("[,，]", value) if isinstance(value, str) else value
    names = [_name(option, name) for name in (values if isinstance(values, list | tuple) else [values])]
    return tuple(filter(None, names))


def _one(option: str, options: Mapping[str, Any]) -> str:
    return _name(option, options.get(option, ""))


def _name(option: str, value: Any) -> str:
    if type(value) not in (str, int):
        cause = _("The option {option} takes a field's name, or a column's number from 1.")
        raise Refusal(cause.format(option=option))
    return str(value).strip()


def _separator(value: Any) -> str:
    if not isinstance(value, str) or len(value) > 10 or not set(value).isdisjoint('"\r\n\0'):
        raise Refusal(_("The option separator takes a sign such as || or ;, or one of tab, space and none."))
    return SEPARATOR_NAMES.get(value.lower(), value)
