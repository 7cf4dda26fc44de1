"""Values that are too costly for a request. The keeper makes each version once, and every process fetches it.

A reader gets a value that has every change which came before its request. One that allows it may instead get a
value that lacks the last moments' uploads and scores, but nothing else. Without a keeper, one thread of each
process makes the value itself, under the same rules.
"""

import threading
import time
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import connection

from submissions.domain.caching import noticeboard, stamps
from submissions.domain.caching.lru import MB, LruCache
from submissions.domain.caching.noticeboard import Made, Order, Version
from submissions.domain.caching.until_changed import OVERHEAD_BYTES, lock_for

Value = TypeVar("Value")

TRAIL_SECONDS = 2  # What readers are promised.
ANSWER_SECONDS = 0.3  # The part of it that is left for drawing and sending an answer.
POLL_SECONDS = 0.025
PATIENCE_SECONDS = 20  # For a keeper that reports, but does not deliver.

_latest = LruCache[Made[Any]](64 * MB)
this_thread = threading.local()  # The keeper's threads set `is_keeper`.


class Trailing(NamedTuple):
    """New scores may be missing."""

    seconds_left: float  # For which the value may still be given out.


@dataclass(frozen=True)
class Found(Generic[Value]):
    value: Value
    trailing: Trailing | None = None


@dataclass(frozen=True)
class _Need:
    """What one reader accepts."""

    current: Version
    may_trail: bool

    def is_met_exactly(self, version: Version) -> bool:
        if self.current.tokens and version.tokens == self.current.tokens:
            return True
        # Under a stream of writes the tokens never match. A transaction's own writes show only in its tokens.
        return version.at > self.current.at and not connection.in_atomic_block

    def seconds_left(self, version: Version) -> float:
        return TRAIL_SECONDS - ANSWER_SECONDS - (self.current.at - version.at)

    def is_met(self, version: Version) -> bool:
        lacks_only_arrivals = version.tokens_without_arrivals == self.current.tokens_without_arrivals
        is_close = bool(self.current.tokens) and lacks_only_arrivals and self.seconds_left(version) > 0
        return self.is_met_exactly(version) or (self.may_trail and is_close)

    def found(self, made: Made[Value]) -> Found[Value]:
        if self.is_met_exactly(made.version):
            return Found(made.value)
        return Found(made.value, Trailing(self.seconds_left(made.version)))


def get(order: Order[Value], *, may_trail: bool = False) -> Found[Value]:
    """All viewers and threads share the value, so the caller checks visibility, and never alters the value."""
    need = _Need(version_now(order.scopes), may_trail)
    # The keeper cannot see a transaction's writes, and nothing vouches for its work during a migration.
    is_alone = connection.in_atomic_block or not need.current.tokens or hasattr(this_thread, "is_keeper")
    made = None if is_alone else _from_keeper(order, need)
    return need.found(made) if made else _make_here(order, need)


def up_to_date(order: Order[Value]) -> Made[Value]:
    """For the keeper. The value is made again only if a stamp has changed."""
    with lock_for(("making", order.key)):
        version = version_now(order.scopes)
        made: Made[Value] | None = _latest.get(order.key)
        is_unchanged = made is not None and bool(version.tokens) and made.version.tokens == version.tokens
        made = Made(made.value if made and is_unchanged else order.recipe.make(), version)
        _keep(order, made)
        return made


def version_now(scopes: stamps.Scopes) -> Version:
    at = stamps.clock()
    return Version.of(scopes, stamps.Snapshot(scopes), at)


def _from_keeper(order: Order[Value], need: _Need) -> Made[Value] | None:
    """None if the keeper is down, or has failed to make it."""
    made: Made[Value] | None = _latest.get(order.key)
    if made and need.is_met_exactly(made.version):
        return made
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    is_first_look = True
    while time.monotonic() < give_up_at:
        report = noticeboard.report()
        if report is not None:
            noticeboard.want(order, need.current.at)
        announced = report.get(order.key) if report else None
        # A value that nobody has wanted for a while is not announced, but may well be current.
        if announced or is_first_look:
            made = _fetched(order, announced)
        if made and need.is_met(made.version):
            return made
        if report is None or (order.key in report and announced is None):
            return None
        is_first_look = False
        time.sleep(POLL_SECONDS)
    return None


def _fetched(order: Order[Value], announced: Version | None) -> Made[Value] | None:
    """The newest that this process can have. One thread fetches each version."""
    with lock_for(("fetching", order.key)):
        made: Made[Value] | None = _latest.get(order.key)
        if made and announced and made.version.at >= announced.at:
            return made
        if not (made and announced and made.version.tokens == announced.tokens):
            published = noticeboard.fetch(order)
            if published and (made is None or published.version.at > made.version.at):
                made = published
        if made and announced and made.version.tokens == announced.tokens:
            made = Made(made.value, announced)  # The keeper has since seen that it still holds.
        if made:
            _keep(order, made)
        return made


def _make_here(order: Order[Value], need: _Need) -> Found[Value]:
    with lock_for(("making alone", order.key)):
        made: Made[Value] | None = _latest.get(order.key)
        if made and need.is_met(made.version):
            return need.found(made)
        return Found(up_to_date(order).value)


def _keep(order: Order[Value], made: Made[Value]) -> None:
    if (
        connection.in_atomic_block
    ):  # It may hold writes that nobody else sees, so only its tokens vouch for it.
        made = Made(made.value, made.version._replace(at=-float("inf")))
    _latest.put(order.key, made, OVERHEAD_BYTES + order.recipe.size_of(made.value))
