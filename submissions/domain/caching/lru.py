"""A cache within one process. Unlike Django's caches it copies nothing, and is bounded by bytes."""

import math
import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any, Generic, TypeVar
from weakref import WeakSet

Value = TypeVar("Value")

MB = 2**20


class LruCache(Generic[Value]):
    """Drops the least recently used values first.

    The newest value is kept even if it passes the limit, until room is next made.
    """

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._values: OrderedDict[Hashable, Value] = OrderedDict()
        self._sizes: dict[Hashable, int] = {}
        self._used_bytes = 0
        self._lock = threading.RLock()
        _all_caches.add(self)

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key not in self._values:
                return None
            self._values.move_to_end(key)
            return self._values[key]

    def put(self, key: Hashable, value: Value, size: int) -> None:
        with self._lock:
            if key in self._values:
                self._drop(key)
            self.make_room()
            self._values[key] = value
            self._sizes[key] = size
            self._used_bytes += size
        _keep_within_total(newest=self)

    def make_room(self, needed: int = 0) -> None:
        allowed_bytes = max(0, self._most_bytes - needed)
        with self._lock:
            while self._used_bytes > allowed_bytes:
                self._drop_oldest()

    def resize(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
            self._sizes.clear()
            self._used_bytes = 0

    def _drop_oldest(self) -> None:
        with self._lock:
            if self._values:
                self._drop(next(iter(self._values)))

    def _drop(self, key: Hashable) -> None:
        del self._values[key]
        self._used_bytes -= self._sizes.pop(key)


_all_caches: WeakSet[LruCache[Any]] = WeakSet()
_most_total_bytes = math.inf


def limit_total(most_bytes: float) -> None:
    """Bound all the caches of this process together."""
    global _most_total_bytes
    _most_total_bytes = most_bytes


def _keep_within_total(newest: LruCache[Any]) -> None:
    """The cache that holds the most gives way, but the value that was just put stays."""
    caches = list(_all_caches)
    while sum(cache._used_bytes for cache in caches) > _most_total_bytes:
        with_spare = [cache for cache in caches if len(cache._values) > (cache is newest)]
        if not with_spare:
            return
        max(with_spare, key=lambda cache: cache._used_bytes)._drop_oldest()


def clear_all() -> None:
    """Empty every cache, as in a process that has just started."""
    for cache in _all_caches:
        cache.clear()
