"""The whole bakeoff at a glance: each corpus's best runs, open against closed, and who took part."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import fmean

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
from submissions.models import Corpus, Round, Team
from submissions.models.teams.entry import CLOSED_TRACK, OPEN_TRACK, track_name

BYTES_AN_ENTRY = 400  # Of memory.


@dataclass(frozen=True)
class BestRun:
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


@dataclass(frozen=True)
class GroupCount:
    name: str
    teams: int
    runs: int | None


class _Counts:
    """Runs by team, corpus and track."""

    def __init__(self, viewer: Viewer) -> None:
        listed = participation.listed_runs(viewer.bakeoff).filter(round=Round.EVALUATION)
        counts = listed.values_list("entry__team", "entry__corpus", "entry__track").annotate(Count("pk"))
        self.runs = {
            (team, corpus, track): runs
            for team, corpus, track, runs in counts.order_by("entry__corpus", "entry__track")
        }
        senders, teams = {team for team, *_ in self.runs}, viewer.bakeoff.teams.values_list("pk", "country")
        self.countries = {team: country for team, country in teams if team in senders}


class Participation:
    """Of the evaluation round: teams and the runs that the tables list."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer, self._scopes = viewer, stamps.scopes(viewer.corpora, [Round.EVALUATION])
        counts = self._counts()
        self._runs, self.team_ids, self.runs = counts.runs, list(counts.countries), sum(counts.runs.values())

    @cached_property
    def teams(self) -> list[Team]:
        return list(self.teams_of(self.team_ids))

    def teams_of(self, ids: Iterable[int]) -> QuerySet[Team]:
        return self._viewer.bakeoff.teams.filter(pk__in=ids)

    def by_team(self, teams: Iterable[Team]) -> list[tuple[str, list[int | None]]]:
        places = participation.corpus_tracks(self._viewer)
        return [
            (
                self._viewer.name_of(team),
                [self._runs.get((team.pk, corpus.pk, track)) for corpus, track in places],
            )
            for team in teams
        ]

    def groups(self) -> list[tuple[str, list[GroupCount]]]:
        titles = {corpus.pk: (corpus.full_title, corpus.task_title) for corpus in self._viewer.corpora}
        key = ("groups", self._viewer.bakeoff.pk, *titles.items(), self._viewer.shows_names(), get_language())
        return until_changed.get_or_compute(partial(self._groups, titles), self._scopes, *key)

    def _counts(self) -> _Counts:
        return until_changed.get_or_compute(
            partial(_Counts, self._viewer),
            self._scopes,
            *("participation", self._viewer.bakeoff.pk),
            size=lambda counts: len(counts.runs) * BYTES_AN_ENTRY,
        )

    def _groups(self, titles: dict[int, tuple[str, str]]) -> list[tuple[str, list[GroupCount]]]:
        counts = self._counts()  # Again, since what is remembered must not be older than its stamps.
        names = {
            code: countries.name(code) or gettext("Not given") for code in set(counts.countries.values())
        }
        tracks = {track: track_name(track).capitalize() for track in {track for *_, track in counts.runs}}

        def by(name_of: Callable[[int, int, str], str]) -> list[GroupCount]:
            teams: dict[str, set[Hashable]] = defaultdict(set)
            runs: Counter[str] = Counter()
            for place, number in counts.runs.items():
                teams[name := name_of(*place)].add(place[0])
                runs[name] += number
            return [GroupCount(name, len(teams[name]), runs[name]) for name in teams]

        by_country = by(lambda team, *_: names[counts.countries[team]])
        by_country.sort(key=lambda own: (-own.teams, own.name))
        if not self._viewer.shows_names():  # A country's number of runs could point to a site number.
            by_country = [GroupCount(own.name, own.teams, None) for own in by_country]
        return [
            (gettext("Corpus"), by(lambda _, corpus, track: titles[corpus][0])),
            (gettext("Task"), by(lambda _, corpus, track: titles[corpus][1])),
            (gettext("Track"), by(lambda _, corpus, track: tracks[track])),
            (gettext("Country or region"), by_country),
        ]


def official_tables(viewer: Viewer) -> list[Standings]:
    found = (
        standings.find(viewer, corpus, track, Round.EVALUATION)
        for corpus, track in participation.corpus_tracks(viewer)
    )
    return [table for table in found if table]


def difficulty_columns(tables: list[Standings]) -> list[Metric]:
    """The statistics that the tasks name as measures of difficulty, if some corpus has a figure for them."""
    columns = [
        column
        for table in tables
        for column in table.corpus.task_class.difficulty
        if column.key in dict(table.edition.statistics)
    ]
    return list(dict.fromkeys(columns))


def best(table: Standings, difficulty_columns: list[Metric]) -> BestRun:
    statistics = dict(table.edition.statistics)
    difficulty = [column.format(statistics.get(column.key)) for column in difficulty_columns]
    ranked = table.ranked_rows
    rivals = sum(row.rank_range is not None and row.rank_range[0] == 1 for row in ranked[1:])
    references = {row.name: row for row in table.references}
    return BestRun(table, next(iter(ranked), None), rivals, references, difficulty)


def open_against_closed(tables: list[Standings]) -> list[OpenAgainstClosed]:
    """For each corpus that has ranked runs in both tracks."""
    filled = {(table.corpus, table.track): table for table in tables if table.ranked}
    return [
        replace(
            closed.derived(partial(_contrast, closed, opened), "contrast", opened.identity), corpus=corpus
        )
        for (corpus, track), closed in filled.items()
        if track == CLOSED_TRACK and (opened := filled.get((corpus, OPEN_TRACK)))
    ]


def _contrast(closed: Standings, opened: Standings) -> OpenAgainstClosed:
    edition = closed.edition
    key = edition.ranking.key

    def pair(first: TableRow, second: TableRow) -> TrackPair:
        return TrackPair(first, second, (second.metrics[key] or 0) - (first.metrics[key] or 0))

    before, after = (
        {run.entry.team.pk: (run, row) for run, row in zip(own.ranked, own.ranked_rows, strict=True)}
        for own in (closed, opened)
    )
    both = [team for team in before if team in after]
    runs = ([own[team][0] for team in both] for own in (before, after))
    return OpenAgainstClosed(
        closed.corpus,
        edition.ranking,
        pair(closed.ranked_rows[0], opened.ranked_rows[0]),
        fmean(run.value or 0 for run in closed.ranked),
        fmean(run.value or 0 for run in opened.ranked),
        [pair(before[team][1], after[team][1]) for team in both],
        significance.mean_gain(edition, *runs) if both else None,
    )
