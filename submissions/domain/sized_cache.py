"""A process's cache of large objects, bounded by their size."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, Protocol, TypeVar


class Sized(Protocol):
    def footprint(self) -> int: ...


Value = TypeVar("Value", bound=Sized)


class SizedCache:
    """The least recently used go first. The newest stays whatever its size, until another is about to be made."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        value: Value
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                value = self._entries[key][0]
                return value
            self._trim()
        value = make()
        size = value.footprint()
        with self._lock:
            self._trim()  # Other threads may have added theirs.
            self._entries[key] = (value, size)
        return value

    def make_room(self, needed: int) -> None:
        with self._lock:
            self._trim(needed)

    def _trim(self, needed: int = 0) -> None:
        while sum(size for _, size in self._entries.values()) > max(0, self._most_bytes - needed):
            self._entries.popitem(last=False)
