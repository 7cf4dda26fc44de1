"""A process's own store of objects. Unlike Django's caches it copies nothing, and is bounded by size."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any, Generic, TypeVar
from weakref import WeakSet

Value = TypeVar("Value")

MB = 2**20


class LruCache(Generic[Value]):
    """What was used longest ago goes first. The newest stays whatever its size, until room is next made."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes, self._bytes, self._lock = most_bytes, 0, threading.RLock()
        self._items: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        _memories.add(self)

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key not in self._items:
                return None
            self._items.move_to_end(key)
            return self._items[key][0]

    def put(self, key: Hashable, value: Value, size: int) -> None:
        with self._lock:
            self._bytes -= self._items.pop(key, (value, 0))[1]
            self.make_room()
            self._items[key] = value, size
            self._bytes += size

    def make_room(self, needed: int = 0) -> None:
        with self._lock:
            while self._bytes > max(0, self._most_bytes - needed):
                self._bytes -= self._items.popitem(last=False)[1][1]

    def clear(self) -> None:
        with self._lock:
            self._items.clear()
            self._bytes = 0


_memories: WeakSet[LruCache[Any]] = WeakSet()


def clear_all() -> None:
    """As in a process that has just started."""
    for memory in _memories:
        memory.clear()
