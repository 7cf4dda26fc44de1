"""competition.yaml as lists, mappings and texts, within limits. No tag makes an object."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import yaml
from dateutil import parser as dates

from scoring import File, Refusal
from scoring.refusal import naming, quote

LARGEST_FILE = 256 * 2**10
DEEPEST = 20
MOST_VALUES = 50_000  # These two count an alias as all that it stands for.
MOST_CHARACTERS = 2_000_000
LONGEST_DATE = 60
YEARS = range(1970, 3000)
NULL, MERGE = "tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
YES, NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0", "")


class Keys:
    """A mapping that remembers which of its keys were asked for, so that the others can be reported."""

    def __init__(self, values: Any, place: str, notes: list[str]) -> None:
        if not isinstance(values, dict) and values != "":
            raise Refusal(f"{place} must be a mapping of keys and values.")
        self.values: dict[str, Any] = values or {}
        self.place = place
        self.notes = notes
        self._asked: set[str] = set()

    def raw(self, key: str) -> Any:
        self._asked.add(key)
        return self.values.get(key, "")

    def text(self, key: str) -> str:
        value = self.raw(key)
        if isinstance(value, str):
            return value.strip()
        self._unreadable(key, "text")
        return ""

    def flag(self, key: str, default: bool = False) -> bool:
        word = self.text(key).lower()
        if word not in YES + NO:
            self._unreadable(key, "true or false")
        return word in YES if word and word in YES + NO else default

    def number(self, key: str, default: int) -> int:
        digits = self.text(key)
        if re.fullmatch(r"[0-9]{1,18}", digits):
            return int(digits)
        if digits:
            self._unreadable(key, "whole number")
        return default

    def date(self, key: str) -> datetime | None:
        """As on both platforms, the month comes before the day, and a time without a zone is in UTC."""
        written = self.text(key)
        if not written:
            return None
        try:
            moment: datetime = dates.parse(written[:LONGEST_DATE], default=datetime(1, 1, 1, tzinfo=UTC))
            if moment.year in YEARS:
                return moment.astimezone(UTC)
        except (ValueError, ArithmeticError):
            pass
        self._unreadable(key, "date")
        return None

    def mapping(self, key: str) -> "Keys":
        return Keys(self.raw(key), key, self.notes)

    def members(self, key: str, noun: str) -> list[tuple[str, "Keys"]]:
        """Of a list or a mapping, each with its number or its key."""
        value = self.raw(key) or []
        if isinstance(value, str):
            raise Refusal(f"{key} must be a list or a mapping.")
        pairs = value.items() if isinstance(value, dict) else enumerate(value, 1)
        return [(str(name), Keys(member, f"{noun} {name}", self.notes)) for name, member in pairs]

    def unused(self, *harmless: str) -> Iterator[str]:
        """The keys that were not asked for, and that turn something on."""
        for key, value in self.values.items():
            is_off = not value or (isinstance(value, str) and value.lower() in NO)
            if key not in self._asked and key not in harmless and not is_off:
                yield key

    def _unreadable(self, key: str, kind: str) -> None:
        self.notes.append(f"In {self.place}, {quote(key, 60)} is no {kind}, and was left out.")


def parse(file: File, notes: list[str]) -> Keys:
    with naming(file.name):
        if len(file.data) > LARGEST_FILE:
            raise Refusal(f"The file is larger than the limit of {LARGEST_FILE // 2**10} KB.")
        try:
            root = yaml.compose(file.decode().content, yaml.SafeLoader)
        except RecursionError:
            raise _too_deep() from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            raise Refusal(f"This is not valid YAML: {error.problem}.", line=line) from None
        except (yaml.YAMLError, ValueError, OverflowError) as error:
            raise Refusal(f"This is not valid YAML: {str(error).splitlines()[0]}.") from None
        if not isinstance(root, yaml.MappingNode):
            raise Refusal("The file must be a mapping, with keys such as title and phases.")
        return Keys(_Expansion().of(root, 0), file.name, notes)


class _Expansion:
    def __init__(self) -> None:
        self.values = 0
        self.characters = 0

    def of(self, node: yaml.Node, depth: int) -> Any:
        self.values += 1
        self.characters += len(node.value)
        if depth > DEEPEST:
            raise _too_deep()
        if self.values > MOST_VALUES or self.characters > MOST_CHARACTERS:
            raise Refusal(
                f"With its aliases written out, the file passes the limit of {MOST_VALUES:,} values "
                f"or {MOST_CHARACTERS:,} characters."
            )
        if isinstance(node, yaml.SequenceNode):
            return [self.of(member, depth + 1) for member in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth + 1)
        return "" if node.tag == NULL else UNSTORABLE.sub("", node.value)

    def _mapping(self, node: yaml.MappingNode, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value_node in node.value:
            value = self.of(value_node, depth)
            if key.tag != MERGE:
                mapping[str(self.of(key, depth))] = value
                continue
            for merged in value if isinstance(value, list) else [value]:
                for name in merged if isinstance(merged, dict) else ():
                    mapping.setdefault(name, merged[name])
        return mapping


def _too_deep() -> Refusal:
    return Refusal(f"The file is nested deeper than the limit of {DEEPEST} levels, or an alias holds itself.")
