"""The whole bakeoff at a glance: each corpus's best runs, open against closed, and who took part."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import fmean
from typing import NamedTuple

from django.db.models import Count, QuerySet
from django.utils.translation import get_language, gettext
from django_countries import countries

from scoring.tasks.base import Metric
from submissions.domain.caching import stamps, until_changed
from submissions.domain.results import significance, standings
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Round, Team
from submissions.models.teams.entry import CLOSED_TRACK, OPEN_TRACK, track_name


@dataclass(frozen=True)
class BestRun:
    """A line of the overview: the first run of one official table."""

    table: Standings
    row: TableRow | None
    rivals: int  # Other runs whose rank range includes first place.
    references: dict[str, TableRow]
    difficulty: list[str]  # The corpus's figure for each of the overview's columns of difficulty.


@dataclass(frozen=True)
class TrackPair:
    """One team's primary runs in the two tracks."""

    closed: TableRow
    open: TableRow
    gain: float


@dataclass(frozen=True)
class OpenAgainstClosed:
    """What external resources gained on one corpus."""

    corpus: Corpus
    metric: Metric
    best: TrackPair
    mean_closed: float
    mean_open: float
    pairs: list[TrackPair]
    gain_interval: tuple[float, float] | None

    @property
    def mean_gain(self) -> float | None:
        return fmean(pair.gain for pair in self.pairs) if self.pairs else None

    @property
    def gained(self) -> int:
        return sum(pair.gain > 0 for pair in self.pairs)


BYTES_PER_ENTRY = 400  # An estimate of memory.


@dataclass(frozen=True)
class GroupCount:
    """How many teams and runs a corpus, task, track or country has."""

    name: str
    teams: int
    runs: int | None


class _EntryKey(NamedTuple):
    team_id: int
    corpus_id: int
    track: str


class _EntryCounts:
    """The listed evaluation runs of each entry, and the country of each team that has any."""

    def __init__(self, bakeoff: Bakeoff) -> None:
        listed = participation.listed_runs(bakeoff).filter(round=Round.EVALUATION)
        counts = listed.values_list("entry__team", "entry__corpus", "entry__track").annotate(Count("pk"))
        self.runs = {
            _EntryKey(team_id, corpus_id, track): runs
            for team_id, corpus_id, track, runs in counts.order_by("entry__corpus", "entry__track")
        }
        senders = {entry.team_id for entry in self.runs}
        all_teams = bakeoff.teams.values_list("pk", "country")
        self.countries = {team_id: country for team_id, country in all_teams if team_id in senders}

    def grouped(self, group_of: Callable[[_EntryKey], str]) -> list[GroupCount]:
        teams: dict[str, set[int]] = defaultdict(set)
        runs: Counter[str] = Counter()
        for entry, run_count in self.runs.items():
            group = group_of(entry)
            teams[group].add(entry.team_id)
            runs[group] += run_count
        return [GroupCount(group, len(teams[group]), runs[group]) for group in teams]


class Participation:
    """Who took part in the evaluation round: the teams and the runs that its tables list."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._scopes = stamps.scopes(viewer.corpora, [Round.EVALUATION])
        counts = self._counts()
        self._runs_by_entry = counts.runs
        self.team_ids = list(counts.countries)
        self.runs = sum(counts.runs.values())

    @cached_property
    def teams(self) -> list[Team]:
        return list(self.teams_of(self.team_ids))

    def teams_of(self, ids: Iterable[int]) -> QuerySet[Team]:
        return self._viewer.bakeoff.teams.filter(pk__in=ids)

    def by_team(self, teams: Iterable[Team]) -> list[tuple[str, list[int | None]]]:
        """Each team's name, with its number of runs in each of `participation.corpus_tracks`."""
        columns = participation.corpus_tracks(self._viewer)

        def run_counts(team: Team) -> list[int | None]:
            return [
                self._runs_by_entry.get(_EntryKey(team.pk, corpus.pk, track)) for corpus, track in columns
            ]

        return [(self._viewer.name_of(team), run_counts(team)) for team in teams]

    def groups(self) -> list[tuple[str, list[GroupCount]]]:
        """The counts by corpus, task, track and country, each under its heading."""
        viewer = self._viewer
        corpus_titles = {corpus.pk: corpus.full_title for corpus in viewer.corpora}
        task_titles = {corpus.pk: corpus.task_title for corpus in viewer.corpora}
        key = (viewer.bakeoff.pk, *corpus_titles.items(), viewer.shows_names(), get_language())
        count = partial(self._count_groups, corpus_titles, task_titles)
        return until_changed.get_or_compute(count, self._scopes, "groups", *key)

    def _counts(self) -> _EntryCounts:
        bakeoff = self._viewer.bakeoff
        return until_changed.get_or_compute(
            partial(_EntryCounts, bakeoff),
            self._scopes,
            "participation",
            bakeoff.pk,
            size=lambda counts: len(counts.runs) * BYTES_PER_ENTRY,
        )

    def _count_groups(
        self, corpus_titles: dict[int, str], task_titles: dict[int, str]
    ) -> list[tuple[str, list[GroupCount]]]:
        # Fetched again, because a cached value must not come from data that is older than its stamps.
        counts = self._counts()
        tracks = {entry.track for entry in counts.runs}
        track_titles = {track: track_name(track).capitalize() for track in tracks}
        return [
            (gettext("Corpus"), counts.grouped(lambda entry: corpus_titles[entry.corpus_id])),
            (gettext("Task"), counts.grouped(lambda entry: task_titles[entry.corpus_id])),
            (gettext("Track"), counts.grouped(lambda entry: track_titles[entry.track])),
            (gettext("Country or region"), self._count_countries(counts)),
        ]

    def _count_countries(self, counts: _EntryCounts) -> list[GroupCount]:
        names = {
            code: countries.name(code) or gettext("Not given") for code in set(counts.countries.values())
        }
        groups = counts.grouped(lambda entry: names[counts.countries[entry.team_id]])
        groups.sort(key=lambda group: (-group.teams, group.name))
        if self._viewer.shows_names():
            return groups
        # A country's number of runs could reveal which site number is its team.
        return [replace(group, runs=None) for group in groups]


