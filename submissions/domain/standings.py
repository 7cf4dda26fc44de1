"""The table of a corpus, track and round under the current edition."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

from scoring.refusal import count
from scoring.stats import overlap, ranks
from scoring.tasks.base import Metric
from submissions.domain.agreements import barred_teams
from submissions.domain.primary import primary_of
from submissions.domain.visibility import Viewer
from submissions.models import Corpus, Edition, ExtraScore, Note, Round, Run, Score

EARLIER_USE = "The team declared earlier use of this corpus."


@dataclass
class Row:
    name: str
    metrics: dict[str, float | None]
    intervals: dict[str, list[float]]
    notices: list[str]
    team: str | None = None  # None for the baseline and the topline.
    run: str | None = None
    primary: bool = False
    rank: int | None = None
    rank_range: tuple[int, int] | None = None
    overlaps_previous: bool = False
    overlaps_leader: bool = False
    disqualified: bool = False
    mapping: dict[str, str] | None = None  # Of a run's extra row.
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Standings:
    corpus: Corpus
    track: str
    round: Round
    edition: Edition
    rows: list[Row]  # In the order of their scores, with the disqualified ones last.
    references: list[Row]
    unscored: int
    barred: list[str]  # Teams whose runs are left out, because they have used the corpus before.

    @property
    def runs(self) -> int:
        return sum(row.mapping is None for row in self.rows)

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


def find(viewer: Viewer, corpus: Corpus, track: str, round: str) -> Standings | None:
    """None if there is no such table, or if the viewer may not see it: the two must look the same."""
    if round not in Round.values or track not in corpus.bakeoff.tracks:
        return None
    round = Round(round)
    edition = corpus.edition(round.data_split)
    if edition is None or not viewer.may_see_standings(corpus, round):
        return None
    return under(viewer, edition, track, round)


def under(viewer: Viewer, edition: Edition, track: str, round: Round) -> Standings:
    """The table under any edition. The caller has asked whether the viewer may see it."""
    corpus = edition.corpus
    live = Run.objects.live().filter(entry__corpus=corpus, entry__track=track, round=round)
    runs = {run.pk: run for run in live.select_related("entry__team")}
    barred = barred_teams(corpus)
    left_out = set()
    if round == Round.EVALUATION:
        left_out = {run.entry.team for run in runs.values() if run.entry.team_id in barred}
        runs = {pk: run for pk, run in runs.items() if run.entry.team_id not in barred}
    scores = [s for s in edition.scores.filter(run__in=live).defer(*Score.ARRAYS) if s.run_id in runs]
    scored = sorted(((runs[s.run_id], s) for s in scores if s.run_id), key=partial(_by_score, viewer))
    counting = _counting_runs(round, list(runs.values()), scored)
    ranked = [(run, score) for run, score in scored if run in counting and score.value is not None]
    places = _places(edition.fingerprint, tuple((score.pk, run.sha256) for run, score in ranked))
    notes = defaultdict(list)
    for run_id, text in Note.objects.filter(run__in=live).values_list("run", "text"):
        notes[run_id].append(text)

    rows = {}
    for run, score in scored:
        team = viewer.name_of(run.entry.team)
        row = rows[run.pk] = _row(edition, score, f"{team} {run.label}", _notices(viewer, run, score))
        row.team, row.run, row.primary = team, run.label, run in counting
        row.rank, row.rank_range = places.get(score.pk, (None, None))
        row.disqualified = run.is_disqualified
        row.notes = notes[run.pk] + [EARLIER_USE] * (run.entry.team_id in barred)
    _flag_overlaps([row for row in rows.values() if not row.disqualified], edition.ranking.key)
    extra = {s.row.run_id: s for s in edition.extra_scores.filter(row__run__in=live).select_related("row")}
    listed = [
        own for pk, row in rows.items() for own in (row, _extra_row(edition, row, extra.get(pk))) if own
    ]
    names = sorted(map(viewer.name_of, left_out))
    return Standings(corpus, track, round, edition, listed, references(edition), len(runs) - len(rows), names)


def references(edition: Edition) -> list[Row]:
    scores = edition.scores.filter(run=None).defer(*Score.ARRAYS).order_by("reference")
    return [_row(edition, score, score.reference, []) for score in scores]


def _row(edition: Edition, score: Score | ExtraScore, name: str, notices: list[str]) -> Row:
    # PostgreSQL does not keep the order of a JSON object's keys.
    metrics = {column["key"]: score.metrics.get(column["key"]) for column in edition.columns}
    return Row(name, metrics, score.intervals, notices)


def _extra_row(edition: Edition, plain: Row, score: ExtraScore | None) -> Row | None:
    if score is None:
        return None
    row = _row(edition, score, f"{plain.name} (mapped)", [])
    row.team, row.run, row.disqualified, row.mapping = (
        plain.team,
        plain.run,
        plain.disqualified,
        score.row.mapping,
    )
    row.notes = [f"An extra row, not ranked, with {score.row}: {score.row.reason}"]
    return row


def _by_score(viewer: Viewer, pair: tuple[Run, Score]) -> tuple[Any, ...]:
    run, score = pair
    # Ties in the order of hidden names would hint at them.
    team = run.entry.team.name_key if viewer.shows_names() else run.entry.team.number
    return run.is_disqualified, score.value is None, -(score.value or 0), team, run.label


def _counting_runs(round: Round, live: list[Run], scored: list[tuple[Run, Score]]) -> set[Run]:
    """The run that stands for each team: its primary one in the evaluation, and elsewhere its best."""
    if round != Round.EVALUATION:
        return set({run.entry_id: run for run, _ in reversed(scored) if not run.is_disqualified}.values())
    by_entry = defaultdict(list)
    for run in live:
        by_entry[run.entry_id].append(run)
    return set(filter(None, map(primary_of, by_entry.values())))


@lru_cache(256)
def _places(fingerprint: str, ranked: tuple[tuple[int, str], ...]) -> dict[int, tuple[int, tuple[int, int]]]:
    """Each score's rank and rank range. The arguments fix the result, so a kept one is never stale."""
    scores = Score.objects.only("value", "replicates", "fingerprints").in_bulk([pk for pk, _ in ranked])
    evidence = [scores[pk].evidence() for pk, _ in ranked]
    rank_of: dict[float, int] = {}
    return {
        pk: (rank_of.setdefault(run.score, position), rank_range)
        for position, ((pk, _), run, rank_range) in enumerate(
            zip(ranked, evidence, ranks.rank_ranges(evidence), strict=True), 1
        )
    }


def _notices(viewer: Viewer, run: Run, score: Score) -> list[str]:
    if not score.notices or viewer.may_see_run(run):
        return list(score.notices)
    return [f"Scored with {count(len(score.notices), 'notice')}, which the team and the organizers can read."]


def _flag_overlaps(rows: list[Row], ranking: str) -> None:
    intervals = [overlap.bakeoff_intervals(row.metrics, row.intervals.get(ranking)) for row in rows]
    for position, row in enumerate(rows[1:], 1):
        row.overlaps_previous = overlap.overlap(intervals[position], intervals[position - 1])
        row.overlaps_leader = overlap.overlap(intervals[position], intervals[0])
