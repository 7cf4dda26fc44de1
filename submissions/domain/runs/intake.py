"""Admitting a run."""

import itertools
import logging
import string
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext, gettext_noop

from scoring import File, Refusal
from submissions.domain.common import disk_space
from submissions.domain.common.languages import deferred
from submissions.domain.datasets import scorers
from submissions.domain.mail import notifications
from submissions.domain.rules import quotas, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import notes, rate_limits, scoring_queue
from submissions.domain.teams import registration
from submissions.models import Admission, Entry, Round, Run
from submissions.models.datasets.edition import split_name
from submissions.models.runs import run_id
from submissions.models.runs.run import round_name
from submissions.models.stored_file import digest, store

logger = logging.getLogger(__name__)

NO_AFFIRMATION = gettext_noop(
    "Affirm that the run is fully automatic. Runs that were edited by hand are not accepted."
)
NO_DECLARATION = gettext_noop("An open-track run must name its external resources. If it used none, say so.")


class Repeat(Exception):
    def __init__(self, run: Run) -> None:
        self.run = run


class NotStored(Refusal):
    def __init__(self, is_disk_full: bool) -> None:
        super().__init__(
            gettext(
                "The site's disk is full, so what you sent was not received and used no attempt. "
                "Tell the organizers, and try again later."
            )
            if is_disk_full
            else gettext("The site could not store the file, so it was not received. Try again soon.")
        )
        self.is_disk_full = is_disk_full


def submit(
    member: Viewer,
    entry: Entry,
    round: Round,
    label: str,
    file: File,
    *,
    declaration: str,
    is_automatic: bool,
    once: bool = False,
) -> Run:
    """A team's own upload, received now."""
    _require_access(member, entry)
    if not is_automatic:
        raise Refusal(gettext(NO_AFFIRMATION))
    if entry.needs_declaration and not declaration.strip():
        raise Refusal(gettext(NO_DECLARATION))
    return admit(
        entry,
        round,
        label,
        file,
        received_at=member.now,
        uploaded_by=member.account,
        declaration=declaration,
        is_automatic=True,
        once=once,
    )


def admit(
    entry: Entry,
    round: Round,
    label: str,
    file: File,
    *,
    received_at: datetime,
    uploaded_by: User | None = None,
    declaration: str = "",
    is_automatic: bool = False,
    note: str = "",
    once: bool = False,
    in_bulk: bool = False,
) -> Run:
    """The one way in for every run. A Refusal costs nothing; a returned run is durable.

    Without a label, the run gets the next free one. `once` is for senders that repeat an upload whose reply
    was lost: a Repeat then names the live run, even past the deadline or the quota.
    """
    label = label and clean_label(label)
    same = entry.runs.live().filter(round=round, sha256=digest(file), declaration=declaration).order_by("pk")
    repeated = (same.filter(label=label) if label else same) if once else same.none()
    # Asked before the file is read, for a quick refusal, and again under the lock, for an exact one.
    try:
        _require_place(entry, round, received_at)
    finally:  # Afterwards, since the original may be taking the last attempt at this moment.
        _require_new(repeated)
    notices = _check(entry, round, file, received_at)
    try:
        stored = store(file)
    except OSError as error:
        logger.exception("A run could not be stored")
        raise NotStored(disk_space.is_full(error)) from None
    with transaction.atomic():
        entry = registration.lock(entry)
        _require_new(repeated)
        allowance = _require_place(entry, round, received_at)
        run = entry.runs.create(
            round=round,
            label=label or unused_label(entry, round),
            received_at=received_at,
            uploaded_by=uploaded_by,
            declaration=declaration,
            is_automatic=is_automatic,
            is_extra=allowance.regular == 0,
            notices=notices,
            due_at=received_at,
            turn_at=None if in_bulk else scoring_queue.next_turn(entry.team),
            **stored,
        )
        for text in filter(None, [note, *_exceptions(run)]):
            notes.add(run, text)
        scoring_queue.wake(in_bulk)
        notifications.receipt(run, quotas.allowance(entry, round, received_at))
    return run


def check(member: Viewer, entry: Entry, round: Round, file: File) -> list[str]:
    """What an upload would say of the file: a Refusal, or notices. It uses no attempt, and keeps nothing."""
    _require_access(member, entry)
    if reason := schedule.why_closed(entry.team, entry.corpus, round, member.now):
        raise Refusal(reason)
    rate_limits.count_check(member)
    return _check(entry, round, file, member.now)


def clean_label(label: str) -> str:
    label = label.strip().lower()
    if not run_id.STORED.fullmatch(label):
        raise Refusal(gettext("A run id is 1 to 8 letters or digits, such as a or b2."))
    return label


def unused_label(entry: Entry, round: str) -> str:
    used = set(entry.runs.filter(round=round).values_list("label", flat=True))
    lengths = itertools.count(1)
    labels = ("".join(own) for n in lengths for own in itertools.product(string.ascii_lowercase, repeat=n))
    return next(label for label in labels if label not in used)


def _require_access(member: Viewer, entry: Entry) -> None:
    if member.team != entry.team:
        raise Refusal(gettext("Only a team's members can upload its runs."))
    if reason := member.why_no_data(entry.corpus):
        raise Refusal(reason)


def _require_new(same: QuerySet[Run]) -> None:
    if earlier := same.last():
        raise Repeat(earlier)


def _require_place(entry: Entry, round: Round, at: datetime) -> quotas.Allowance:
    if entry.has_left or not entry.team.is_approved:
        raise Refusal(gettext("The team is not approved, or not entered for this corpus and track."))
    allowance = quotas.allowance(entry, round, at)
    if reason := schedule.why_closed(entry.team, entry.corpus, round, at) or allowance.why_spent:
        raise Refusal(reason)
    return allowance


def _exceptions(run: Run) -> Iterable[str]:
    """What the organizers did after the deadline to let an evaluation run in."""
    team, deadline = run.entry.team, run.entry.corpus.bakeoff.deadline
    if run.round != Round.EVALUATION:
        return
    if run.received_at > deadline:
        yield deferred(
            lambda: (
                gettext("Received after the general deadline, on %(time)s, under an extension.")
                % {"time": schedule.format_time(run.received_at)}
            )
        )
    about = Q(team=team) | Q(person=run.uploaded_by) if run.uploaded_by else Q(team=team)
    late = team.bakeoff.log.filter(about, at__gt=deadline, admission__in=Admission.values)
    for admission in sorted({entry.admission for entry in late}):
        yield deferred(partial(str, Admission(admission).label))


def _check(entry: Entry, round: Round, file: File, at: datetime) -> list[str]:
    corpus = entry.corpus
    edition = corpus.edition(round.data_split)
    assert edition
    try:
        return scorers.checker(edition).check(file)
    except Refusal as refusal:
        # Only open rounds are tried, since a fit would say something of an input that is not released.
        for other in Round:
            if other.data_split != round.data_split and not schedule.why_closed(
                entry.team, corpus, other, at
            ):
                with suppress(Refusal):
                    scorers.checker(corpus.editions.get(split=other.data_split, is_current=True)).check(file)
                    refusal.cause = gettext(
                        "This file is for the %(split)s input. Send it to the %(round)s round."
                    ) % {"split": split_name(other.data_split), "round": round_name(other)}
                    refusal.line = None
        raise
