"""A cache within one process, whose values hold until the database's stamps show a change."""

import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from django.db import connection
from django.db.models import QuerySet

from submissions.domain.caching import stamps
from submissions.domain.caching.lru import MB, LruCache

Value = TypeVar("Value")

OVERHEAD_BYTES = 4096  # Counted for every value, so that many small ones are bounded too.
BYTES_PER_RESULT = 200


@dataclass(frozen=True)
class _Cached(Generic[Value]):
    value: Value
    tokens: stamps.Tokens
    started_at: float  # When its computation started.


_cache = LruCache[_Cached[Any]](128 * MB)
_key_locks: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_key_locks_guard = threading.Lock()


def get_or_compute(
    compute: Callable[[], Value],
    scopes: stamps.Scopes,
    *key: Hashable,
    size: Callable[[Value], int] = lambda _: 0,
) -> Value:
    """All viewers and threads share the value, so the caller checks visibility, and never alters the value.

    The key names every input that `compute` does not itself read from the database. `size` estimates bytes.
    """
    full_key = (*key, *scopes)
    asked_at = time.monotonic()
    with lock_for(full_key):
        # A transaction sees its own uncommitted writes, so only its tokens can vouch for a value.
        in_transaction = connection.in_atomic_block
        started_at = -math.inf if in_transaction else time.monotonic()
        cached: _Cached[Value] | None = _cache.get(full_key)
        tokens = stamps.tokens(scopes)
        if cached and cached.tokens == tokens:
            return cached.value
        # A value that another thread started on after this call began is recent enough for it. Without
        # this, a stream of writes would make each waiting thread compute the value again.
        if cached and cached.started_at > asked_at and not in_transaction:
            return cached.value

        value = compute()
        if tokens:
            _cache.put(full_key, _Cached(value, tokens, started_at), OVERHEAD_BYTES + size(value))
        return value


def query_rows(query: QuerySet[Any, Value], scopes: stamps.Scopes) -> list[Value]:
    """The results of a `values_list` query, cached under its SQL."""
    key = query.query.sql_with_params()
    return get_or_compute(
        lambda: list(query), scopes, key, size=lambda results: len(results) * BYTES_PER_RESULT
    )


def allow(most_bytes: int) -> None:
    """For a process that keeps more than a web process may."""
    _cache.resize(most_bytes)


def lock_for(key: Hashable) -> Any:
    """Threads that want the same value take turns, so that only the first computes it."""
    with _key_locks_guard:
        return _key_locks.setdefault(key, threading.Lock())
