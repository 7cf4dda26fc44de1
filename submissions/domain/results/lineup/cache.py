"""Builds a table once for all who ask: a small one here and whole, a large one from the worker's lineup."""

from dataclasses import dataclass, replace
from functools import partial

from django.utils.translation import get_language

from submissions.domain.caching import on_worker, stamps, until_changed
from submissions.domain.caching.noticeboard import Order
from submissions.domain.results.lineup import recipe as recipes
from submissions.domain.results.lineup.lines import Lineup
from submissions.domain.results.lineup.packed_figures import FEWEST_PACKED
from submissions.domain.results.lineup.recipe import TableRecipe
from submissions.domain.results.lineup.rows import Annotations, OnDemand, RowMaker
from submissions.domain.results.lineup.table import Filters, Standings
from submissions.models import Edition, Round

# Estimates of the memory that a table takes, with all that is derived from it.
BYTES_PER_ROW = 1500
BYTES_PER_FIGURE = 130
BYTES_PER_PACKED_FIGURE = 8


@dataclass(frozen=True)
class Subject:
    """Which table is asked for. It names no viewer, so all viewers can share the result."""

    edition: Edition
    track: str
    round: Round
    post_round: Round | None
    filters: Filters
    shows_names: bool

    @property
    def rounds(self) -> list[Round]:
        return [self.round, self.post_round] if self.post_round else [self.round]

    @property
    def recipe(self) -> TableRecipe:
        return TableRecipe(
            edition_id=self.edition.pk,
            tracks=tuple(self.edition.corpus.tracks) if self.filters.all_tracks else (self.track,),
            round=self.round.slug,
            post_round=self.post_round.slug if self.post_round else None,
            primary_only=self.filters.primary_only,
            shows_names=self.shows_names,
        )


@dataclass
class _Large:
    """What a process keeps of a large table while runs and scores are only added."""

    maker: RowMaker
    latest: Standings | None = None


def get(subject: Subject, may_trail: bool) -> Standings:
    scopes = stamps.scopes([subject.edition.corpus], subject.rounds)
    key = (subject.recipe, get_language())
    table = until_changed.get_or_compute(
        partial(_small, subject),
        scopes,
        "standings",
        *key,
        size=lambda small: _size(small.lineup, subject.edition) if small else 0,
    )
    trailing = None
    if table is None:
        found = on_worker.get(Order(subject.recipe, scopes), may_trail=may_trail)
        table = _large(subject, found.value, scopes)
        trailing = found.trailing
    # The cached table holds the model objects of the request that built it.
    return replace(
        table,
        corpus=subject.edition.corpus,
        edition=subject.edition,
        round=subject.round,
        post_round=subject.post_round,
        track=subject.track,
        filters=subject.filters,
        trailing=trailing,
    )


def _small(subject: Subject) -> Standings | None:
    """None if the table is large."""
    recipe = subject.recipe
    if recipes.is_large([(subject.edition, round) for round in subject.rounds], recipe.tracks):
        return None
    rankers = [recipe.new_ranker(subject.edition, round) for round in subject.rounds]
    post = rankers[1].runs if subject.post_round else None
    lineup = rankers[0].line_up(primary_only=recipe.primary_only, post=post)
    runs = [item.run for ranker in rankers for entry in ranker.runs.entries.values() for item in entry.listed]
    maker = RowMaker(
        subject.edition, subject.rounds, subject.shows_names, _annotations(subject.edition), runs
    )
    table = _standings(subject, lineup, maker)
    return replace(
        table,
        rows=list(table.rows),
        ranked=list(table.ranked),
        ranked_rows=list(table.ranked_rows),
        excluded=list(table.excluded),
    )


def _large(subject: Subject, lineup: Lineup, scopes: stamps.Scopes) -> Standings:
    def new() -> _Large:
        return _Large(
            RowMaker(subject.edition, subject.rounds, subject.shows_names, _annotations(subject.edition))
        )

    kept = until_changed.get_or_compute(
        new,
        stamps.without_arrivals(scopes),
        "large standings",
        subject.recipe,
        get_language(),
        size=lambda _: _size(lineup, subject.edition),
    )
    with until_changed.lock_for(id(kept)):
        if kept.latest is None or kept.latest.lineup is not lineup:
            kept.latest = replace(_standings(subject, lineup, kept.maker), is_large=True)
        return kept.latest


def _annotations(edition: Edition) -> Annotations:
    scopes = stamps.scopes([edition.corpus], [])
    return until_changed.get_or_compute(partial(Annotations, edition), scopes, "annotations", edition.pk)


def _size(lineup: Lineup, edition: Edition) -> int:
    figures = len(edition.columns)
    bytes_per_figure = BYTES_PER_FIGURE if figures < FEWEST_PACKED else BYTES_PER_PACKED_FIGURE
    return len(lineup.lines) * (BYTES_PER_ROW + bytes_per_figure * figures)


def _standings(subject: Subject, lineup: Lineup, maker: RowMaker) -> Standings:
    ranked_lines = [lineup.lines[place] for place in lineup.ranked]
    references = maker.annotations.references
    return Standings(
        corpus=subject.edition.corpus,
        track=subject.track,
        round=subject.round,
        post_round=subject.post_round,
        filters=subject.filters,
        edition=subject.edition,
        rows=OnDemand(lineup.lines, maker.rows),
        ranked=OnDemand([line[0] for line in ranked_lines], maker.runs),
        ranked_rows=OnDemand(ranked_lines, maker.rows),
        excluded=OnDemand(lineup.excluded, maker.runs),
        references=references,
        verdicts=lineup.verdicts,
        runs=lineup.runs,
        unscored=lineup.unscored,
        has_other_runs=lineup.has_other_runs,
        barred=lineup.barred,
        metrics=[
            metric
            for metric in subject.edition.metrics
            if metric.key in lineup.metric_keys
            or any(row.metrics[metric.key] is not None for row in references)
        ],
        timeline=lineup.timeline,
        lineup=lineup,
        maker=maker,
    )
