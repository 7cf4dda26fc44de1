"""How the best score has grown."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from submissions.models import Edition
from submissions.models.runs.run import RunQuerySet

MOST_RECORDS = 60


class Record(NamedTuple):
    """A score that was better than all before it."""

    at: datetime
    score: float
    team: str


@dataclass(frozen=True)
class Timeline:
    records: list[Record]  # The earliest comes first.
    end: datetime  # Of the last scored upload. The present would not do, since the timeline is cached.


@dataclass
class History:
    """Of one entry. Only a score that beat its own earlier ones can have beaten everyone's."""

    end: datetime
    bests: list[tuple[datetime, int, float]] = field(default_factory=list)  # Time, run number and value.


def histories(runs: RunQuerySet, edition: Edition) -> dict[int, History]:
    """By entry. A superseded run keeps its record, or reusing an id would rewrite the past."""
    standing = runs.counted().filter(withdrawn_at=None, is_disqualified=False, scores__edition=edition)
    scores = standing.order_by("received_at", "pk").values_list("entry", "received_at", "pk", "scores__value")
    found: dict[int, History] = {}
    for entry, received_at, number, value in scores:
        if value is None:
            continue
        history = found.setdefault(entry, History(received_at))
        history.end = received_at
        if not history.bests or value > history.bests[-1][2]:
            history.bests.append((received_at, number, value))
    return found


def timeline(teams: Iterable[tuple[str, History]], edition: Edition) -> Timeline | None:
    """Of the ranked teams, each given with its name."""
    sign = edition.ranking.sign
    bests = []
    ends = []
    for name, history in teams:
        bests += [(*best, name) for best in history.bests]
        ends.append(history.end)

    records: list[Record] = []
    for received_at, _, value, name in sorted(bests):
        if not records or value > sign * records[-1].score:
            records.append(Record(received_at, sign * value + 0.0, name))
    return Timeline(thinned(records), max(ends)) if ends else None


def thinned(records: list[Record]) -> list[Record]:
    """The first record, and the last of each equal slice of time, so that the curve keeps its shape."""
    if len(records) <= MOST_RECORDS:
        return records
    first, *later = records
    span = (later[-1].at - first.at).total_seconds() or 1
    last_by_slice = {
        int((record.at - first.at).total_seconds() / span * (MOST_RECORDS - 2)): record for record in later
    }
    return [first, *last_by_slice.values()]
