"""How many teams and runs the evaluation had, by corpus, task, track and country."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from django.db.models import Count
from django.utils.translation import get_language, gettext
from django_countries import countries

from submissions.domain.caching import stamps, until_changed
from submissions.domain.common.ordering import natural
from submissions.domain.results.teams import listing
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Team
from submissions.models.teams.entry import track_name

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
    """The listed official runs of each entry, and the country of each team that has any."""

    def __init__(self, bakeoff: Bakeoff) -> None:
        listed = participation.listed_runs(bakeoff).official()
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
    """Who took part in the official rounds: the teams and the runs that its tables list."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._scopes = stamps.scopes(viewer.corpora, viewer.bakeoff.official_rounds)
        counts = self._counts()
        self._runs_by_entry = counts.runs
        self.team_ids = list(counts.countries)
        self.runs = sum(counts.runs.values())

    @cached_property
    def teams(self) -> list[Team]:
        """In the order of the list of participants."""
        return listing.fetch(self._viewer, listing.in_order(self._viewer, self.team_ids))

    @cached_property
    def columns(self) -> list[tuple[Corpus, str]]:
        """Each corpus and track that has runs."""
        with_runs = {(entry.corpus_id, entry.track) for entry in self._runs_by_entry}
        every_column = participation.corpus_tracks(self._viewer)
        return [(corpus, track) for corpus, track in every_column if (corpus.pk, track) in with_runs]

    def run_counts(self, team: Team) -> list[int | None]:
        """Its number of runs in each of `columns`."""
        return [
            self._runs_by_entry.get(_EntryKey(team.pk, corpus.pk, track)) for corpus, track in self.columns
        ]

    def groups(self) -> list[tuple[str, list[GroupCount]]]:
        """The counts by corpus, task, track and country, each under its heading, unless they say nothing new."""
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
        by_corpus = counts.grouped(lambda entry: corpus_titles[entry.corpus_id])
        by_task = counts.grouped(lambda entry: task_titles[entry.corpus_id])
        headed = [
            (gettext("Corpus"), by_corpus),
            (gettext("Task"), by_task if len(by_task) < len(by_corpus) else []),
            (gettext("Track"), counts.grouped(lambda entry: track_titles[entry.track])),
            (gettext("Country or region"), self._count_countries(counts)),
        ]
        return [(heading, groups) for heading, groups in headed if len(groups) > 1]

    def _count_countries(self, counts: _EntryCounts) -> list[GroupCount]:
        names = {
            code: countries.name(code) or gettext("Not given") for code in set(counts.countries.values())
        }
        groups = counts.grouped(lambda entry: names[counts.countries[entry.team_id]])
        groups.sort(key=lambda group: (-group.teams, natural(group.name)))
        if self._viewer.shows_names():
            return groups
        # A country's number of runs could reveal which site number is its team.
        return [replace(group, runs=None) for group in groups]
