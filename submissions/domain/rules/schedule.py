"""A bakeoff's dates, and the rounds that they open."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from django.utils import dateformat
from django.utils.translation import gettext, gettext_noop, pgettext

from submissions.domain.common import timezones
from submissions.models import Bakeoff, Corpus, Round, Team
from submissions.models.datasets.edition import split_name
from submissions.models.runs.run import round_name

MILESTONES = {
    "registration_opens": gettext_noop("Registration opens"),
    "training_release": gettext_noop("Training data is released"),
    "test_release": gettext_noop("Test input is released"),
    "deadline": gettext_noop("Deadline for evaluation runs"),
    "scores_release": gettext_noop("Teams see their scores"),
    "results_public": gettext_noop("Results are public"),
    "truth_release": gettext_noop("Teams get the test truth"),
    "anonymous_until": gettext_noop("Team names are public"),
}
REQUIRED = list(MILESTONES)[:6]
ORDER = [*pairwise(REQUIRED), ("scores_release", "truth_release")]  # Pairs of an earlier and a later date.
BEGINNING_OF_TIME = datetime.min.replace(tzinfo=UTC)
END_OF_TIME = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Milestone:
    label: str
    at: datetime
    zone: str
    is_past: bool

    @property
    def as_set(self) -> str:
        """The time as the organizers gave it."""
        return format_time(self.at, zone=self.zone)


def milestones(bakeoff: Bakeoff, now: datetime, team: Team | None = None) -> list[Milestone]:
    """The dates in their order, with the team's own deadline if it has one."""
    dates = []
    for field, label in MILESTONES.items():
        at = getattr(bakeoff, field)
        if at is None or (field == "anonymous_until" and not bakeoff.anonymous):
            continue
        if field == "deadline" and team and team_deadline(team) > at:
            label = gettext_noop("Your team's extended deadline")
            at = team_deadline(team)
        zone = bakeoff.zones.get(field, "UTC")
        dates.append(Milestone(gettext(label), at, zone, is_past=at <= now))
    return sorted(dates, key=lambda milestone: milestone.at)


def next_milestone(bakeoff: Bakeoff, now: datetime, team: Team | None = None) -> Milestone | None:
    upcoming = (milestone for milestone in milestones(bakeoff, now, team) if not milestone.is_past)
    return next(upcoming, None)


def period(bakeoff: Bakeoff, now: datetime) -> tuple[datetime, datetime]:
    """From the bakeoff's last date to its next. Within it, the clock changes nothing that the public sees."""
    dates = [getattr(bakeoff, field) for field in MILESTONES]
    past = [date for date in dates if date and date <= now]
    future = [date for date in dates if date and date > now]
    return max(past, default=BEGINNING_OF_TIME), min(future, default=END_OF_TIME)


def out_of_order(dates: Mapping[str, datetime | None]) -> tuple[str, str] | None:
    """A date, and the one that it should follow but does not."""
    for earlier, later in ORDER:
        start = dates.get(earlier)
        end = dates.get(later)
        if start and end and end < start:
            return later, earlier
    return None


def stage(bakeoff: Bakeoff, now: datetime) -> str:
    if not bakeoff.is_published:
        return gettext_noop("Draft")
    if now < bakeoff.registration_opens:
        return gettext_noop("Announced")
    if now <= bakeoff.deadline:
        return gettext_noop("Running")
    if now < bakeoff.results_public:
        return gettext_noop("Awaiting results")
    return gettext_noop("Finished")


def team_deadline(team: Team) -> datetime:
    """However the schedule has moved since it was granted, no extension runs past the release of scores."""
    bakeoff = team.bakeoff
    if team.extended_to is None:
        return bakeoff.deadline
    extension = min(team.extended_to, bakeoff.scores_release)
    return max(bakeoff.deadline, extension)


def window(team: Team, round: Round) -> tuple[datetime, datetime | None]:
    """The first and the last moment at which a round takes a team's runs."""
    return {
        Round.PRACTICE: (team.bakeoff.training_release, None),
        Round.EVALUATION: (team.bakeoff.test_release, team_deadline(team)),
        Round.POST: (team.bakeoff.results_public, None),
    }[round]


def why_closed(team: Team, corpus: Corpus | None, round: Round, at: datetime) -> str | None:
    """Why the round takes no run at that time, or None if it does. Without a corpus, only the dates count."""
    opens, closes = window(team, round)
    if corpus and corpus.edition(round.data_split) is None:
        return gettext("This corpus has no %(split)s data, so it has no %(round)s round.") % {
            "split": split_name(round.data_split),
            "round": round_name(round),
        }
    if at < opens:
        return gettext("The %(round)s round opens on %(time)s.") % {
            "round": round_name(round),
            "time": format_time(opens),
        }
    if closes and at > closes:
        return gettext("The %(round)s round closed on %(time)s.") % {
            "round": round_name(round),
            "time": format_time(closes),
        }
    return None


def format_time(moment: datetime, *, seconds: bool = False, zone: str = "UTC") -> str:
    """Seconds are never rounded away, so the time that is shown is the one that is enforced."""
    local = timezones.wall_clock(moment, zone)
    clock = f"{local:%H:%M:%S}" if seconds or local.second else f"{local:%H:%M}"
    return gettext("%(day)s, %(clock)s %(zone)s") % {"day": format_day(local), "clock": clock, "zone": zone}


def format_day(moment: datetime) -> str:
    # Translators: a format of Django's date filter.
    return dateformat.format(moment, pgettext("date format", "j M Y"))
