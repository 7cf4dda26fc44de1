"""Admitting a run, and what its team may do with it afterwards."""

import itertools
import logging
import re
import string
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction

from scoring import File, Refusal
from submissions.domain import prepared, queue, quotas, schedule
from submissions.domain.wakeups import wake
from submissions.models import Entry, Round, Run
from submissions.models.stored_file import store

logger = logging.getLogger(__name__)

LABEL = re.compile(r"[a-z0-9]{1,8}")


def admit(
    entry: Entry,
    round: Round,
    label: str,
    file: File,
    *,
    received_at: datetime,
    uploaded_by: User | None = None,
    declaration: str = "",
) -> Run:
    """The one way in for every run. A Refusal costs nothing; a returned run is durable."""
    label = clean_label(label)
    # Asked before the file is read, for a quick refusal, and again under the lock, for an exact one.
    _require_place(entry, round, received_at, uploaded_by)
    notices = _check(entry, round, file, received_at)
    try:
        stored = store(file)
    except OSError:
        logger.exception("A run could not be stored")
        raise Refusal("The site could not store the file, so it was not received. Try again soon.") from None
    with transaction.atomic():
        entry = lock(entry)
        _require_place(entry, round, received_at, uploaded_by)
        run = entry.runs.create(
            round=round,
            label=label,
            received_at=received_at,
            uploaded_by=uploaded_by,
            declaration=declaration,
            notices=notices,
            due_at=queue.next_reminder(),
            **stored,
        )
        wake(queue.TASK, run.pk)
    return run


def lock(entry: Entry) -> Entry:
    """The entry as it is now. Others who ask for it wait until this transaction ends."""
    return Entry.objects.select_for_update(of=["self"]).select_related("corpus__bakeoff").get(pk=entry.pk)


def clean_label(label: str) -> str:
    label = label.strip().lower()
    if not LABEL.fullmatch(label):
        raise Refusal("A run id is 1 to 8 letters or digits, such as a or b2.")
    return label


def unused_label(runs: Iterable[Run]) -> str:
    used = {run.label for run in runs}
    labels = (
        "".join(letters) for n in (1, 2, 3) for letters in itertools.product(string.ascii_lowercase, repeat=n)
    )
    return next((label for label in labels if label not in used), "")


def can_change(run: Run, now: datetime) -> bool:
    """Choices among evaluation runs freeze at the deadline, so that nobody picks after seeing scores."""
    return run.round != Round.EVALUATION or now <= run.entry.corpus.bakeoff.deadline


def withdraw(run: Run, now: datetime) -> None:
    _require_changeable(run, now)
    Run.objects.filter(pk=run.pk).update(withdrawn_at=now)


def choose_primary(run: Run, now: datetime) -> None:
    _require_changeable(run, now)
    if run.round != Round.EVALUATION:
        raise Refusal("Only an evaluation run can be primary.")
    Entry.objects.filter(pk=run.entry_id).update(primary_label=run.label)


def primary_of(live_runs: Iterable[Run]) -> Run | None:
    """Of one entry's live evaluation runs, the one that its team chose, or else the latest."""
    return max(live_runs, key=lambda r: (r.label == r.entry.primary_label, r.received_at, r.pk), default=None)


def _require_changeable(run: Run, now: datetime) -> None:
    if not can_change(run, now):
        raise Refusal("The deadline has passed, so evaluation runs can no longer be changed.")
    if not Run.objects.live().filter(pk=run.pk).exists():
        raise Refusal("This run is withdrawn, superseded or failed.")


def _require_place(entry: Entry, round: Round, at: datetime, uploader: User | None) -> None:
    if uploader and not entry.team.memberships.filter(user=uploader).exists():
        raise Refusal("Only a team's members can upload its runs.")
    if reason := schedule.why_closed(entry.corpus, round, at) or quotas.allowance(entry, round, at).why_spent:
        raise Refusal(reason)


def _check(entry: Entry, round: Round, file: File, at: datetime) -> list[str]:
    edition = entry.corpus.edition(round.data_split)
    assert edition
    try:
        return prepared.checker(edition).check(file)
    except Refusal as refusal:
        # Only open rounds are tried, since a fit would say something of an input that is not released.
        for other in Round:
            if other.data_split != round.data_split and not schedule.why_closed(entry.corpus, other, at):
                with suppress(Refusal):
                    prepared.checker(
                        entry.corpus.editions.get(split=other.data_split, is_current=True)
                    ).check(file)
                    refusal.cause = (
                        f"This file is for the {other.data_split} input. Send it to the {other} round."
                    )
                    refusal.line = None
        raise
