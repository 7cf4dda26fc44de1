"""What takes many rows to work out, held by each process until the database says that something has changed."""

import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from django.db import connection
from django.db.models import QuerySet

from submissions.domain.caching import stamps
from submissions.domain.caching.lru import MB, LruCache

Value = TypeVar("Value")

LEAST_BYTES, BYTES_A_ROW = 4096, 200


@dataclass(frozen=True)
class _Held:
    value: Any
    tokens: stamps.Tokens
    begun: float


_memory = LruCache[_Held](128 * MB)
_turns: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_turns_lock = threading.Lock()


def get_or_compute(
    compute: Callable[[], Value],
    scopes: stamps.Scopes,
    *key: Hashable,
    size: Callable[[Value], int] = lambda _: 0,
) -> Value:
    """All viewers and threads share the value, so the caller asks the visibility rules, and nobody alters it.

    The key names all that `compute` does not itself read from the database. `size` estimates bytes.
    """
    key, asked = (*key, *scopes), time.monotonic()
    with _turns_lock:
        turn = _turns.setdefault(key, threading.Lock())
    with turn:
        # Those who waited take what was begun after they asked, or a stream of changes would make each compute.
        is_shared, held, begun = not connection.in_atomic_block, _memory.get(key), time.monotonic()
        tokens = stamps.tokens(scopes)
        if not (held and (held.tokens == tokens or (is_shared and held.begun > asked))):
            held = _Held(compute(), tokens, begun if is_shared else -math.inf)
            if tokens:
                _memory.put(key, held, LEAST_BYTES + size(held.value))
    return held.value  # type: ignore[no-any-return]


def query_rows(values: QuerySet[Any, Value], scopes: stamps.Scopes) -> list[Value]:
    """Of a `values_list`, whose SQL is its key."""
    key = values.query.sql_with_params()
    return get_or_compute(lambda: list(values), scopes, key, size=lambda own: len(own) * BYTES_A_ROW)
