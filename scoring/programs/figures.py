"""The figures that a scorer gives. They come from code that nobody has vouched for, so nothing is assumed."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from scoring import limits
from scoring.refusal import Refusal, quote
from scoring.tasks.base import Metric

MOST_FIGURES = 100
KEY_CHARACTERS = 60
NO_VALUE = {"~", "null", "none", ".nan", ".inf", "-.inf"}  # As YAML and Python write it.


class NotGiven(Refusal):
    """An option names a figure that is not among those that the scorer gives."""

    def __init__(self, cause: str, given: Collection[str]) -> None:
        super().__init__(cause)
        self.given = list(given)


@dataclass(frozen=True)
class Figures:
    values: dict[str, float | None]  # None where one is undefined.
    not_numbers: list[str]
    lower_is_better: list[str]

    @classmethod
    def of_function(cls, text: str) -> "Figures":
        """From what the driver wrote. It raises ValueError for anything else."""
        match _json(text):
            case {"figures": dict(values), "lower": list(lower)}:
                return cls._of(values, list(map(str, lower)), takes_text=False)
        raise ValueError("The function score gave no figures.")

    @classmethod
    def of_program(cls, files: Mapping[str, str]) -> "Figures":
        if "scores.json" in files:
            values = _json(files["scores.json"])
        elif "scores.txt" in files:
            values = _lines(files["scores.txt"])
        else:
            raise ValueError("The program wrote neither scores.json nor scores.txt in its output folder.")
        if not isinstance(values, dict):
            raise ValueError('The scores must be an object of names and numbers, such as {"f1": 0.5}.')
        return cls._of(values, [], takes_text=True)

    @classmethod
    def _of(cls, given: Mapping[str, Any], lower: list[str], takes_text: bool) -> "Figures":
        values = {}
        for key, value in given.items():
            with suppress(ValueError):
                values[key] = _number(value, takes_text)
        return cls(values, [key for key in given if key not in values], lower)


def refuse_other_values(figures: Figures, wanted: Sequence[str]) -> None:
    for key in figures.not_numbers:
        if key in wanted or not wanted:
            raise Refusal(f"The scorer's figure {quote(key)} is no number.")


def metrics_of(figures: Figures, wanted: Sequence[str], lower_is_better: Collection[str]) -> list[Metric]:
    """The table's columns: those that are wanted, or else all."""
    keys = list(wanted or figures.values)
    lower = {*figures.lower_is_better, *lower_is_better}
    given = ", ".join(map(quote, list(figures.values)[:20]))
    if not figures.values:
        others = "".join(f" {quote(key)} is no number." for key in figures.not_numbers[:3])
        raise Refusal(f"The scorer gives no figures.{others}")
    if unknown := sorted({*keys, *lower} - figures.values.keys()):
        cause = f"The scorer gives no figure {quote(unknown[0])}, which is named as a column or as lower is better."
        raise NotGiven(f"{cause} Its figures are: {given}.", figures.values)
    if len(keys) > MOST_FIGURES:
        cause = f"The scorer gives {len(keys):,} figures, and the limit is {MOST_FIGURES}."
        raise Refusal(f"{cause} Name those to keep with the option figures.")
    for key in keys:
        if not (key.strip() and key.isprintable() and len(key) <= KEY_CHARACTERS):
            raise Refusal(
                f"A figure's name has 1 to {KEY_CHARACTERS} printable characters, unlike {quote(key)}."
            )
    return [Metric(key, key, "", lower_is_better=key in lower) for key in keys]


def titled(metrics: Sequence[Metric], titles: Sequence[str]) -> list[Metric]:
    """A figure whose title is empty or left out goes by its key."""
    if len(titles) > len(metrics):
        raise Refusal(f"The option titles has {len(titles)} titles for {len(metrics)} figures.")
    for title in titles:
        if not title.isprintable() or len(title.strip()) > KEY_CHARACTERS:
            raise Refusal(f"A title has up to {KEY_CHARACTERS} printable characters, unlike {quote(title)}.")
    all_titles = [*titles, *[""] * (len(metrics) - len(titles))]
    pairs = zip(metrics, all_titles, strict=True)
    return [replace(metric, label=title.strip() or metric.key) for metric, title in pairs]


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"The scores are not valid JSON, or are too long: {error}.") from None


def _lines(text: str) -> dict[str, str]:
    """CodaLab parts each line at its colon, and Codabench reads YAML, which may be in braces."""
    text = text.strip()
    is_in_braces = text.startswith("{") and text.endswith("}")
    entries = text[1:-1].split(",") if is_in_braces else text.splitlines()
    uncommented = (re.sub(r"(?:^|\s)#.*", "", entry.strip()) for entry in entries)
    pairs = [entry.rpartition(":") for entry in uncommented if ":" in entry]
    return {key.strip().strip("\"'"): value.strip().strip("\"'") for key, _colon, value in pairs}


def _number(value: Any, takes_text: bool) -> float | None:
    """It raises ValueError for what is no number."""
    if takes_text and isinstance(value, str):
        if not value.strip():
            raise ValueError
        value = None if value.strip().lower() in NO_VALUE else float(value)
    if value is None:
        return None
    if type(value) not in (int, float):
        raise ValueError
    return float(value) if abs(value) <= limits.NUMBER else None
