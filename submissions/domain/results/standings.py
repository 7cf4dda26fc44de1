"""The table of a corpus, track and round under the current edition."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from django.utils.translation import get_language, gettext

from scoring.stats import overlap
from scoring.tasks.base import Metric
from submissions.domain.caching import stamps, until_changed
from submissions.domain.results import run_query, significance, table_rows
from submissions.domain.results.primary_run import primary_of
from submissions.domain.results.run_query import ListedRun
from submissions.domain.results.significance import Verdicts
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.agreements import barred_teams
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Note, Round

Value = TypeVar("Value")
Notices = dict[int | None, tuple[int, list[str]]]  # By run: its team, and their text.

ROW_BYTES, METRIC_BYTES = 1500, 130  # Of memory, with all that is derived.


@dataclass(frozen=True)
class Filters:
    primary_only: bool = False
    all_tracks: bool = False  # They are then ranked together, which is not official.
    with_post: bool = False  # Each team's best post run is set against the evaluation runs.


@dataclass(frozen=True)
class Standings:
    """The same for every viewer, and shared by them, so nothing may alter its rows."""

    corpus: Corpus
    track: str
    round: Round
    filters: Filters
    edition: Edition
    rows: list[TableRow]  # In the order of their scores, with the disqualified ones last.
    references: list[TableRow]
    ranked: list[ListedRun]  # In the order of the verdicts' places, which is that of `ranked_rows`.
    ranked_rows: list[TableRow]
    verdicts: Verdicts
    runs: int
    unscored: int
    barred: list[str]  # Teams whose runs are left out, because they have used the corpus before.
    metrics: list[Metric]  # Those that have a figure in some row.
    notices: Notices  # Only `with_notices` gives them out.
    derivations: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)
    identity: object = field(default_factory=object)  # For the key of what is derived from two tables.

    @property
    def scopes(self) -> stamps.Scopes:
        return _scopes(self.corpus, self.round, self.filters)

    def defined(self, *, of_corpus: bool) -> list[Metric]:
        return [metric for metric in self.metrics if metric.of_corpus == of_corpus]

    def derived(self, compute: Callable[[], Value], name: str, *key: Hashable) -> Value:
        """What follows from its rows and the key alone. A name holds one value, until the table is made again."""
        held = self.derivations.get(name)
        if held is None or held[0] != key:
            held = self.derivations[name] = key, compute()
        return held[1]

    def notices_for(self, viewer: Viewer) -> frozenset[int]:
        """The teams whose notices the viewer may read."""
        teams = self.derived(lambda: {team for team, _ in self.notices.values()}, "teams with notices")
        return frozenset(filter(viewer.may_see_runs_of, teams))

    def with_notices(self, teams: frozenset[int], rows: Iterable[TableRow]) -> list[TableRow]:
        """Some of its rows, with the text of those teams' notices."""

        def seen(row: TableRow) -> TableRow:
            team, notices = self.notices[row.number]
            return replace(row, notices=notices) if team in teams else row

        return [seen(row) if row.notices else row for row in rows]


def visible_rounds(viewer: Viewer, corpus: Corpus) -> list[Round]:
    return [r for r in Round if corpus.edition(r.data_split) and viewer.may_see_standings(corpus, r)]


def find(
    viewer: Viewer, corpus: Corpus, track: str, round: str, filters: Filters | None = None
) -> Standings | None:
    """None if there is no such table, or if the viewer may not see it: the two must look the same."""
    if round not in Round.values or track not in corpus.bakeoff.tracks:
        return None
    round = Round(round)
    edition = corpus.edition(round.data_split)
    if edition is None or not viewer.may_see_standings(corpus, round):
        return None
    return under_edition(viewer, edition, track, round, filters)


def under_edition(
    viewer: Viewer, edition: Edition, track: str, round: Round, filters: Filters | None = None
) -> Standings:
    """The table under any edition. The caller has asked whether the viewer may see it."""
    corpus, chosen = edition.corpus, filters or Filters()
    tracks = tuple(corpus.bakeoff.tracks if chosen.all_tracks else [track])
    has_guests = (
        chosen.with_post and round == Round.EVALUATION and viewer.may_see_standings(corpus, Round.POST)
    )
    table = until_changed.get_or_compute(
        lambda: _make(viewer, edition, tracks, round, replace(chosen, with_post=has_guests)),
        _scopes(corpus, round, chosen),
        *("standings", edition.pk, tracks, round, chosen.primary_only, has_guests),
        *(viewer.shows_names(), get_language()),
        size=lambda own: len(own.rows) * (ROW_BYTES + METRIC_BYTES * len(edition.columns)),
    )
    return replace(table, corpus=corpus, edition=edition, track=track, filters=chosen)


def _scopes(corpus: Corpus, round: Round, filters: Filters) -> stamps.Scopes:
    return stamps.scopes([corpus], [round, Round.POST] if filters.with_post else [round])


