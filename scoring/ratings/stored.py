"""Ratings as they are kept: tied to the runs and the items that were rated, whatever those are called later."""

import json
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from scoring import limits
from scoring.arrays import Floats
from scoring.formats.text import File
from scoring.refusal import Refusal, naming

OPENING = b'{"bakeoff_ratings":1,'
MOST_MEASURES = 50
MEASURE_NAME = re.compile(r"[^\W\d_][\w .@+-]{0,39}")


class Measure(NamedTuple):
    name: str
    lower_is_better: bool


class RunRatings(NamedTuple):
    items: list[str]
    values: Floats  # By item and measure: the mean of the item's ratings, or NaN if it has none.


@dataclass(frozen=True)
class RatedFile(File):
    """A run with its key in `Ratings.runs`. Its bytes will not do, since equal runs may be rated differently."""

    key: str


@dataclass(frozen=True)
class Ratings:
    table_sha256: str  # Of the table that they were read from.
    items_digest: str  # Of the sources and references at that time.
    has_ids: bool  # Otherwise the items are line numbers.
    measures: list[Measure]
    runs: dict[str, RunRatings]

    def as_file(self) -> File:
        runs = {
            key: {"items": run.items, "values": np.where(np.isnan(run.values), None, run.values).tolist()}  # type: ignore[call-overload]
            for key, run in sorted(self.runs.items())
        }
        content = {
            "bakeoff_ratings": 1,
            "table_sha256": self.table_sha256,
            "items_digest": self.items_digest,
            "has_ids": self.has_ids,
            "measures": [measure._asdict() for measure in self.measures],
            "runs": runs,
        }
        return File("ratings.json", json.dumps(content, separators=(",", ":")).encode())


def recognises(file: File) -> bool:
    return file.data.startswith(OPENING)


def read(file: File) -> Ratings:
    with naming(file.name):
        try:
            return _checked(json.loads(file.data))
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            raise Refusal("The stored ratings are damaged.") from None


def _checked(content: Any) -> Ratings:
    """An archive can bring any file in their place."""
    measures = [Measure(entry["name"], bool(entry["lower_is_better"])) for entry in content["measures"]]
    names = {measure.name.casefold() for measure in measures if MEASURE_NAME.fullmatch(measure.name)}
    if not 0 < len(names) == len(measures) <= MOST_MEASURES:
        raise ValueError("measures")
    runs = {}
    for key, run in content["runs"].items():
        items = list(map(str, run["items"]))
        values = np.array(run["values"], np.float64)
        if values.shape != (len(items), len(measures)) or (np.abs(values) > limits.NUMBER).any():
            raise ValueError("values")
        runs[key] = RunRatings(items, values)
    digests = str(content["table_sha256"]), str(content["items_digest"])
    return Ratings(*digests, bool(content["has_ids"]), measures, runs)
