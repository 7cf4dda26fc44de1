"""Getting a stored analysis, or queueing it. The caller has asked whether the viewer may see it."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from typing import Any, TypeVar

from django.conf import settings
from django.db import OperationalError, connection
from django.utils import timezone

from submissions.domain.caching.by_content import code_version
from submissions.domain.results.analyses import analysis_queue, making, read_ahead
from submissions.models import Analysis, Edition, State

logger = logging.getLogger(__name__)

Value = TypeVar("Value")

MOST_ASKED = 100  # Waiting, of each kind. A page that finds no room asks again as it waits.
MOST_WAITING_REQUESTS = 50  # In each process. Each holds a thread, and uploads need the others.
FIRST_PAUSE_SECONDS = 0.05
LONGEST_PAUSE_SECONDS = 0.5

_is_made_here = ContextVar("is_made_here", default=False)
_waiting_requests = threading.Semaphore(MOST_WAITING_REQUESTS)


class Missing(Enum):
    """Why an analysis cannot be shown."""

    WAITING = "waiting"
    FAILED = "failed"


@contextmanager
def made_here() -> Iterator[None]:
    """For exports, which run on a worker or from the command line: they make what they lack themselves."""
    token = _is_made_here.set(True)
    try:
        yield
    finally:
        _is_made_here.reset(token)


def key_of(kind: Analysis.Kind, edition_id: int, *run_hashes: str) -> dict[str, Any]:
    """A pair is stored once, in the order of its hashes."""
    first, *others = sorted(run_hashes)
    return {
        "edition_id": edition_id,
        "kind": kind,
        "run_sha256": first,
        "other_sha256": others[0] if others else "",
        "code_version": code_version(),
    }


def ask(kind: Analysis.Kind, edition: Edition, *run_hashes: str) -> Analysis | Missing:
    key = key_of(kind, edition.pk, *run_hashes)
    analysis = _stored(key)
    if analysis and analysis.is_done:
        return analysis
    if _is_made_here.get():
        return _make_here(key, edition, is_queued=analysis is not None)
    if analysis and analysis.has_failed:
        return Missing.FAILED
    if analysis is None or analysis.asked_at is None:
        try:
            _queue(key)
        except OperationalError as error:  # As on a full disk. The page still shows its scores.
            logger.warning("An analysis cannot be queued: %r", error)
    return Missing.WAITING


def wait_for(look: Callable[[], Value | Missing], most_seconds: float = math.inf) -> Value | Missing:
    """Look until the worker has finished, or the time is up."""
    found = look()
    if found is not Missing.WAITING or not _waiting_requests.acquire(blocking=False):
        return found
    try:
        deadline = time.monotonic() + min(most_seconds, settings.ANALYSIS_WAIT_SECONDS)
        pause = FIRST_PAUSE_SECONDS
        while found is Missing.WAITING and time.monotonic() < deadline:
            if not connection.in_atomic_block:
                connection.close()  # It goes back to the pool, for other requests.
            time.sleep(pause)
            pause = min(1.25 * pause, LONGEST_PAUSE_SECONDS)
            found = look()
        return found
    finally:
        _waiting_requests.release()


def _stored(key: dict[str, Any]) -> Analysis | None:
    records = read_ahead.records()
    short_key = read_ahead.key_of(Analysis(**key))
    if records.covers(short_key):
        return records.analyses.get(short_key)
    return Analysis.objects.filter(**key).first()


def _queue(key: dict[str, Any]) -> None:
    """Of many who ask at once, one queues it, or moves it ahead of the others that were foreseen."""
    asked = analysis_queue.waiting().filter(kind=key["kind"]).exclude(asked_at=None)
    if asked.count() >= MOST_ASKED:
        return
    now = timezone.now()
    _, is_new = Analysis.objects.get_or_create(**key, defaults={"asked_at": now, "due_at": now})
    if is_new or Analysis.objects.filter(**key, asked_at=None).update(asked_at=now):
        analysis_queue.wake()


def _make_here(key: dict[str, Any], edition: Edition, *, is_queued: bool) -> Analysis:
    """It waits for no worker's lease: there may be no worker, and both would store the same."""
    analysis = Analysis(**key, due_at=timezone.now(), state=State.DONE)
    analysis.edition = edition
    if analysis.kind == Analysis.Kind.ERRORS:  # Its blocks need a row to belong to.
        analysis, _ = Analysis.objects.get_or_create(**key, defaults={"due_at": timezone.now()})
    analysis.content = making.content_of(analysis)
    records = read_ahead.records()
    if analysis.pk or is_queued:
        analysis_queue.finish(Analysis.objects.filter(**key), analysis.content)
    elif records.covers(read_ahead.key_of(analysis)):
        records.analyses[read_ahead.key_of(analysis)] = analysis
    else:
        Analysis.objects.bulk_create([analysis], ignore_conflicts=True)
    return analysis
