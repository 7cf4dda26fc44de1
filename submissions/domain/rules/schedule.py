"""A bakeoff's dates, and the rounds that they open."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from django.utils import dateformat
from django.utils.translation import gettext, gettext_noop, pgettext

from submissions.domain.common import timezones
from submissions.models import Bakeoff, Corpus, Round, Team
from submissions.models.bakeoffs.round import AT_ONCE, MOMENTS
from submissions.models.datasets.edition import Split, split_name

MILESTONES = {
    "registration_opens": gettext_noop("Registration opens"),
    "training_release": gettext_noop("Training data is released"),
    "test_release": gettext_noop("Test input is released"),
    "deadline": "Deadline for runs",
    "scores_release": gettext_noop("Teams see their scores"),
    "results_public": gettext_noop("Results are public"),
    "truth_release": gettext_noop("Teams get the test truth"),
    "anonymous_until": gettext_noop("Team names are public"),
}
REQUIRED = list(MILESTONES)[:6]
FOR_ROUNDS = ("test_release", "deadline", "scores_release")  # These do nothing unless a round follows them.
# The label of such a date is true if all the official rounds follow it with this moment.
OFFICIAL_MOMENTS = {"test_release": "opens", "scores_release": "scores", "results_public": "table"}
TEAMS_LISTED = gettext_noop("The list of teams is public")  # What the date of the results does by itself.
ROUND_MILESTONES = {
    "opens": gettext_noop("The %(round)s round opens"),
    "closes": gettext_noop("Deadline for %(round)s runs"),
    "scores": gettext_noop("Teams see their %(round)s scores"),
    "table": gettext_noop("The %(round)s table is public"),
}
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


def milestones(
    bakeoff: Bakeoff, now: datetime, team: Team | None = None, corpus: Corpus | None = None
) -> list[Milestone]:
    """The dates in their order. For a team or a corpus, those of its rounds, with the team's deadlines."""
    common_dates = _common_dates(bakeoff)
    rounds = rounds_for(team) if team else bakeoff.rounds
    rounds = [round for round in rounds if corpus is None or round.covers(corpus)]
    dates: list[Milestone] = []
    for field, label in MILESTONES.items():
        at = getattr(bakeoff, field)
        if field == "deadline":  # A deadline is always listed as its round's.
            for round in rounds:
                dates += _round_milestones(round, common_dates, now, team)
        is_idle = field in FOR_ROUNDS and field not in common_dates
        if at is None or is_idle or (field == "anonymous_until" and not bakeoff.anonymous):
            continue
        if field == "results_public" and field not in common_dates:
            label = TEAMS_LISTED
        dates.append(Milestone(gettext(label), at, bakeoff.zones.get(field, "UTC"), is_past=at <= now))
    return sorted(dates, key=lambda milestone: milestone.at)


def rounds_for(team: Team) -> list[Round]:
    """Those that have a corpus that it has entered, or all until it has entered one."""
    rounds = team.bakeoff.rounds
    if not any(round.corpora for round in rounds):
        return rounds
    entered = [entry.corpus for entry in team.entries.filter(has_left=False).select_related("corpus")]
    return [round for round in rounds if not entered or any(map(round.covers, entered))]


def _common_dates(bakeoff: Bakeoff) -> set[str]:
    """The dates of the schedule that speak for all the official rounds."""
    common_dates = {
        field
        for field, moment in OFFICIAL_MOMENTS.items()
        if all(getattr(round, moment) == field for round in bakeoff.official_rounds)
    }
    first_on_test_data = next((round for round in bakeoff.rounds if round.data == Split.TEST), None)
    if first_on_test_data is None or first_on_test_data.opens_at != bakeoff.test_release:
        common_dates.discard("test_release")
    return common_dates


def _round_milestones(
    round: Round, common_dates: set[str], now: datetime, team: Team | None
) -> Iterator[Milestone]:
    for moment, message in ROUND_MILESTONES.items():
        at = round.time_of(moment)
        if at is None or _goes_without_saying(round, moment, common_dates):
            continue
        label = gettext(message) % {"round": round.name}
        extended = team_deadline(team, round) if team and moment == "closes" else None
        if extended and extended > at:
            at = extended
            label = gettext("Your team's extended deadline for %(round)s runs") % {"round": round.name}
        yield Milestone(label, at, round.zone_of(moment), is_past=at <= now)


def _goes_without_saying(round: Round, moment: str, common_dates: set[str]) -> bool:
    followed = getattr(round, moment)
    if followed == AT_ONCE or (followed in common_dates and OFFICIAL_MOMENTS[followed] == moment):
        return True
    # An unofficial round that opens with the training data or with the results needs no line of its own.
    return moment == "opens" and not round.is_official and followed in ("training_release", "results_public")


