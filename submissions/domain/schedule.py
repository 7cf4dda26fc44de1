"""A bakeoff's dates, and the rounds that they open."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from submissions.domain import zones
from submissions.models import Bakeoff, Corpus, Round, Team

MILESTONES = {
    "registration_opens": "Registration opens",
    "training_release": "Training data is released",
    "test_release": "Test input is released",
    "deadline": "Deadline for evaluation runs",
    "scores_release": "Teams see their scores",
    "results_public": "Results are public",
    "truth_release": "Teams get the test truth",
    "anonymous_until": "Team names are public",
}
REQUIRED = list(MILESTONES)[:6]
ORDER = [*pairwise(REQUIRED), ("scores_release", "truth_release")]


@dataclass(frozen=True)
class Milestone:
    label: str
    at: datetime
    zone: str
    is_past: bool

    @property
    def as_set(self) -> str:
        """The time as the organizers gave it."""
        return spell(self.at, zone=self.zone)


def milestones(bakeoff: Bakeoff, now: datetime, team: Team | None = None) -> list[Milestone]:
    """The dates in their order, with the team's own deadline if it has one."""
    dates = [
        (label, getattr(bakeoff, field), bakeoff.zones.get(field, "UTC"))
        for field, label in MILESTONES.items()
        if field != "anonymous_until" or bakeoff.anonymous
    ]
    if team and (extended := team_deadline(team)) > bakeoff.deadline:
        zone = bakeoff.zones.get("deadline", "UTC")
        dates[REQUIRED.index("deadline")] = ("Your team's extended deadline", extended, zone)
    found = (Milestone(label, at, zone, at <= now) for label, at, zone in dates if at)
    return sorted(found, key=lambda milestone: milestone.at)


def next_milestone(bakeoff: Bakeoff, now: datetime, team: Team | None = None) -> Milestone | None:
    return next((milestone for milestone in milestones(bakeoff, now, team) if not milestone.is_past), None)


def out_of_order(dates: Mapping[str, datetime | None]) -> tuple[str, str] | None:
    """A date, and the one that it should follow but does not."""
    for earlier, later in ORDER:
        start, end = dates.get(earlier), dates.get(later)
        if start and end and end < start:
            return later, earlier
    return None


def stage(bakeoff: Bakeoff, now: datetime) -> str:
    if not bakeoff.is_published:
        return "Draft"
    if now < bakeoff.registration_opens:
        return "Announced"
    if now <= bakeoff.deadline:
        return "Running"
    return "Awaiting results" if now < bakeoff.results_public else "Finished"


def team_deadline(team: Team) -> datetime:
    """However the schedule has moved since it was granted, no extension runs past the release of scores."""
    bakeoff = team.bakeoff
    return max(bakeoff.deadline, min(team.extended_to or bakeoff.deadline, bakeoff.scores_release))


def window(team: Team, round: Round) -> tuple[datetime, datetime | None]:
    """The first and the last moment at which a round takes a team's runs."""
    return {
        Round.PRACTICE: (team.bakeoff.training_release, None),
        Round.EVALUATION: (team.bakeoff.test_release, team_deadline(team)),
        Round.POST: (team.bakeoff.results_public, None),
    }[round]


def why_closed(team: Team, corpus: Corpus | None, round: Round, at: datetime) -> str | None:
    """Without a corpus, only the dates are asked."""
    opens, closes = window(team, round)
    if corpus and corpus.edition(round.data_split) is None:
        return f"This corpus has no {round.data_split} data, so it has no {round} round."
    if at < opens:
        return f"The {round} round opens on {spell(opens)}."
    if closes and at > closes:
        return f"The {round} round closed on {spell(closes)}."
    return None


def spell(moment: datetime, *, seconds: bool = False, zone: str = "UTC") -> str:
    """Seconds are never rounded away, so the time that is shown is the one that is enforced."""
    local = zones.wall_clock(moment, zone)
    return f"{local.day} {local:%b %Y, %H:%M}{f'{local::%S}' if seconds or local.second else ''} {zone}"