def _make(
    viewer: Viewer, edition: Edition, tracks: Sequence[str], round: Round, filters: Filters
) -> Standings:
    """Of the viewer it asks only whether names are shown."""
    rulings = until_changed.get_or_compute(
        partial(_Rulings, edition), stamps.scopes([]), "rulings", edition.pk
    )
    key, own = edition.ranking.key, _Field(viewer, edition, tracks, round, rulings)
    verdicts, ranked_rows = (
        significance.find_verdicts(edition, own.ranked),
        [own.rows[run.pk] for run in own.ranked],
    )
    rank_of: dict[float | None, int] = {}
    for place, (run, row) in enumerate(zip(own.ranked, ranked_rows, strict=True)):
        row.rank, row.rank_range = rank_of.setdefault(run.value, place + 1), verdicts.ranges[place]
    for place in verdicts.below_a_line:
        ranked_rows[place].below_a_line = True

    rows = [row for row in own.rows.values() if row.primary or not filters.primary_only]
    runs, notices = len(rows), own.notices
    _flag_overlaps([row for row in rows if not row.disqualified], edition)
    if own.extra_rows and not filters.primary_only:
        rows = [shown for row in rows for shown in (row, own.extra_rows.get(row.number)) if shown]
    if filters.with_post:
        post = _Field(viewer, edition, tracks, Round.POST, rulings)
        rows, notices = _with_guests(rows, post, own.ranked, edition), notices | post.notices
    references = list(map(replace, rulings.references))
    table_rows.add_shares(rows, references, key)
    every = rows + references
    return Standings(
        corpus=edition.corpus,
        track=tracks[0],
        round=round,
        filters=filters,
        edition=edition,
        rows=rows,
        references=references,
        ranked=own.ranked,
        ranked_rows=ranked_rows,
        verdicts=verdicts,
        runs=runs,
        unscored=own.unscored,
        barred=own.barred,
        metrics=[m for m in edition.metrics if any(row.metrics[m.key] is not None for row in every)],
        notices=notices,
    )


class _Rulings:
    """What an edition's tables show besides runs and their scores. A new score changes none of it."""

    def __init__(self, edition: Edition) -> None:
        self.barred, self.references = barred_teams(edition.corpus), table_rows.reference_rows(edition)
        self.extra_scores = list(edition.extra_scores.select_related("row"))
        self.notes = list(Note.objects.filter(run__entry__corpus=edition.corpus))


class _Field:
    """The runs of some tracks in a round, with their rows, before they are ranked."""

    def __init__(
        self, viewer: Viewer, edition: Edition, tracks: Sequence[str], round: Round, rulings: _Rulings
    ) -> None:
        every, barred = run_query.live_runs(edition, tracks, round), rulings.barred
        left_out = barred if round == Round.EVALUATION else set()
        runs = [run for run in every if run.entry.team.pk not in left_out]
        self.barred = sorted(
            {viewer.name_of(run.entry.team) for run in every if run.entry.team.pk in left_out}
        )

        by_name = viewer.shows_names()
        scored = sorted((run for run in runs if run.score_id), key=lambda run: _by_score(run, by_name))
        counting = _counting_runs(round, runs, scored)
        self.ranked = [run for run in scored if run.pk in counting and run.value is not None]
        self.unscored = len(runs) - len(scored)

        self.rows = {
            run.pk: table_rows.public_row(viewer.name_of(run.entry.team), edition, run, run) for run in scored
        }
        self.notices: Notices = {run.pk: (run.entry.team.pk, run.notices) for run in scored if run.notices}
        self.extra_rows: dict[int | None, TableRow] = {
            score.row.run_id: table_rows.extra_row(edition, self.rows[score.row.run_id], score)
            for score in rulings.extra_scores
            if score.row.run_id in self.rows
        }
        for note in rulings.notes:
            if note.run_id in self.rows:
                self.rows[note.run_id].notes.append(note.shown)
        for run in scored:
            self.rows[run.pk].primary = run.pk in counting
            if run.entry.team.pk in barred:
                self.rows[run.pk].notes.append(gettext(table_rows.EARLIER_USE))


def _by_score(run: ListedRun, by_name: bool) -> tuple[Any, ...]:
    # Ties in the order of hidden names would hint at them.
    team = run.entry.team.name_key if by_name else run.entry.team.number
    return run.is_disqualified, run.value is None, -(run.value or 0), team, run.entry.track, run.label


def _counting_runs(round: Round, live: list[ListedRun], scored: list[ListedRun]) -> set[int]:
    """The run that stands for each entry: its primary one in the evaluation, and elsewhere its best."""
    if round != Round.EVALUATION:
        return set({run.entry.pk: run.pk for run in reversed(scored) if not run.is_disqualified}.values())
    by_entry = defaultdict(list)
    for run in live:
        by_entry[run.entry.pk].append(run)
    return {primary.pk for own in by_entry.values() if (primary := primary_of(own))}


def _with_guests(
    rows: list[TableRow], post: _Field, ranked: list[ListedRun], edition: Edition
) -> list[TableRow]:
    """The guests go in by their scores, after official runs that tie. No official row changes."""
    guests, key = [post.rows[run.pk] for run in post.ranked], edition.ranking.key
    for row, places in zip(guests, significance.would_be_ranges(edition, ranked, post.ranked), strict=True):
        row.primary, row.would_rank = False, places
    merged: list[TableRow] = []
    guests.reverse()
    for row in rows:
        value = None if row.disqualified else row.metrics[key]
        while guests and not row.mapping and (value is None or (guests[-1].metrics[key] or 0) > value):
            merged.append(guests.pop())
        merged.append(row)
    return merged + guests[::-1]


def _flag_overlaps(rows: list[TableRow], edition: Edition) -> None:
    ranking, margins = edition.ranking.key, edition.corpus.task_class.margins
    intervals = [overlap.bakeoff_intervals(row.metrics, row.intervals.get(ranking), margins) for row in rows]
    for position, row in enumerate(rows[1:], 1):
        row.overlaps_previous = overlap.overlap(intervals[position], intervals[position - 1])
        row.overlaps_leader = overlap.overlap(intervals[position], intervals[0])
