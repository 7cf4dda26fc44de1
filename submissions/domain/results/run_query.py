"""What a table needs of its runs and their scores. Models of 10,000 runs would take several times as long to load."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import FilteredRelation, Q, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from submissions.models import Edition, Round, Run, Team


class ListedEntry(NamedTuple):
    pk: int
    team: Team  # With only its names and number.
    track: str
    primary_label: str


class ListedRun(NamedTuple):
    """The names are those of the models' fields."""

    entry: ListedEntry
    pk: int
    round: str
    label: str
    sha256: str
    received_at: datetime
    is_disqualified: bool
    score_id: int  # This and what follows are None until it is scored.
    value: float | None
    metrics: dict[str, float | None]
    intervals: dict[str, list[float]]
    notices: list[str]


def live_runs(edition: Edition, tracks: Sequence[str], round: Round) -> list[ListedRun]:
    runs = Run.objects.live().filter(entry__corpus=edition.corpus_id, entry__track__in=tracks, round=round)
    found = runs.annotate(own=FilteredRelation("scores", condition=Q(scores__edition=edition))).values_list(
        *("entry", "entry__track", "entry__primary_label"),
        *("entry__team", "entry__team__number", "entry__team__name", "entry__team__name_key"),
        *("pk", "round", "label", "sha256", "received_at", "is_disqualified"),
        *("own__pk", "own__value"),
        *(Cast(f"own__{name}", TextField()) for name in ("metrics", "intervals", "notices")),
    )
    entries: dict[int, ListedEntry] = {}
    for entry, track, primary_label, *team in {row[:7] for row in found}:
        names = Team.from_db(None, ["id", "number", "name", "name_key"], team)
        entries[entry] = ListedEntry(entry, names, track, primary_label)
    # Django's decoding of JSON would take longer than the query.
    return [
        ListedRun._make([entries[row[0]], *row[7:-3], *(own and from_json(own) for own in row[-3:])])
        for row in found
    ]
