"""Keeps the costly values that readers want up to date. It runs in the scheduler's process.

It looks at the stamps, and takes no messages. So a burst of scores costs one ranking, no wake-up can be lost, and
no long job or analysis stands before it in a queue. Being one process, it can build on its last result.
"""

import logging
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from django.db import close_old_connections, connection

from submissions.domain.caching import noticeboard, on_worker, stamps, until_changed
from submissions.domain.caching.lru import MB
from submissions.domain.caching.noticeboard import Order, Report, Version

logger = logging.getLogger(__name__)

LOOK_SECONDS = 0.05
PACE_SECONDS = 0.7  # New scores alone make a new version at most this often. Any other change does at once.
REPORT_SECONDS = 0.5
RETRY_SECONDS = 5
MOST_BYTES = 512 * MB  # For what it builds on. A table of 1,000 teams and 10,000 runs takes about 60 MB.
THREADS = 4  # So that a board or a page of moves does not hold up a live table.


@dataclass
class _Kept:
    order: Order[Any]
    version: Version | None = None
    making: Future[Version | None] | None = None
    started_at: float = 0
    failed_at: float | None = None


class Keeper:
    def __init__(self) -> None:
        until_changed.allow(MOST_BYTES)
        self._threads = ThreadPoolExecutor(THREADS, "keeper")
        self._kept: dict[str, _Kept] = {}
        self._reported_at = -float("inf")

    def look(self) -> None:
        """Collect what has been made, start on what is out of date, and report. It is called again and again."""
        wanted = noticeboard.wanted()
        has_news = sum(self._collect(kept) for kept in self._kept.values()) > 0
        is_report_due = time.monotonic() - self._reported_at > REPORT_SECONDS
        now = stamps.clock() if wanted else 0
        self._kept = {
            key: self._kept.get(key) or _Kept(order)
            for key, (order, asked_at) in wanted.items()
            if now - asked_at < noticeboard.WANTED_SECONDS
        }
        if self._kept:
            snapshot = stamps.Snapshot()
            for kept in self._kept.values():
                self._tend(kept, Version.of(kept.order.scopes, snapshot, now), is_report_due)
        if has_news or is_report_due:
            noticeboard.post_report(self._report())
            self._reported_at = time.monotonic()

    def pause(self) -> None:
        """Between two looks. A value that gets ready cuts it short, since a reader may be waiting for it."""
        under_way = [kept.making for kept in self._kept.values() if kept.making and not kept.making.done()]
        if under_way:
            wait(under_way, LOOK_SECONDS, FIRST_COMPLETED)
        else:
            time.sleep(LOOK_SECONDS)

    def stop(self) -> None:
        self._threads.shutdown()

    def _collect(self, kept: _Kept) -> bool:
        if kept.making is None or not kept.making.done():
            return False
        kept.version = kept.making.result()
        kept.failed_at = None if kept.version else time.monotonic()
        kept.making = None
        return True

    def _tend(self, kept: _Kept, current: Version, checks_cache: bool) -> None:
        if kept.making or (kept.failed_at and time.monotonic() - kept.failed_at < RETRY_SECONDS):
            return
        version = kept.version
        if version is None or version.tokens_without_arrivals != current.tokens_without_arrivals:
            is_due = True
        elif version.tokens == current.tokens:
            kept.version = current
            is_due = checks_cache and not noticeboard.has(kept.order)
        else:
            is_due = current.at - kept.started_at >= PACE_SECONDS
        if is_due:
            kept.started_at = current.at
            kept.making = self._threads.submit(_make, kept.order)

    def _report(self) -> Report:
        return {key: kept.version for key, kept in self._kept.items() if kept.version or kept.failed_at}


def _make(order: Order[Any]) -> Version | None:
    on_worker.this_thread.is_keeper = True
    try:
        close_old_connections()
        made = on_worker.up_to_date(order)
        return made.version if noticeboard.publish(order, made) else None
    except Exception:
        logger.exception("%r could not be made, and will be tried again", order.recipe)
        connection.close()
        return None
