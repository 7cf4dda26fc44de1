"""How many runs an entry may still send."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext, ngettext

from submissions.domain.rules import waiting_files
from submissions.domain.rules.schedule import format_time, team_deadline
from submissions.models import Corpus, Entry, Round, Run

DAY = timedelta(hours=24)


@dataclass(frozen=True)
class Quota:
    daily: int | None = None
    total: int | None = None

    def __str__(self) -> str:
        daily = total = ""
        if self.daily is not None:
            message = ngettext(
                "%(number)s run in any 24 hours", "%(number)s runs in any 24 hours", self.daily
            )
            daily = message % {"number": f"{self.daily:,}"}
        if self.total is not None:
            message = ngettext("%(number)s run in all", "%(number)s runs in all", self.total)
            total = message % {"number": f"{self.total:,}"}
        if daily and total:
            return gettext("%(daily)s and %(total)s") % {"daily": daily, "total": total}
        return daily or total or gettext("no limit")


@dataclass(frozen=True)
class Allowance:
    """The attempts that an entry has left in a round."""

    round: Round
    quota: Quota
    regular: int | None  # What the quota leaves. None: no limit.
    extra: int  # What is left of the organizers' grants. These are used last, and on any day.
    next_at: datetime | None  # When waiting brings another attempt, unless the round has closed by then.
    held: int = 0  # Files that wait for the team's answer hold these. The figures above leave them out.

    @property
    def left(self) -> int | None:
        return None if self.regular is None else self.regular + self.extra

    @property
    def why_spent(self) -> str | None:
        if self.left != 0:
            return None
        spent = gettext("No attempts are left: the %(round)s round allows %(quota)s.") % {
            "round": self.round.name,
            "quota": self.quota,
        }
        if self.held:
            advice = gettext("A file that waits for your answer holds an attempt. Place it, or leave it out.")
            return f"{spent} {advice}"
        if self.next_at is None:
            return spent
        next_attempt = gettext("The next attempt comes on %(time)s.") % {"time": format_time(self.next_at)}
        return f"{spent} {next_attempt}"


def general_quota(round: Round) -> Quota:
    return Quota(round.daily, round.total)


def quota(corpus: Corpus, track: str, round: Round) -> Quota:
    """The most specific quota wins: for the corpus and the track, the corpus, the track, and then the round."""
    special_quotas = {
        (special.corpus_id, special.track): Quota(special.daily, special.total)
        for special in corpus.bakeoff.special_quotas.all()
        if special.round == round.slug
    }
    for scope in [(corpus.pk, track), (corpus.pk, ""), (None, track)]:
        if scope in special_quotas:
            return special_quotas[scope]
    return general_quota(round)


def allowance(
    entry: Entry,
    round: Round,
    at: datetime,
    runs: Iterable[Run] | None = None,
    held: waiting_files.Held | None = None,
) -> Allowance:
    """A caller that has the entry's runs, or its held attempts, at hand may pass them."""
    limits = quota(entry.corpus, entry.track, round)
    if runs is None:
        runs = entry.runs.filter(round=round.slug).only(
            "entry", "round", "state", "received_at", "is_extra", "is_void", "is_disqualified", "failure"
        )
    if held is None:
        held = waiting_files.held_attempts([entry], timezone.now())
    attempts = [run for run in runs if run.round == round.slug and run.uses_attempt]
    regular_times = sorted(run.received_at for run in attempts if not run.is_extra)
    recent_times = _fullest_day(regular_times, at)

    left_today = _left(limits.daily, used=len(recent_times))
    left_in_all = _left(limits.total, used=len(regular_times))
    regular = min((left for left in (left_today, left_in_all) if left is not None), default=None)

    next_at = None
    waiting_helps = left_in_all is None or left_in_all > (left_today or 0)
    if limits.daily and recent_times and waiting_helps:
        next_to_expire = max(0, len(recent_times) - limits.daily)
        next_at = recent_times[next_to_expire] + DAY
        deadline = team_deadline(entry.team, round)
        if deadline and next_at > deadline:
            next_at = None

    extra_used = len(attempts) - len(regular_times)
    extra = max(0, entry.extra_attempts.get(round.slug, 0) - extra_used)
    held_here = held[entry.pk, round.slug]
    if regular is not None:
        extra = max(0, extra - max(0, held_here - regular))
        regular = max(0, regular - held_here)
    return Allowance(round, limits, regular, extra, next_at, held_here)


def _fullest_day(times: list[datetime], at: datetime) -> list[datetime]:
    """The times within the fullest 24 hours that include `at`.

    Later ones count too, since a run can be admitted after others that arrived later.
    """
    nearby = [time for time in times if abs(at - time) < DAY]
    if not nearby or nearby[-1] <= at:
        return nearby
    starts = [time for time in nearby if time < at] + [at]
    days = [nearby[bisect_left(nearby, start) : bisect_left(nearby, start + DAY)] for start in starts]
    return max(days, key=len)


def add_extra_attempts(entry: Entry, round: str, number: int) -> None:
    """The caller has locked the entry."""
    # A restored run can use an attempt that was taken back. A new grant must not go to pay for that.
    used = entry.runs.using_attempts().filter(round=round, is_extra=True).count()
    granted = max(used, entry.extra_attempts.get(round, 0))
    entry.extra_attempts[round] = granted + number
    entry.save(update_fields=["extra_attempts"])


def _left(limit: int | None, used: int) -> int | None:
    return None if limit is None else max(0, limit - used)
