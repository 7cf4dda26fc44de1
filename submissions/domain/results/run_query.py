"""Loads what a table needs of its runs and their scores, as tuples.

For 10,000 runs, model objects would take several times as long.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import FilteredRelation, Q, TextField
from django.db.models.functions import Cast, Coalesce
from pydantic_core import from_json

from submissions.domain.results.lineup import packed_figures
from submissions.domain.results.lineup.packed_figures import Figures
from submissions.models import Edition, Round, Run, Team
from submissions.models.runs.run import RunQuerySet
from submissions.models.runs.score import score_key

MOST_PARAMETERS = 5000  # Of one query.
MOST_FIGURES = 20_000  # Of one query, where runs have very many. It fetches them as text.


class ListedEntry(NamedTuple):
    pk: int
    team: Team  # With only its names, its number and its exclusion.
    track: str
    primary_labels: dict[str, str]


class ListedRun(NamedTuple):
    """The names are those of the models' fields."""

    entry: ListedEntry
    pk: int
    round: str
    label: str
    score_key: str
    received_at: datetime
    is_disqualified: bool
    home_track: str
    score_id: int  # This and what follows are None, or empty, until it is scored.
    value: float | None
    awaits_interval: bool
    metrics: Figures
    intervals: dict[str, list[float]]
    notices: list[str]

    @property
    def content_key(self) -> str:
        """Under one edition, runs with the same key have the same evidence. An interval can come after its score."""
        return self.score_key if self.intervals else f"{self.score_key}-bare"


# A result of the query has the fields of these three lists, in this order.
ENTRY_FIELDS: list[str | Cast] = [
    "entry",
    "entry__track",
    Cast("entry__primary_labels", TextField()),
    "entry__team",
    "entry__team__number",
    "entry__team__name",
    "entry__team__name_key",
    "entry__team__exclusion_note",
]
RUN_FIELDS: list[str | Coalesce] = [
    "pk",
    "round",
    "label",
    score_key("score__rated_sha256", "sha256"),
    "received_at",
    "is_disqualified",
    "home_track",
    "score__pk",
    "score__value",
    "score__awaits_interval",
]
JSON_FIELDS = ["score__metrics", "score__intervals", "score__notices"]


def runs_in(edition: Edition, tracks: Sequence[str], round: Round) -> RunQuerySet:
    return Run.objects.filter(entry__corpus=edition.corpus_id, entry__track__in=tracks, round=round.slug)


def by_number(edition: Edition, numbers: Iterable[int]) -> Iterator[ListedRun]:
    wanted = sorted(numbers)
    for start in range(0, len(wanted), MOST_PARAMETERS):
        yield from listed(Run.objects.filter(pk__in=wanted[start : start + MOST_PARAMETERS]), edition)


def listed(runs: RunQuerySet, edition: Edition) -> list[ListedRun]:
    entries: dict[int, ListedEntry] = {}
    if len(edition.columns) < packed_figures.FEWEST_PACKED:
        return _listed(runs, edition, from_json, entries)
    packer = packed_figures.packer_for(tuple(column["key"] for column in edition.columns))
    numbers = list(runs.values_list("pk", flat=True))
    step = max(1, MOST_FIGURES // len(edition.columns))
    found = []
    for start in range(0, len(numbers), step):
        block = Run.objects.filter(pk__in=numbers[start : start + step])
        found += _listed(block, edition, packer.pack, entries)
    places = {number: place for place, number in enumerate(numbers)}
    return sorted(found, key=lambda run: places[run.pk])


def _listed(
    runs: RunQuerySet,
    edition: Edition,
    read_figures: Callable[[str], Figures],
    entries: dict[int, ListedEntry],
) -> list[ListedRun]:
    with_scores = runs.annotate(score=FilteredRelation("scores", condition=Q(scores__edition=edition)))
    # The JSON is fetched as text, because Django's decoding of it would take longer than the query.
    json_texts = [Cast(field, TextField()) for field in JSON_FIELDS]
    results = with_scores.values_list(*ENTRY_FIELDS, *RUN_FIELDS, *json_texts)

    run_start = len(ENTRY_FIELDS)
    json_start = run_start + len(RUN_FIELDS)
    found = []
    for result in results:
        entry_id = result[0]
        if entry_id not in entries:
            entries[entry_id] = _listed_entry(*result[:run_start])
        metrics, intervals, notices = result[json_start:]
        decoded = (
            read_figures(metrics) if metrics else {},
            from_json(intervals or "{}"),
            from_json(notices or "[]"),
        )
        found.append(ListedRun._make([entries[entry_id], *result[run_start:json_start], *decoded]))
    return found


def values_under(edition: Edition, runs: RunQuerySet) -> dict[int, float | None]:
    return dict(runs.filter(scores__edition=edition).values_list("pk", "scores__value"))


def _listed_entry(pk: int, track: str, primary_labels: str, *team_values: int | str) -> ListedEntry:
    team = Team.from_db(None, ["id", "number", "name", "name_key", "exclusion_note"], team_values)
    return ListedEntry(pk, team, track, from_json(primary_labels))
