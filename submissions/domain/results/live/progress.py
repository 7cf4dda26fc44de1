"""A team's live scores in the order of upload, and whether each gain is more than noise."""

from dataclasses import dataclass
from itertools import pairwise

from scoring.stats import ranks
from submissions.domain.results.team_runs import EntryHistory, TeamRun
from submissions.models import Edition, Round, Score

MOST_STEPS = 50


@dataclass(frozen=True)
class Step:
    sent: TeamRun
    score: Score
    change: float | None  # From the earlier best, in the metric's own direction.
    is_gain: bool
    is_beyond_noise: bool  # Only a gain is tested.


@dataclass(frozen=True)
class Progress:
    round: Round
    edition: Edition
    steps: list[Step]  # The latest ones, with the earliest of them first.
    left_out: int


def of_entry(history: EntryHistory) -> list[Progress]:
    """For each round in which the entry has a live score."""
    corpus = history.entry.corpus
    in_order = sorted(history.items, key=lambda sent: (sent.run.received_at, sent.run.pk))
    found = []
    for round in corpus.rounds:
        whole = corpus.edition(round.data)
        edition = round.live_edition(whole) if whole else None
        scored = [
            (sent, sent.live_score)
            for sent in in_order
            if sent.run.round == round.slug and sent.live_score and sent.run.is_counted
        ]
        if edition and scored:
            steps = _steps(edition, scored)
            found.append(Progress(round, edition, steps[-MOST_STEPS:], max(0, len(steps) - MOST_STEPS)))
    return found


def _steps(edition: Edition, scored: list[tuple[TeamRun, Score]]) -> list[Step]:
    records: list[Score] = []
    best: float | None = None
    compared = []
    for sent, score in scored:
        gain = None if best is None or score.value is None else score.value - best
        compared.append((sent, score, gain))
        if score.value is not None and (gain is None or gain > 0):
            best = score.value
            records.append(score)

    # One more than is shown, since the first that is shown is tested against the one before it.
    real_gains = _real_gains(edition, records[-MOST_STEPS - 1 :])
    return [
        Step(
            sent,
            score,
            change=None if gain is None else edition.ranking.sign * gain + 0.0,
            is_gain=gain is not None and gain > 0,
            is_beyond_noise=score.pk in real_gains,
        )
        for sent, score, gain in compared
    ]


def _real_gains(edition: Edition, records: list[Score]) -> set[int]:
    """The scores that beat the record before them, by the tables' own paired test."""
    stored = Score.objects.only("value", "replicates", "fingerprints").in_bulk(
        [score.pk for score in records]
    )
    return {
        later.pk
        for earlier, later in pairwise(records)
        if ranks.Ranking([stored[later.pk].evidence(edition), stored[earlier.pk].evidence(edition)]).beats[
            0, 1
        ]
    }
