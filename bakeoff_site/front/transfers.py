"""Granian's callbacks for reading and writing, as things that an event loop can await."""

import asyncio
from collections.abc import Callable
from typing import Any


class GoneError(Exception):
    """The other side has closed the connection."""


async def read(reader: Any) -> bytes:
    """The next piece of a body. Empty at its end."""
    piece, _has_ended = await _called_back(reader.read)
    return bytes(piece)


async def write(writer: Any, piece: bytes) -> None:
    await _called_back(writer.write_bytes, piece)


async def _called_back(begin: Callable[..., Any], *arguments: Any) -> Any:
    """`begin` takes a callback for success and one for failure. It returns a way to abort, or None if it is done."""
    loop = asyncio.get_running_loop()
    outcome = loop.create_future()
    has_failed = False

    def settle(values: tuple[Any, ...]) -> None:
        if not outcome.done():
            outcome.set_result(values)

    def succeed(*values: Any) -> None:
        loop.call_soon_threadsafe(settle, values)

    def fail() -> None:
        nonlocal has_failed
        has_failed = True
        loop.call_soon_threadsafe(settle, ())

    abort = begin(*arguments, succeed, fail)
    try:
        values = await outcome if abort else ()
    except asyncio.CancelledError:
        abort()
        raise
    if has_failed:
        raise GoneError
    return values
