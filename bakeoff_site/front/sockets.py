"""Granian's sockets. It offers no way to close one whose reader has stopped, and keeps its buffer for as long."""

import socket
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.conf import settings

RESET_ON_CLOSE = struct.pack("ii", 1, 0)  # The kernel then drops what it has not sent, too.

Ports = tuple[int, str, int]  # Ours, and the reader's address and port.

_descriptors: dict[Ports, int] = {}  # As last seen. One search finds those of many readers.


@cache
def limit_patience(port: int) -> None:
    """On Linux, the kernel ends a connection that takes nothing for so long, however short its answer is."""
    if not hasattr(socket, "TCP_USER_TIMEOUT"):
        return
    for _, found in _sockets(_open_descriptors()):
        with suppress(OSError):
            if found.getsockname()[1] == port:  # New connections inherit it from the one that listens.
                found.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, settings.IDLE_SECONDS * 1000)


def hang_up(ports: Ports) -> None:
    if ports not in _descriptors:
        _descriptors.clear()
        for descriptor, found in _sockets(_open_descriptors()):
            with suppress(OSError):
                _descriptors[_ports_of(found)] = descriptor
    for _, found in _sockets([_descriptors.pop(ports)] if ports in _descriptors else []):
        with suppress(OSError):
            if _ports_of(found) == ports:  # The descriptor may be another connection's by now.
                found.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET_ON_CLOSE)
                found.shutdown(socket.SHUT_RDWR)


def _open_descriptors() -> list[int]:
    folder = Path("/dev/fd")
    return [int(path.name) for path in folder.iterdir()] if folder.is_dir() else []


def _sockets(descriptors: list[int]) -> Iterator[tuple[int, socket.socket]]:
    """They are only borrowed. Closing a copy of a descriptor that is now a file's would drop SQLite's locks."""
    for descriptor in descriptors:
        try:
            found = socket.socket(fileno=descriptor)
        except OSError:
            continue
        try:
            if found.family in (socket.AF_INET, socket.AF_INET6):
                yield descriptor, found
        finally:
            found.detach()


def _ports_of(connection: socket.socket) -> Ports:
    address, port, *_ = connection.getpeername()
    return connection.getsockname()[1], address, port
