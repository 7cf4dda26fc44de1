"""What readers and the keeper tell each other through the shared cache: what is wanted, and what has been made.

Nothing here says what is current. A value carries the stamps that it was made under, and readers hold those
against the database's. So the cache may lose anything, at any time.
"""

import hashlib
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from django.core.cache import caches

from submissions.domain.caching import stamps
from submissions.domain.caching.by_content import code_version

logger = logging.getLogger(__name__)

Value = TypeVar("Value", covariant=True)

WANTED_SECONDS = 40  # A value is kept up to date for this long after a reader asked. Pages ask every 15.
SILENCE_SECONDS = 3  # A keeper that has not reported for this long counts as down.
VALUE_SECONDS = 86400
OUTAGE_SECONDS = 5  # After an error the cache is left alone, or each request would wait for its time-out.

_failed_at = -float("inf")


class Recipe(Protocol[Value]):
    """A frozen dataclass of plain values, from which any process can make the same value."""

    def make(self) -> Value: ...

    def size_of(self, value: Any) -> int:
        """An estimate of its memory, in bytes."""


@dataclass(frozen=True)
class Order(Generic[Value]):
    recipe: Recipe[Value]
    scopes: stamps.Scopes

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(repr((code_version(), self)).encode()).hexdigest()


class Version(NamedTuple):
    """The state of the database that a value stands for."""

    tokens: stamps.Tokens
    tokens_without_arrivals: stamps.Tokens
    at: float  # By the database's clock. The value has every change that was committed before then.

    @classmethod
    def of(cls, scopes: stamps.Scopes, snapshot: stamps.Snapshot, at: float) -> "Version":
        """The time is taken before the snapshot, and both before the data."""
        return cls(snapshot.tokens(scopes), snapshot.tokens(stamps.without_arrivals(scopes)), at)


@dataclass(frozen=True)
class Made(Generic[Value]):
    value: Value
    version: Version


Wanted = dict[str, tuple[Order[Any], float]]  # By key: the order, and when a reader last asked.
Report = dict[str, Version | None]  # By key: the latest version, or None if the keeper could not make one.


def wanted() -> Wanted:
    return _tried(lambda: caches["counters"].get(f"wanted-{code_version()}")) or {}


def want(order: Order[Any], now: float) -> None:
    """Of two readers who do this at once, one may be lost. It asks again while it waits."""
    orders = wanted()
    if order.key in orders and now - orders[order.key][1] < WANTED_SECONDS / 4:
        return
    orders = {key: asked for key, asked in orders.items() if now - asked[1] < WANTED_SECONDS}
    orders[order.key] = (order, now)
    _tried(lambda: caches["counters"].set(f"wanted-{code_version()}", orders, WANTED_SECONDS))


def report() -> Report | None:
    """None if the keeper or the cache is down."""
    found: Report | None = _tried(lambda: caches["counters"].get(f"report-{code_version()}"))
    return found


def post_report(versions: Report) -> None:
    _tried(lambda: caches["counters"].set(f"report-{code_version()}", versions, SILENCE_SECONDS))


def fetch(order: Order[Value]) -> Made[Value] | None:
    found: Made[Value] | None = _tried(lambda: caches["figures"].get(order.key))
    return found


def has(order: Order[Any]) -> bool:
    return bool(_tried(lambda: caches["figures"].has_key(order.key)))


def publish(order: Order[Value], made: Made[Value]) -> bool:
    """Each version takes the place of the last, so a live table does not fill the cache. False if that failed."""
    _tried(lambda: caches["figures"].set(order.key, made, VALUE_SECONDS))
    return has(order)


def _tried(step: Callable[[], Any]) -> Any:
    global _failed_at
    if time.monotonic() - _failed_at < OUTAGE_SECONDS:
        return None
    try:
        return step()
    except Exception as error:
        _failed_at = time.monotonic()
        logger.warning("The cache is down, so each process ranks large tables itself: %r", error)
        return None
