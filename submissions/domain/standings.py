"""The table of a corpus, track and round under the current edition."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from scoring.refusal import count
from scoring.stats import overlap, ranks
from scoring.tasks.base import Metric
from submissions.domain.intake import primary_of
from submissions.domain.visibility import Viewer
from submissions.models import Corpus, Edition, Round, Run, Score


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


@dataclass(frozen=True)
class Standings:
    corpus: Corpus
    track: str
    round: Round
    edition: Edition
    rows: list[Row]  # In the order of their scores.
    references: list[Row]
    unscored: int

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

    live = Run.objects.live().filter(entry__corpus=corpus, entry__track=track, round=round)
    runs = {run.pk: run for run in live.select_related("entry__team")}
    scores = [s for s in edition.scores.filter(run__in=live).defer(*Score.ARRAYS) if s.run_id in runs]
    scored = sorted(((runs[s.run_id], s) for s in scores if s.run_id), key=_by_score)
    counting = _counting_runs(round, list(runs.values()), scored)
    ranked = [(run, score) for run, score in scored if run in counting and score.value is not None]
    places = _places(edition.fingerprint, tuple((score.pk, run.sha256) for run, score in ranked))

    rows = []
    for run, score in scored:
        team = run.entry.team.name
        row = _row(edition, score, f"{team} {run.label}", _notices(viewer, run, score))
        row.team, row.run, row.primary = team, run.label, run in counting
        row.rank, row.rank_range = places.get(score.pk, (None, None))
        rows.append(row)
    _flag_overlaps(rows, edition.ranking.key)
    return Standings(corpus, track, round, edition, rows, references(edition), len(runs) - len(rows))


def references(edition: Edition) -> list[Row]:
    scores = edition.scores.filter(run=None).defer(*Score.ARRAYS).order_by("reference")
    return [_row(edition, score, score.reference, []) for score in scores]


def _row(edition: Edition, score: Score, name: str, notices: list[str]) -> Row:
    # PostgreSQL does not keep the order of a JSON object's keys.
    metrics = {column["key"]: score.metrics[column["key"]] for column in edition.columns}
    return Row(name, metrics, score.intervals, notices)


def _by_score(pair: tuple[Run, Score]) -> tuple[Any, ...]:
    run, score = pair
    return score.value is None, -(score.value or 0), run.entry.team.name_key, run.label


def _counting_runs(round: Round, live: list[Run], scored: list[tuple[Run, Score]]) -> set[Run]:
    """The run that stands for each team: its primary one in the evaluation, and elsewhere its best."""
    if round != Round.EVALUATION:
        return set({run.entry_id: run for run, _ in reversed(scored)}.values())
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
