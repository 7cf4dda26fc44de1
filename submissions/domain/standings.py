"""The table of a corpus, track and round under the current edition."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext

from scoring.stats import overlap
from scoring.tasks.base import Metric
from submissions.domain import rows as all_rows
from submissions.domain import verdicts as all_verdicts
from submissions.domain.agreements import barred_teams
from submissions.domain.primary import primary_of
from submissions.domain.rows import Row
from submissions.domain.verdicts import Scored, Verdicts
from submissions.domain.visibility import Viewer
from submissions.models import Corpus, Edition, Note, Round, Run, Score


@dataclass(frozen=True)
class Filters:
    primary_only: bool = False
    all_tracks: bool = False  # They are then ranked together, which is not official.
    with_post: bool = False  # Each team's best post run is set against the evaluation runs.


@dataclass(frozen=True)
class Standings:
    corpus: Corpus
    track: str
    round: Round
    filters: Filters
    edition: Edition
    rows: list[Row]  # In the order of their scores, with the disqualified ones last.
    references: list[Row]
    ranked: list[Scored]  # In the order of the verdicts' places, which is that of the rows with a rank.
    verdicts: Verdicts
    unscored: int
    barred: list[str]  # Teams whose runs are left out, because they have used the corpus before.

    @property
    def runs(self) -> int:
        return sum(row.mapping is None and row.round == self.round for row in self.rows)

    @property
    def ranked_rows(self) -> list[Row]:
        return [row for row in self.rows if row.rank]

    def defined(self, *, of_corpus: bool) -> list[Metric]:
        """The metrics that have a figure in some row."""
        rows = self.rows + self.references
        return [
            metric
            for metric in self.edition.metrics
            if metric.of_corpus == of_corpus and any(row.metrics[metric.key] is not None for row in rows)
        ]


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
    return under(viewer, edition, track, round, filters)


def under(
    viewer: Viewer, edition: Edition, track: str, round: Round, filters: Filters | None = None
) -> Standings:
    """The table under any edition. The caller has asked whether the viewer may see it."""
    corpus, filters, key = edition.corpus, filters or Filters(), edition.ranking.key
    tracks = corpus.bakeoff.tracks if filters.all_tracks else [track]
    own = _Field(viewer, edition, tracks, round)
    verdicts = all_verdicts.of(edition, own.ranked)
    rank_of: dict[float | None, int] = {}
    for place, (run, score) in enumerate(own.ranked):
        row = own.rows[run.pk]
        row.rank, row.rank_range = rank_of.setdefault(score.value, place + 1), verdicts.ranges[place]
    for place in verdicts.below_a_line:
        own.rows[own.ranked[place][0].pk].below_a_line = True

    rows = [row for row in own.rows.values() if row.primary or not filters.primary_only]
    _flag_overlaps([row for row in rows if not row.disqualified], key)
    if not filters.primary_only:
        rows = [shown for row in rows for shown in (row, own.extra_rows.get(row.number)) if shown]
    if filters.with_post and round == Round.EVALUATION and viewer.may_see_standings(corpus, Round.POST):
        rows = _with_guests(rows, _Field(viewer, edition, tracks, Round.POST), own.ranked, edition)
    references = all_rows.references(edition)
    all_rows.add_shares(rows, references, key)
    return Standings(
        corpus,
        track,
        round,
        filters,
        edition,
        rows,
        references,
        own.ranked,
        verdicts,
        own.unscored,
        own.barred,
    )


class _Field:
    """The runs of some tracks in a round, with their rows, before they are ranked."""

    def __init__(self, viewer: Viewer, edition: Edition, tracks: Sequence[str], round: Round) -> None:
        live = Run.objects.live().filter(entry__corpus=edition.corpus, entry__track__in=tracks, round=round)
        every, barred = list(live.select_related("entry__team")), barred_teams(edition.corpus)
        left_out = barred if round == Round.EVALUATION else set()
        runs = {run.pk: run for run in every if run.entry.team_id not in left_out}
        self.barred = sorted({viewer.name_of(run.entry.team) for run in every if run.pk not in runs})

        scores = edition.scores.filter(run__in=live).defer(*Score.ARRAYS)
        scored = [(runs[score.run_id], score) for score in scores if score.run_id in runs]
        scored.sort(key=lambda pair: _by_score(pair, viewer.shows_names()))
        counting = _counting_runs(round, list(runs.values()), scored)
        self.ranked = [(run, score) for run, score in scored if run in counting and score.value is not None]
        self.unscored = len(runs) - len(scored)

        self.rows = {run.pk: all_rows.of_run(viewer, edition, run, score) for run, score in scored}
        self.extra_rows: dict[int | None, Row] = {
            score.row.run_id: all_rows.extra(edition, self.rows[score.row.run_id], score)
            for score in edition.extra_scores.filter(row__run__in=live).select_related("row")
            if score.row.run_id in self.rows
        }
        notes = defaultdict(list)
        for note in Note.objects.filter(run__in=live):
            notes[note.run_id].append(note.shown)
        for run, _ in scored:
            row = self.rows[run.pk]
            row.primary = run in counting
            row.notes = notes[run.pk] + [gettext(all_rows.EARLIER_USE)] * (run.entry.team_id in barred)


def _by_score(scored: Scored, by_name: bool) -> tuple[Any, ...]:
    run, score = scored
    # Ties in the order of hidden names would hint at them.
    team = run.entry.team.name_key if by_name else run.entry.team.number
    return run.is_disqualified, score.value is None, -(score.value or 0), team, run.entry.track, run.label


def _counting_runs(round: Round, live: list[Run], scored: list[Scored]) -> set[Run]:
    """The run that stands for each entry: its primary one in the evaluation, and elsewhere its best."""
    if round != Round.EVALUATION:
        return set({run.entry_id: run for run, _ in reversed(scored) if not run.is_disqualified}.values())
    by_entry = defaultdict(list)
    for run in live:
        by_entry[run.entry_id].append(run)
    return set(filter(None, map(primary_of, by_entry.values())))


def _with_guests(rows: list[Row], post: _Field, ranked: list[Scored], edition: Edition) -> list[Row]:
    """The guests go in by their scores, after official runs that tie. No official row changes."""
    guests, key = [post.rows[run.pk] for run, _ in post.ranked], edition.ranking.key
    for row, places in zip(guests, all_verdicts.places_among(edition, ranked, post.ranked), strict=True):
        row.primary, row.would_rank = False, places
    merged: list[Row] = []
    guests.reverse()
    for row in rows:
        value = None if row.disqualified else row.metrics[key]
        while guests and not row.mapping and (value is None or (guests[-1].metrics[key] or 0) > value):
            merged.append(guests.pop())
        merged.append(row)
    return merged + guests[::-1]


def _flag_overlaps(rows: list[Row], ranking: str) -> None:
    intervals = [overlap.bakeoff_intervals(row.metrics, row.intervals.get(ranking)) for row in rows]
    for position, row in enumerate(rows[1:], 1):
        row.overlaps_previous = overlap.overlap(intervals[position], intervals[position - 1])
        row.overlaps_leader = overlap.overlap(intervals[position], intervals[0])
