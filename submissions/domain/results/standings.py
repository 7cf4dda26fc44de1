"""The table of a corpus, track and round, and its cache."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from django.utils.translation import get_language

from scoring.tasks.base import Metric
from submissions.domain.caching import stamps, until_changed
from submissions.domain.results import ranking, significance, table_rows
from submissions.domain.results.live import activity
from submissions.domain.results.run_query import ListedRun
from submissions.domain.results.significance import Verdicts
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Counts, Edition, Part, Question, Round

Value = TypeVar("Value")
# Estimates of the memory that a table takes, with all that is derived from it.
BYTES_PER_ROW = 1500
BYTES_PER_FIGURE = 130


@dataclass(frozen=True)
class Filters:
    primary_only: bool = False
    all_tracks: bool = False  # They are then ranked together, which is not official.
    with_post: bool = False  # Each team's best post run is set against the official runs.
    live: bool | None = None  # By default a table is the live one until the final one is public.


@dataclass(frozen=True)
class Standings:
    """The same for every viewer, and shared by them, so nothing may alter its rows."""

    corpus: Corpus
    track: str
    round: Round
    post_round: Round | None  # The round whose runs are set in, if the filters ask for that.
    filters: Filters
    edition: Edition
    rows: list[TableRow]  # In the order of their scores, with the excluded and then the disqualified last.
    references: list[TableRow]
    ranked: list[ListedRun]  # In the same order as `ranked_rows` and the verdicts.
    ranked_rows: list[TableRow]
    excluded: list[ListedRun]  # Those that would be ranked, had the organizers not left their teams out.
    verdicts: Verdicts
    runs: int  # How many of the rows are this round's runs, and not extra rows or post runs.
    unscored: int
    has_other_runs: bool  # Whether some team has a run besides the one that counts, listed or not.
    barred: list[str]  # Teams whose runs are left out, because they have used the corpus before.
    metrics: list[Metric]  # Those that have a figure in some row.
    notices: dict[int | None, ranking.RunNotices]  # By run number. Only `with_notices` gives them out.
    timeline: activity.Timeline | None  # Only a live table has one.
    questions: Sequence[Question] = ()  # Those whose answers the rows have.
    wanted_answer: tuple[Question, str] | None = None  # Only the rows that have it are listed.
    derivations: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)
    identity: object = field(default_factory=object)  # Differs each time that the table is built.

    @property
    def scopes(self) -> stamps.Scopes:
        return _scopes(self.corpus, self.round, self.post_round)

    @property
    def round_suffix(self) -> str:
        """For the names of files, where a corpus has several official rounds."""
        return "" if self.round == self.corpus.main_round else f"-{self.round}"

    @property
    def is_live(self) -> bool:
        return self.edition.is_live

    @property
    def is_optimistic(self) -> bool:
        return is_optimistic(self.round, self.edition)

    def defined(self, *, of_corpus: bool) -> list[Metric]:
        """The metrics with figures that describe the corpus, or those that describe a run."""
        return [metric for metric in self.metrics if metric.of_corpus == of_corpus]

    @property
    def shown_metrics(self) -> list[Metric]:
        """The ranking metric, then the columns that the organizers chose, or else the task's usual ones."""
        ranking = self.edition.ranking
        by_key = {metric.key: metric for metric in self.defined(of_corpus=False) if metric != ranking}
        if self.corpus.columns:
            return [ranking, *(by_key[key] for key in self.corpus.columns if key in by_key)]
        return [ranking, *(metric for metric in by_key.values() if metric.is_shown)]

    def derived(self, compute: Callable[[], Value], name: str, *key: Hashable) -> Value:
        """Cache a value with the table. It may depend only on the table and the key, and a new key replaces it."""
        cached = self.derivations.get(name)
        if cached is None or cached[0] != key:
            cached = (key, compute())
            self.derivations[name] = cached
        return cached[1]

    def notices_for(self, viewer: Viewer) -> frozenset[int]:
        """The teams whose notices the viewer may read."""
        teams = self.derived(
            lambda: {notices.team_id for notices in self.notices.values()}, "teams with notices"
        )
        return frozenset(filter(viewer.may_see_runs_of, teams))

    def with_notices(self, teams: frozenset[int], rows: Iterable[TableRow]) -> list[TableRow]:
        """The given rows, with the text of those teams' notices in place of their number."""

        def spelled_out(row: TableRow) -> TableRow:
            notices = self.notices[row.number]
            return replace(row, notices=notices.texts) if notices.team_id in teams else row

        return [spelled_out(row) if row.notices else row for row in rows]


def is_optimistic(round: Round, edition: Edition) -> bool:
    """Whether each team's best run counts, and the units that rank it picked it or were seen between tries."""
    is_held_out = edition.part == Part.FINAL and round.holds_scores
    return round.counts == Counts.BEST and not is_held_out