def official_tables(viewer: Viewer) -> list[Standings]:
    tables = [
        standings.find(viewer, corpus, track, Round.EVALUATION)
        for corpus, track in participation.corpus_tracks(viewer)
    ]
    return [table for table in tables if table]


def difficulty_columns(tables: list[Standings]) -> list[Metric]:
    """The statistics that the tasks name as measures of difficulty, if some corpus has a figure for them."""
    columns = []
    for table in tables:
        statistics = dict(table.edition.statistics)
        columns += [column for column in table.corpus.task_class.difficulty if column.key in statistics]
    return list(dict.fromkeys(columns))


def best(table: Standings, difficulty_columns: list[Metric]) -> BestRun:
    ranked = table.ranked_rows
    statistics = dict(table.edition.statistics)
    return BestRun(
        table,
        row=ranked[0] if ranked else None,
        rivals=sum(row.rank_range is not None and row.rank_range[0] == 1 for row in ranked[1:]),
        references={row.name: row for row in table.references},
        difficulty=[column.format(statistics.get(column.key)) for column in difficulty_columns],
    )


def open_against_closed(tables: list[Standings]) -> list[OpenAgainstClosed]:
    """For each corpus that has ranked runs in both tracks."""
    open_tables = {table.corpus: table for table in tables if table.track == OPEN_TRACK and table.ranked}
    contrasts = []
    for table in tables:
        if table.track == CLOSED_TRACK and table.ranked and table.corpus in open_tables:
            open_table = open_tables[table.corpus]
            contrast = table.derived(partial(_contrast, table, open_table), "contrast", open_table.identity)
            # The cached one holds the corpus as an earlier request loaded it.
            contrasts.append(replace(contrast, corpus=table.corpus))
    return contrasts


def _contrast(closed_table: Standings, open_table: Standings) -> OpenAgainstClosed:
    edition = closed_table.edition
    key = edition.ranking.key

    def pair(closed_position: int, open_position: int) -> TrackPair:
        closed_row = closed_table.ranked_rows[closed_position]
        open_row = open_table.ranked_rows[open_position]
        return TrackPair(
            closed_row, open_row, gain=(open_row.metrics[key] or 0) - (closed_row.metrics[key] or 0)
        )

    closed_positions = _positions_by_team(closed_table)
    open_positions = _positions_by_team(open_table)
    teams_in_both = [team for team in closed_positions if team in open_positions]
    closed_runs = [closed_table.ranked[closed_positions[team]] for team in teams_in_both]
    open_runs = [open_table.ranked[open_positions[team]] for team in teams_in_both]
    return OpenAgainstClosed(
        corpus=closed_table.corpus,
        metric=edition.ranking,
        best=pair(0, 0),
        mean_closed=fmean(run.value or 0 for run in closed_table.ranked),
        mean_open=fmean(run.value or 0 for run in open_table.ranked),
        pairs=[pair(closed_positions[team], open_positions[team]) for team in teams_in_both],
        gain_interval=significance.mean_gain(edition, closed_runs, open_runs) if teams_in_both else None,
    )


def _positions_by_team(table: Standings) -> dict[int, int]:
    return {run.entry.team.pk: position for position, run in enumerate(table.ranked)}