def followers(rounds: Sequence[Round], date: str) -> list[tuple[Round, str]]:
    """Each round that follows this date of the schedule, with the moment that does."""
    return [(round, moment) for round in rounds for moment in MOMENTS if getattr(round, moment) == date]


def all_times(bakeoff: Bakeoff) -> list[datetime]:
    """Those of the schedule and of the rounds, in their order."""
    times = {getattr(bakeoff, field) for field in MILESTONES}
    times |= {round.time_of(moment) for round in bakeoff.rounds for moment in MOMENTS}
    return sorted(time for time in times if time)


def next_milestone(
    bakeoff: Bakeoff, now: datetime, team: Team | None = None, corpus: Corpus | None = None
) -> Milestone | None:
    upcoming = (milestone for milestone in milestones(bakeoff, now, team, corpus) if not milestone.is_past)
    return next(upcoming, None)


def period(bakeoff: Bakeoff, now: datetime) -> tuple[datetime, datetime]:
    """From the bakeoff's last date to its next. Within it, the clock changes nothing that the public sees."""
    times = all_times(bakeoff)
    past = [time for time in times if time <= now]
    future = [time for time in times if time > now]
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
    official = bakeoff.official_rounds
    if not bakeoff.is_published:
        return gettext_noop("Draft")
    if now < bakeoff.registration_opens:
        return gettext_noop("Announced")
    if any(now <= (round.closes_at or END_OF_TIME) for round in official):
        return gettext_noop("Running")
    if any(now < (round.table_at or round.scores_at) for round in official):
        return gettext_noop("Awaiting results")
    return gettext_noop("Finished")


def input_time(corpus: Corpus, split: str, planned: Sequence[Round] = ()) -> datetime | None:
    """When teams get a split's input: as the first round on it opens. None if no round uses the test data."""
    bakeoff = planned[0].bakeoff if planned else corpus.bakeoff
    rounds = planned or bakeoff.rounds
    openings = [round.opens_at for round in rounds if round.data == split and round.covers(corpus)]
    return min(openings, default=bakeoff.training_release if split == Split.DEVELOPMENT else None)


def longest_extension(round: Round) -> datetime | None:
    """The first moment after its deadline at which a round gives something away. None if there is none."""
    closes = round.closes_at or END_OF_TIME
    releases = [round.scores_at if round.holds_scores else None, round.table_at]
    if round.data == Split.TEST:
        releases.append(round.bakeoff.truth_release)
    if round.holds_scores:  # Another round may show scores on the same data before this one does.
        releases += [other.scores_at for other in round.bakeoff.rounds if round.shares_truth_with(other)]
    return min((release for release in releases if release and release >= closes), default=None)


def team_deadline(team: Team, round: Round) -> datetime | None:
    """None if the round never closes. However the dates have moved, no extension runs past a release."""
    extension = team.extended_to(round.slug)
    if extension is None or round.closes_at is None:
        return round.closes_at
    return max(round.closes_at, min(extension, longest_extension(round) or END_OF_TIME))


def official_deadlines(team: Team, corpus: Corpus | None = None) -> list[datetime]:
    """From the first to the last, of the bakeoff or of one corpus. There is at least one, if only the end of time."""
    rounds = [round for round in team.bakeoff.official_rounds if corpus is None or round.covers(corpus)]
    return sorted(team_deadline(team, round) or END_OF_TIME for round in rounds) or [END_OF_TIME]


def last_deadline(team: Team, corpus: Corpus | None = None) -> datetime:
    return official_deadlines(team, corpus)[-1]


def is_open(team: Team, round: Round, at: datetime) -> bool:
    return round.opens_at <= at <= (team_deadline(team, round) or END_OF_TIME)


def why_closed(team: Team, corpus: Corpus | None, round: Round, at: datetime) -> str | None:
    """Why the round takes no run at that time, or None if it does. Without a corpus, only the dates count."""
    if corpus and not round.covers(corpus):
        return gettext("This corpus is not in the %(round)s round.") % {"round": round.name}
    if corpus and corpus.edition(round.data) is None:
        return gettext("This corpus has no %(split)s data, so it has no %(round)s round.") % {
            "split": split_name(round.data),
            "round": round.name,
        }
    if at < round.opens_at:
        return gettext("The %(round)s round opens on %(time)s.") % {
            "round": round.name,
            "time": format_time(round.opens_at),
        }
    closes = team_deadline(team, round)
    if closes and at > closes:
        return gettext("The %(round)s round closed on %(time)s.") % {
            "round": round.name,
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
