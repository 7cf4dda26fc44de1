"""Where the rounds' moments lie on a common axis of time."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from submissions.domain.rules.schedule import format_day, format_time
from submissions.models import Round
from submissions.models.bakeoffs.round import AT_ONCE, MOMENTS

# In percent of the width. A round that never closes runs on past the last moment.
FIRST = 2
LAST = 88
ENDLESS = "99%"
SHORTEST_SPAN = timedelta(days=1)


@dataclass(frozen=True)
class Lane:
    """Places are percentages, or empty for a moment that has no mark."""

    round: Round
    opens: str
    closes: str
    scores: str
    table: str
    description: str


class Timeline:
    def __init__(self, rounds: list[Round], now: datetime, without_table: list[Round]) -> None:
        self.without_table = without_table
        times = [time for round in rounds for moment in MOMENTS if (time := round.time_of(moment))]
        self.start = min(times)
        self.end = max(*times, self.start + SHORTEST_SPAN)
        self.first_day = format_day(self.start)
        self.last_day = format_day(self.end)
        self.first = self._place(self.start)
        self.last = self._place(self.end)
        self.now = self._place(now) if self.start <= now <= self.end else ""
        self.lanes = [self._lane(round) for round in rounds]

    def _place(self, time: datetime | None) -> str:
        if time is None:
            return ""
        elapsed = (time - self.start) / (self.end - self.start)
        return f"{FIRST + elapsed * (LAST - FIRST):.1f}%"

    def _lane(self, round: Round) -> Lane:
        has_table = round not in self.without_table
        return Lane(
            round,
            opens=self._place(round.opens_at),
            closes=self._place(round.closes_at) or ENDLESS,
            scores=self._place(round.scores_at),
            table=self._place(round.table_at) if has_table else "",
            description=_description(round, has_table),
        )


def _description(round: Round, has_table: bool) -> str:
    def when(moment: str) -> str:
        time = round.time_of(moment)
        if time is None:
            return "never"
        return "at once" if getattr(round, moment) == AT_ONCE else format_time(time)

    return (
        f"Opens: {when('opens')}. Closes: {when('closes')}. A team sees its scores: {when('scores')}. "
        f"The table is public: {when('table') if has_table else 'never'}."
    )
