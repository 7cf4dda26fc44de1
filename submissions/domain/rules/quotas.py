"""How many runs an entry may still send."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils.translation import gettext, ngettext

from submissions.domain.rules.schedule import format_time
from submissions.models import Bakeoff, Corpus, Entry, Round, Run
from submissions.models.runs.run import round_name

DAY = timedelta(hours=24)


@dataclass(frozen=True)
class Quota:
    daily: int | None = None
    total: int | None = None

    def __str__(self) -> str:
        daily = self.daily is not None and _runs(
            ngettext("%(number)s run in any 24 hours", "%(number)s runs in any 24 hours", self.daily),
            self.daily,
        )
        total = self.total is not None and _runs(
            ngettext("%(number)s run in all", "%(number)s runs in all", self.total), self.total
        )
        if daily and total:
            return gettext("%(daily)s and %(total)s") % {"daily": daily, "total": total}
        return daily or total or gettext("no limit")


DEFAULTS = {
    Round.PRACTICE: Quota(daily=20),
    Round.EVALUATION: Quota(total=3),
    Round.POST: Quota(daily=2, total=20),
}


@dataclass(frozen=True)
class Allowance:
    round: Round
    quota: Quota
    regular: int | None  # What the quota leaves. None: no limit.
    extra: int  # What is left of the organizers' grants. These are used last, and on any day.
    next_at: datetime | None  # When waiting brings another attempt.

    @property
    def left(self) -> int | None:
        return None if self.regular is None else self.regular + self.extra

    @property
    def why_spent(self) -> str | None:
        if self.left != 0:
            return None
        spent = gettext("No attempts are left: the %(round)s round allows %(quota)s.") % {
            "round": round_name(self.round),
            "quota": self.quota,
        }
        if self.next_at is None:
            return spent
        return " ".join(
            [spent, gettext("The next attempt comes on %(time)s.") % {"time": format_time(self.next_at)}]
        )


def general_quota(bakeoff: Bakeoff, round: Round) -> Quota:
    return Quota(**bakeoff.quotas[round]) if round in bakeoff.quotas else DEFAULTS[round]


def quota(corpus: Corpus, track: str, round: Round) -> Quota:
    """The most particular one: for the corpus and the track, the corpus, the track, or the bakeoff."""
    special = {
        (own.corpus_id, own.track): Quota(own.daily, own.total)
        for own in corpus.bakeoff.special_quotas.all()
        if own.round == round
    }
    places = [(corpus.pk, track), (corpus.pk, ""), (None, track)]
    return next(
        (special[place] for place in places if place in special), general_quota(corpus.bakeoff, round)
    )


def allowance(entry: Entry, round: Round, at: datetime, runs: Iterable[Run] | None = None) -> Allowance:
    """A caller that has the entry's runs at hand may pass them."""
    limits = quota(entry.corpus, entry.track, round)
    if runs is None:
        runs = entry.runs.filter(round=round).only("entry", "round", "state", "received_at", "is_extra")
    used = [run for run in runs if run.round == round and not run.has_failed]
    times = sorted(run.received_at for run in used if not run.is_extra)
    # Later receipts count too: an upload that arrived after this one can be admitted before it.
    recent = [time for time in times if abs(at - time) < DAY]
    today, in_all = (
        None if limit is None else max(0, limit - len(spent))
        for limit, spent in ((limits.daily, recent), (limits.total, times))
    )
    next_at = None
    if limits.daily and recent and (in_all is None or in_all > (today or 0)):
        next_at = recent[max(0, len(recent) - limits.daily)] + DAY
    regular = min((left for left in (today, in_all) if left is not None), default=None)
    extra = max(0, entry.extra_attempts.get(round, 0) - (len(used) - len(times)))
    return Allowance(round, limits, regular, extra, next_at)


def _runs(message: str, number: int) -> str:
    return message % {"number": f"{number:,}"}
