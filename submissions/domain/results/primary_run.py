"""Which run stands for an entry in the evaluation, and until when its team can change that."""

from collections.abc import Iterable
from datetime import datetime
from typing import TypeVar

from submissions.domain.results.run_query import ListedRun
from submissions.domain.rules.schedule import team_deadline
from submissions.models import Round, Run

AnyRun = TypeVar("AnyRun", Run, ListedRun)


def primary_of(live_runs: Iterable[AnyRun]) -> AnyRun | None:
    """Of one entry's live evaluation runs, the one that was chosen, or else the latest.

    A run that the organizers moved in comes after the team's own, so a move displaces no run and can be undone.
    """
    eligible = (run for run in live_runs if not run.is_disqualified)
    return max(eligible, key=_precedence, default=None)


def _precedence(run: Run | ListedRun) -> tuple[bool, bool, datetime, int]:
    is_chosen = run.label == run.entry.primary_label
    is_at_home = not run.home_track
    return is_chosen, is_at_home, run.received_at, run.pk


def can_change(run: Run, now: datetime) -> bool:
    """Choices among evaluation runs freeze at the team's deadline, so that nobody picks after seeing scores."""
    return run.round != Round.EVALUATION or now <= team_deadline(run.entry.team)
