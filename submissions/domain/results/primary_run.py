"""Which run stands for an entry in a round, and until when its team can change that."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TypeVar

from submissions.domain.results.run_query import ListedRun
from submissions.domain.rules.schedule import team_deadline
from submissions.models import Counts, Round, Run

AnyRun = TypeVar("AnyRun", Run, ListedRun)
Values = Mapping[int, float | None]  # By run number: the score by which the best is found.


def primary_of(round: Round, live_runs: Iterable[AnyRun], values: Values) -> AnyRun | None:
    """Of one entry's live runs in the round: the one that was chosen, or else the best or the latest.

    With a live share the values are those on it, so the same run stands in the live and in the final table.
    """
    eligible = [run for run in live_runs if not run.is_disqualified]
    if round.lets_choose:
        for run in eligible:
            if run.label == run.entry.primary_labels.get(round.slug):
                return run
    if round.counts == Counts.BEST:
        scored = (run for run in eligible if run.pk in values)
        return min(scored, key=lambda run: _best_first(values[run.pk], run.label), default=None)
    # A run that the organizers moved in comes after the team's own, so a move displaces no run and can be undone.
    return max(eligible, key=lambda run: (not run.home_track, run.received_at, run.pk), default=None)


def _best_first(value: float | None, label: str) -> tuple[bool, float, str]:
    return value is None, -(value or 0), label


def is_chosen(run: Run) -> bool:
    return run.in_round.lets_choose and run.label == run.entry.primary_labels.get(run.round)


def can_change(run: Run, now: datetime) -> bool:
    """Choices among a round's runs freeze at the team's deadline, so that nobody picks after seeing final scores."""
    deadline = team_deadline(run.entry.team, run.in_round)
    return deadline is None or now <= deadline