def visible_rounds(viewer: Viewer, corpus: Corpus) -> list[Round]:
    return [round for round in corpus.rounds if viewer.may_see_any_table(corpus, round)]


def post_round_of(viewer: Viewer, corpus: Corpus, official: Round) -> Round | None:
    """The first unofficial round after an official one that has the same units, if the viewer may see its table."""
    if not official.is_official or official.closes_at is None:
        return None
    for round in corpus.rounds:
        has_same_units = (round.data, round.live_share) == (official.data, official.live_share)
        is_later = not round.is_official and round.opens_at >= official.closes_at
        if has_same_units and is_later and viewer.may_see_standings(corpus, round):
            return round
    return None


def find(
    viewer: Viewer, corpus: Corpus, track: str, slug: str | None, filters: Filters | None = None
) -> Standings | None:
    """None if there is no such table, or if the viewer may not see it: the two must look the same.

    Without a round's slug, it is the corpus's main round.
    """
    round = corpus.main_round if slug is None else viewer.bakeoff.find_round(slug)
    if round is None or track not in corpus.tracks:
        return None
    live = filters.live if filters else None
    edition = viewer.table_edition(
        corpus, round, live=viewer.is_table_live(corpus, round) if live is None else live
    )
    return under_edition(viewer, edition, track, round, filters) if edition else None


def under_edition(
    viewer: Viewer, edition: Edition, track: str, round: Round, filters: Filters | None = None
) -> Standings:
    """The table under any edition. The caller has asked whether the viewer may see it."""
    corpus = edition.corpus
    filters = filters or Filters()
    tracks = tuple(corpus.tracks) if filters.all_tracks else (track,)
    post_round = post_round_of(viewer, corpus, round) if filters.with_post else None

    build = partial(_build, viewer, edition, tracks, round, post_round, filters)
    key = (edition.pk, tracks, round.pk, filters.primary_only, viewer.shows_names(), get_language())
    table = until_changed.get_or_compute(
        build, _scopes(corpus, round, post_round), "standings", *key, size=_size
    )
    # The cached table holds the model objects of the request that built it.
    return replace(
        table,
        corpus=corpus,
        edition=edition,
        round=round,
        post_round=post_round,
        track=track,
        filters=filters,
    )


def _scopes(corpus: Corpus, round: Round, post_round: Round | None) -> stamps.Scopes:
    return stamps.scopes([corpus], [round, post_round] if post_round else [round])


def _size(table: Standings) -> int:
    return len(table.rows) * (BYTES_PER_ROW + BYTES_PER_FIGURE * len(table.edition.columns))


def _build(
    viewer: Viewer,
    edition: Edition,
    tracks: Sequence[str],
    round: Round,
    post_round: Round | None,
    filters: Filters,
) -> Standings:
    """The viewer is asked only whether names are shown, so all viewers can share the result."""
    annotations = until_changed.get_or_compute(
        partial(ranking.Annotations, edition), stamps.scopes([]), "annotations", edition.pk
    )
    runs = ranking.RoundRuns(viewer, edition, tracks, round, annotations)
    verdicts = significance.find_verdicts(edition, runs.ranked)
    ranking.set_ranks(runs, verdicts)
    if edition.is_live:
        activity.count_uploads(runs, edition, round)

    rows = [row for row in runs.rows.values() if row.primary or not filters.primary_only]
    run_count = len(rows)
    ranking.flag_overlaps(rows, edition)
    if runs.extra_rows and not filters.primary_only:
        rows = ranking.with_extra_rows(rows, runs)

    notices = runs.notices
    if post_round:
        post_runs = ranking.RoundRuns(viewer, edition, tracks, post_round, annotations)
        rows = ranking.with_post_runs(rows, runs, post_runs, edition)
        notices = notices | post_runs.notices

    references = [replace(row) for row in annotations.references]  # Copied, since the next line alters them.
    table_rows.add_shares(rows, references, edition.ranking)
    return Standings(
        corpus=edition.corpus,
        track=tracks[0],
        round=round,
        post_round=post_round,
        filters=filters,
        edition=edition,
        rows=rows,
        references=references,
        ranked=runs.ranked,
        ranked_rows=runs.ranked_rows,
        excluded=runs.excluded,
        verdicts=verdicts,
        runs=run_count,
        unscored=runs.unscored,
        has_other_runs=any(not (row.primary or row.disqualified) for row in runs.rows.values()),
        barred=runs.barred_names,
        metrics=_metrics_with_figures(edition, rows + references),
        notices=notices,
        timeline=activity.timeline(runs, edition, round) if edition.is_live else None,
    )


def _metrics_with_figures(edition: Edition, rows: list[TableRow]) -> list[Metric]:
    return [metric for metric in edition.metrics if any(row.metrics[metric.key] is not None for row in rows)]
