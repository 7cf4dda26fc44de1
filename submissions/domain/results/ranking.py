"""The steps that turn a round's runs into the rows of a table: which are listed, ranked and flagged."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext, gettext_noop

from scoring.stats import overlap
from scoring.tasks.base import Metric
from submissions.domain.results import run_query, significance, table_rows
from submissions.domain.results.primary_run import Values, primary_of
from submissions.domain.results.run_query import ListedRun
from submissions.domain.results.significance import Verdicts
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules import barring
from submissions.domain.rules.visibility import Viewer
from submissions.models import Counts, Edition, Note, Part, Round

AWAITS_INTERVAL = gettext_noop("Its interval follows. Until then it is not separated from any other run.")
NO_INTERVAL = gettext_noop("It has no interval, so it is not separated from any other run.")


class RunNotices(NamedTuple):
    team_id: int
    texts: list[str]


class Annotations:
    """What an edition's tables show besides runs and their scores. A new score changes none of it."""

    def __init__(self, edition: Edition) -> None:
        self.barred_teams = barring.barred_teams(edition.corpus)
        self.references = table_rows.reference_rows(edition)
        self.extra_scores = list(edition.extra_scores.select_related("row"))
        self.notes = list(Note.objects.filter(run__entry__corpus=edition.corpus))


class RoundRuns:
    """The runs of some tracks in one round, in the order of their scores. The dicts are by run number."""

    def __init__(
        self, viewer: Viewer, edition: Edition, tracks: Sequence[str], round: Round, annotations: Annotations
    ) -> None:
        live = run_query.live_runs(edition, tracks, round)
        left_out = annotations.barred_teams if round.is_official else set()
        listed = [run for run in live if run.entry.team.pk not in left_out or run.is_disqualified]
        self.barred_names = sorted(
            {viewer.name_of(run.entry.team) for run in live if run.entry.team.pk in left_out}
        )

        shows_names = viewer.shows_names()
        scored = [run for run in listed if run.score_id]
        # A disqualified run that does not fit corrected data keeps its row, with no figures.
        scored += [_without_figures(run) for run in listed if run.is_disqualified and not run.score_id]
        scored.sort(key=lambda run: _table_order(run, round, shows_names))
        self.scored = scored
        self.unscored = len(listed) - len(scored)

        counting = _primary_runs(listed, round, _choosing_values(edition, round, listed))
        contenders = [run for run in scored if run.pk in counting and run.value is not None]
        self.ranked = [run for run in contenders if not barring.is_excluded(run.entry.team, round)]
        self.excluded = [run for run in contenders if barring.is_excluded(run.entry.team, round)]

        self.rows: dict[int, TableRow] = {}
        self.notices: dict[int | None, RunNotices] = {}
        for run in scored:
            self.rows[run.pk] = table_rows.public_row(viewer.name_of(run.entry.team), edition, run, run)
            self.rows[run.pk].primary = run.pk in counting
            self.rows[run.pk].excluded = barring.is_excluded(run.entry.team, round)
            if edition.corpus.task_class.takes_scorer and run.value is not None and not run.intervals:
                self.rows[run.pk].notes.append(
                    gettext(AWAITS_INTERVAL if run.awaits_interval else NO_INTERVAL)
                )
            if run.notices:
                self.notices[run.pk] = RunNotices(run.entry.team.pk, run.notices)

        self.extra_rows: dict[int | None, TableRow] = {}
        for score in annotations.extra_scores:
            if row := self.rows.get(score.row.run_id):
                self.extra_rows[row.number] = table_rows.extra_row(edition, row, score)
        self._add_notes(scored, annotations)
        self.unrated_rows: list[TableRow] = []  # Only those that would otherwise be ranked.
        if edition.ranking.is_rating:
            self._note_lacking_ratings(scored, edition.ranking)

    @property
    def ranked_rows(self) -> list[TableRow]:
        return [self.rows[run.pk] for run in self.ranked]

    def _note_lacking_ratings(self, scored: list[ListedRun], measure: Metric) -> None:
        for run in scored:
            row = self.rows[run.pk]
            if run.value is None and not run.is_disqualified:
                note = gettext("It has no ratings in %(measure)s, so it is not ranked.")
                row.notes.append(note % {"measure": measure.label})
                if row.primary:
                    self.unrated_rows.append(row)
            elif run.value is not None and not row.intervals:
                row.notes.append(
                    gettext(
                        "It has too few ratings for an interval, so no test separates it from another run."
                    )
                )

    def _add_notes(self, scored: list[ListedRun], annotations: Annotations) -> None:
        for note in annotations.notes:
            if row := self.rows.get(note.run_id):
                row.notes.append(note.shown)
        for run in scored:
            if run.entry.team.pk in annotations.barred_teams:
                self.rows[run.pk].notes.append(gettext(table_rows.EARLIER_USE))
            if self.rows[run.pk].excluded:
                self.rows[run.pk].notes.append(run.entry.team.shown_exclusion)


