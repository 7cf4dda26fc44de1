"""Whether a run is admitted. Every run comes in through `admit`."""

import logging
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext, gettext_noop

from scoring import File, Refusal
from submissions.domain.common import disk_space
from submissions.domain.common.languages import deferred
from submissions.domain.mail import notifications
from submissions.domain.questions import answering, drafts
from submissions.domain.questions.drafts import Drafts
from submissions.domain.rules import quotas, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import disqualified, input_check, notes, run_ids, scoring_queue
from submissions.domain.teams import registration
from submissions.models import Admission, Asked, Entry, Failure, Round, Run
from submissions.models.stored_file import FileFields, digest, store

logger = logging.getLogger(__name__)

NO_AFFIRMATION = gettext_noop(
    "Affirm that the run is fully automatic. Runs that were edited by hand are not accepted."
)
NO_DECLARATION = gettext_noop("An open-track run must name its external resources. If it used none, say so.")


class Repeat(Exception):
    """The upload repeats a run that was admitted already."""

    def __init__(self, run: Run) -> None:
        self.run = run


class NotStored(Refusal):
    def __init__(self, is_disk_full: bool) -> None:
        if is_disk_full:
            cause = gettext(
                "The site's disk is full, so what you sent was not received and used no attempt. "
                "Tell the organizers, and try again later."
            )
        else:
            cause = gettext("The site could not store the file, so it was not received. Try again soon.")
        super().__init__(cause)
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
    answers: Drafts = (),
    once: bool = False,
    waited_since: datetime | None = None,
) -> Run:
    """A team's own upload. It is received now, unless it is a file that has waited for the team's answer."""
    require_access(member, entry)
    if not is_automatic:
        raise Refusal(gettext(NO_AFFIRMATION))
    if entry.needs_declaration and not declaration.strip():
        raise Refusal(gettext(NO_DECLARATION))
    if waited_since is None:  # A file that has waited had the answers that were required at its arrival.
        drafts.require(member.bakeoff, Asked.RUN, answers)
    return admit(
        entry,
        round,
        label,
        file,
        received_at=waited_since or member.now,
        # A waiting file may take an attempt that another holds, or two could keep each other from their entries.
        may_take_held=waited_since is not None,
        uploaded_by=member.account,
        declaration=declaration,
        is_automatic=True,
        answers=answers,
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
    answers: Drafts = (),
    note: str = "",
    once: bool = False,
    in_bulk: bool = False,
    is_by_organizers: bool = False,
    may_take_held: bool = False,
) -> Run:
    """A Refusal costs the team nothing. A run that is returned is safely stored.

    Without a label, the run gets the next free one. `once` is for senders that repeat an upload whose reply
    was lost: a Repeat then names the live run, even past the deadline or the quota. `may_take_held` lets it
    use an attempt that a waiting file holds.
    """
    if label:
        label = run_ids.clean(label)
    originals = _runs_like(entry, round, label, file, declaration) if once else Run.objects.none()
    originals = answering.answered_alike(originals, answers)
    # Both checks come twice: here for a quick refusal, and below, under the lock, for an exact one.
    try:
        _require_attempt(entry, round, received_at, may_take_held)
    finally:
        # A Repeat takes the place of a refusal: the original may have used the last attempt just now.
        _refuse_repeat(originals)
    notices = input_check.check(entry, round, file, received_at, is_by_organizers)
    stored = _store(file)
    with transaction.atomic():
        entry = registration.lock(entry)
        round = _as_it_is_now(entry, round)
        _refuse_repeat(originals)
        allowance = _require_attempt(entry, round, received_at, may_take_held)
        disqualified.refuse_same_id(entry, round.slug, label)
        disqualified.refuse_same_file(entry, round.slug, file)
        run = entry.runs.create(
            round=round.slug,
            label=label or run_ids.next_free(entry, round.slug),
            received_at=received_at,
            uploaded_by=uploaded_by,
            declaration=declaration,
            is_automatic=is_automatic,
            is_by_organizers=is_by_organizers,
            is_extra=allowance.regular == 0,
            notices=notices,
            due_at=received_at,
            turn_at=None if in_bulk else scoring_queue.next_turn(entry.team),
            **stored,
        )
        answering.store(run, answers, received_at)
        if note:
            notes.add(run, note)
        for text in _late_admission_notes(run):
            notes.add(run, text)
        scoring_queue.wake_for(run)
        notifications.receipt(run, quotas.allowance(entry, round, received_at))
    return run


def require_access(member: Viewer, entry: Entry) -> None:
    if member.team != entry.team:
        raise Refusal(gettext("Only a team's members can upload its runs."))
    if reason := member.why_no_data(entry.corpus):
        raise Refusal(reason)


def _as_it_is_now(locked: Entry, round: Round) -> Round:
    """Organizers change a bakeoff's rounds only while they hold all its entries."""
    current = locked.corpus.bakeoff.find_round(round.slug)
    if current is None or current.data != round.data:
        raise Refusal(gettext("The organizers have just changed this round. Send the file again."))
    return current


def _runs_like(entry: Entry, round: Round, label: str, file: File, declaration: str) -> QuerySet[Run]:
    """One that crashed a scorer is among them, so that a lost reply does not cost a second attempt."""
    standing = entry.runs.live() | entry.runs.filter(failure=Failure.CRASHED, is_void=False)
    runs = standing.filter(round=round.slug, sha256=digest(file), declaration=declaration)
    return runs.filter(label=label) if label else runs


def _refuse_repeat(originals: QuerySet[Run]) -> None:
    if original := originals.order_by("pk").last():
        raise Repeat(original)


def _store(file: File) -> FileFields:
    try:
        return store(file)
    except OSError as error:
        logger.exception("A run could not be stored")
        raise NotStored(disk_space.is_full(error)) from None


def _require_attempt(entry: Entry, round: Round, at: datetime, may_take_held: bool) -> quotas.Allowance:
    if entry.has_left or not entry.team.is_approved:
        raise Refusal(gettext("The team is not approved, or not entered for this corpus and track."))
    allowance = quotas.allowance(entry, round, at, held=Counter() if may_take_held else None)
    if reason := schedule.why_closed(entry.team, entry.corpus, round, at) or allowance.why_spent:
        raise Refusal(reason)
    return allowance


def _late_admission_notes(run: Run) -> Iterator[str]:
    """Public notes on what the organizers did after the deadline to let an official run in."""
    deadline = run.in_round.closes_at
    if deadline is None or not run.in_round.is_official:
        return
    team = run.entry.team

    def extension_note() -> str:
        message = gettext("Received after the general deadline, on %(time)s, under an extension.")
        return message % {"time": schedule.format_time(run.received_at)}

    if run.received_at > deadline:
        yield deferred(extension_note)

    concerns_sender = Q(team=team)
    if run.uploaded_by:
        concerns_sender |= Q(person=run.uploaded_by)
    late_actions = team.bakeoff.log.filter(concerns_sender, at__gt=deadline, admission__in=Admission.values)
    for admission in sorted({action.admission for action in late_actions}):
        yield deferred(partial(str, Admission(admission).label))
