"""Which of an entry's runs counts in each round, and why."""

from dataclasses import dataclass
from datetime import datetime

from submissions.domain.results.team_runs import EntryHistory, TeamRun
from submissions.domain.rules import schedule
from submissions.models import Round


@dataclass(frozen=True)
class Counting:
    round: Round
    sent: TeamRun | None  # None while the best run is not known.
    deadline: datetime | None  # The team's own.
    can_choose: bool


def of_entry(history: EntryHistory) -> list[Counting]:
    """For each round in which it matters, and in which the entry has a run that could count."""
    found = []
    for round in history.entry.corpus.rounds:
        eligible = [sent for sent in history.in_round(round) if not sent.run.is_disqualified]
        if eligible and (round.is_official or round.lets_choose):
            deadline = schedule.team_deadline(history.entry.team, round)
            can_choose = round.lets_choose and eligible[0].can_change
            found.append(Counting(round, history.primary(round), deadline, can_choose))
    return found
