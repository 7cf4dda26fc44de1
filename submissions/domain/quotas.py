"""How many runs an entry may still send."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from scoring.refusal import count
from submissions.domain.schedule import spell
from submissions.models import Bakeoff, Entry, Round

DAY = timedelta(hours=24)


@dataclass(frozen=True)
class Quota:
    daily: int | None = None
    total: int | None = None

    def __str__(self) -> str:
        limits = [(self.daily, "in any 24 hours"), (self.total, "in all")]
        return " and ".join(f"{count(n, 'run')} {span}" for n, span in limits if n is not None) or "no limit"


DEFAULTS = {
    Round.PRACTICE: Quota(daily=20),
    Round.EVALUATION: Quota(total=3),
    Round.POST: Quota(daily=2, total=20),
}


@dataclass(frozen=True)
class Allowance:
    round: Round
    quota: Quota
    left: int | None  # None: no limit.
    next_at: datetime | None  # When waiting brings another attempt.

    @property
    def why_spent(self) -> str | None:
        if self.left != 0:
            return None
        wait = f" The next attempt comes on {spell(self.next_at)}." if self.next_at else ""
        return f"No attempts are left: the {self.round} round allows {self.quota}.{wait}"


def quota(bakeoff: Bakeoff, round: Round) -> Quota:
    return Quota(**bakeoff.quotas[round]) if round in bakeoff.quotas else DEFAULTS[round]


def allowance(entry: Entry, round: Round, at: datetime) -> Allowance:
    limits = quota(entry.corpus.bakeoff, round)
    times = sorted(entry.runs.counted().filter(round=round).values_list("received_at", flat=True))
    # Later receipts count too: an upload that arrived after this one can be admitted before it.
    recent = [time for time in times if abs(at - time) < DAY]
    left = [
        max(0, n - len(used)) for n, used in ((limits.daily, recent), (limits.total, times)) if n is not None
    ]
    can_wait = limits.total is None or len(times) < limits.total
    next_at = None
    if limits.daily and len(recent) >= limits.daily and can_wait:
        next_at = recent[-limits.daily] + DAY
    return Allowance(round, limits, min(left, default=None), next_at)
