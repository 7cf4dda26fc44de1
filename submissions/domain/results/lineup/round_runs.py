"""The runs of some tracks in one round, entry by entry. A new upload or score reloads only its own entry."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, FilteredRelation, Max, Q

from scoring.stats import overlap
from scoring.stats.overlap import Interval
from submissions.domain.common.ordering import natural
from submissions.domain.results import run_query
from submissions.domain.results.live import activity
from submissions.domain.results.primary_run import Values, primary_of
from submissions.domain.results.run_query import ListedRun
from submissions.domain.rules import barring
from submissions.models import Counts, Edition, Part, Round, Team

MOST_NAMED_ENTRIES = 200  # If more have changed, all are loaded.


class Totals(NamedTuple):
    """Of an entry's counted runs. One that was withdrawn or superseded was a try too."""

    runs: int
    last_upload: datetime
    scores: int
    live_scores: int  # These choose the run that counts in a final table.


class Listed(NamedTuple):
    """A run that has a row."""

    order: tuple[Any, ...]  # It sorts as the table does.
    run: ListedRun
    is_primary: bool
    is_excluded: bool
    bounds: list[Interval]  # What the rule of overlaps compares.
    totals: Totals

    @property
    def contends(self) -> bool:
        return self.is_primary and self.run.value is not None


@dataclass
class EntryRuns:
    totals: Totals
    listed: list[Listed] = field(default_factory=list)
    unscored: int = 0
    barred_name: str | None = None
    history: activity.History | None = None  # Only in a live table.


class RoundRuns:
    """It is right while runs and scores are only added. After any other change, make a new one."""

    def __init__(self, edition: Edition, tracks: Sequence[str], round: Round, shows_names: bool) -> None:
        self.edition = edition
        self.round = round
        self.entries: dict[int, EntryRuns] = {}
        self._tracks = tracks
        self._shows_names = shows_names
        self._margins = edition.margins
        self._barred = barring.barred_teams(edition.corpus) if round.is_official else set()
        # The final table takes each team's best run on the live share, since no choice may depend on the rest.
        self._choosing = edition
        if round.counts == Counts.BEST and edition.part == Part.FINAL:
            self._choosing = Edition.objects.get(whole=edition.whole_id, part=Part.LIVE)

    def catch_up(self) -> None:
        """Totals show what is new. Ids would not, since PostgreSQL may commit a lower one after a higher."""
        totals = self._totals()
        known = {entry_id: entry.totals for entry_id, entry in self.entries.items()}
        changed = [entry_id for entry_id in totals if totals[entry_id] != known.get(entry_id)]
        if not changed:
            return
        runs = run_query.runs_in(self.edition, self._tracks, self.round)
        if known and len(changed) <= MOST_NAMED_ENTRIES:
            runs = runs.filter(entry__in=changed)

        live = defaultdict(list)
        for run in run_query.listed(runs.live(), self.edition):
            live[run.entry.pk].append(run)
        values: Values = {run.pk: run.value for of_entry in live.values() for run in of_entry if run.score_id}
        if self._choosing != self.edition:
            values = run_query.values_under(self._choosing, runs)
        histories = activity.histories(runs, self.edition) if self.edition.is_live else {}
        for entry_id in changed:
            entry = self._entry(live[entry_id], values, totals[entry_id])
            entry.history = histories.get(entry_id)
            self.entries[entry_id] = entry

    def in_order(self, *, primary_only: bool) -> list[Listed]:
        """By score, with the excluded and then the disqualified last."""
        listed = [
            item
            for entry in self.entries.values()
            for item in entry.listed
            if item.is_primary or not primary_only
        ]
        return sorted(listed, key=lambda item: item.order)

    def name_of(self, team: Team) -> str:
        return team.name if self._shows_names else team.site_name

    def _totals(self) -> dict[int, Totals]:
        runs = run_query.runs_in(self.edition, self._tracks, self.round).counted()
        runs = runs.annotate(score=FilteredRelation("scores", condition=Q(scores__edition=self.edition)))
        choosing = "score"
        if self._choosing != self.edition:
            runs = runs.annotate(live=FilteredRelation("scores", condition=Q(scores__edition=self._choosing)))
            choosing = "live"
        totals = runs.values_list("entry").annotate(
            sent=Count("pk"), last=Max("received_at"), scored=Count("score"), chosen_by=Count(choosing)
        )
        return {entry_id: Totals(*figures) for entry_id, *figures in totals}

    def _entry(self, live: list[ListedRun], values: Values, totals: Totals) -> EntryRuns:
        entry = EntryRuns(totals)
        if not live:
            return entry
        team = live[0].entry.team
        if team.pk in self._barred:
            entry.barred_name = self.name_of(team)
            live = [run for run in live if run.is_disqualified]
        primary = primary_of(self.round, live, values)
        is_excluded = barring.is_excluded(team, self.round)
        # While names are hidden, ties go by site number: an alphabetical order would hint at the names.
        team_order = natural(team.name_key) if self._shows_names else team.number

        for run in live:
            # A disqualified run that does not fit corrected data keeps its row, with no figures.
            if not (run.score_id or run.is_disqualified):
                entry.unscored += 1
                continue
            section = (run.is_disqualified, is_excluded, run.value is None)
            order = (*section, -(run.value or 0), team_order, run.entry.track, run.label, run.pk)
            entry.listed.append(Listed(order, run, run is primary, is_excluded, self._bounds(run), totals))
        return entry

    def _bounds(self, run: ListedRun) -> list[Interval]:
        figures = defaultdict(lambda: None, run.metrics) if self._margins else run.metrics
        return overlap.bakeoff_intervals(figures, run.intervals.get(self.edition.ranking.key), self._margins)