def set_ranks(runs: RoundRuns, verdicts: Verdicts) -> None:
    """Runs with equal scores share a rank."""
    rows = runs.ranked_rows
    rank_of_score: dict[float | None, int] = {}
    for position, run in enumerate(runs.ranked):
        rows[position].rank = rank_of_score.setdefault(run.value, position + 1)
        rows[position].rank_range = verdicts.ranges[position]
    for position in verdicts.below_a_line:
        rows[position].below_a_line = True


def flag_overlaps(rows: list[TableRow], edition: Edition) -> None:
    """Mark each row whose interval overlaps that of the row above, or of the first row."""
    key = edition.ranking.key
    margins = edition.margins
    eligible = [row for row in rows if not (row.disqualified or row.excluded)]
    intervals = [overlap.bakeoff_intervals(row.metrics, row.intervals.get(key), margins) for row in eligible]
    for position, row in enumerate(eligible[1:], 1):
        row.overlaps_previous = overlap.overlap(intervals[position], intervals[position - 1])
        row.overlaps_leader = overlap.overlap(intervals[position], intervals[0])


def with_extra_rows(rows: list[TableRow], runs: RoundRuns) -> list[TableRow]:
    """Put each extra row right below its run's own."""
    merged = []
    for row in rows:
        merged.append(row)
        if row.number in runs.extra_rows:
            merged.append(runs.extra_rows[row.number])
    return merged


def with_post_runs(
    rows: list[TableRow], official: RoundRuns, post: RoundRuns, edition: Edition
) -> list[TableRow]:
    """Insert each team's best post run after the official runs that beat or equal it. No official row changes."""
    post_rows = deque(post.ranked_rows)
    ranges = significance.would_be_ranges(edition, official.ranked, post.ranked)
    for row, rank_range in zip(post_rows, ranges, strict=True):
        row.primary = False
        row.would_rank = rank_range

    merged = []
    for row in rows:
        while post_rows and _stands_above(post_rows[0], row, edition.ranking):
            merged.append(post_rows.popleft())
        merged.append(row)
    for row in post.unrated_rows:
        row.primary = False
    return merged + list(post_rows) + post.unrated_rows


def _stands_above(post_row: TableRow, official_row: TableRow, ranking: Metric) -> bool:
    if official_row.mapping:
        return False  # Nothing may come between a run and its extra row.
    official_score = official_row.metrics[ranking.key]
    if official_row.disqualified or official_row.excluded or official_score is None:
        return True
    return ranking.sign * ((post_row.metrics[ranking.key] or 0) - official_score) > 0


def _without_figures(run: ListedRun) -> ListedRun:
    return run._replace(metrics={}, intervals={}, notices=[])


def _table_order(run: ListedRun, round: Round, shows_names: bool) -> tuple[Any, ...]:
    # While names are hidden, ties go by site number: an alphabetical order would hint at the names.
    team = run.entry.team.name_key if shows_names else run.entry.team.number
    section = run.is_disqualified, barring.is_excluded(run.entry.team, round), run.value is None
    return section, -(run.value or 0), team, run.entry.track, run.label


def _choosing_values(edition: Edition, round: Round, runs: list[ListedRun]) -> Values:
    """The final table takes each team's best run on the live share, since no choice may depend on the rest."""
    if round.counts != Counts.BEST:
        return {}
    if edition.part == Part.FINAL:
        return run_query.values_under(Edition.objects.get(whole=edition.whole_id, part=Part.LIVE), round)
    return {run.pk: run.value for run in runs if run.score_id}


def _primary_runs(runs: list[ListedRun], round: Round, values: Values) -> set[int]:
    runs_by_entry = defaultdict(list)
    for run in runs:
        runs_by_entry[run.entry.pk].append(run)
    primaries = [primary_of(round, entry_runs, values) for entry_runs in runs_by_entry.values()]
    return {run.pk for run in primaries if run}
