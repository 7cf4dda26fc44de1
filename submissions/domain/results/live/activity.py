"""How often each team has tried, and how the best score has grown."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Max

from submissions.domain.results.ranking import RoundRuns
from submissions.models import Edition, Round, Run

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


def count_uploads(runs: RoundRuns, edition: Edition, round: Round) -> None:
    """Set each row's `team_runs` and `last_upload`. A run that was withdrawn or superseded was a try too."""
    sent = Run.objects.counted().filter(entry__corpus=edition.corpus_id, round=round.slug)
    totals = sent.values_list("entry").annotate(Count("pk"), Max("received_at"))
    by_entry = {entry: (count, last) for entry, count, last in totals}
    for run in runs.scored:
        row = runs.rows[run.pk]
        row.team_runs, row.last_upload = by_entry.get(run.entry.pk, (None, None))


def timeline(runs: RoundRuns, edition: Edition, round: Round) -> Timeline | None:
    """Of the ranked teams. A superseded run keeps its record, or reusing an id would rewrite the past."""
    names = {run.entry.pk: runs.rows[run.pk].team or "" for run in runs.ranked}
    standing = Run.objects.counted().filter(round=round.slug, withdrawn_at=None, is_disqualified=False)
    scores = standing.filter(scores__edition=edition).order_by("received_at", "pk")
    sign = edition.ranking.sign

    records: list[Record] = []
    end = None
    for entry, received_at, value in scores.values_list("entry", "received_at", "scores__value"):
        if entry not in names or value is None:
            continue
        end = received_at
        if not records or value > sign * records[-1].score:
            records.append(Record(received_at, sign * value + 0.0, names[entry]))
    return Timeline(thinned(records), end) if end else None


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
