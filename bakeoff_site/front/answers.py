"""Calling Django. Everything here runs in a thread, and never waits for the network."""

import io
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any
from weakref import WeakSet
from wsgiref.types import WSGIEnvironment

from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.http import FileResponse, HttpResponseBase
from django.utils import translation
from granian.rsgi import Scope

from bakeoff_site.front import readers

PIECE_BYTES = 2**15
MOST_BYTES_AT_ONCE = 2**18  # Granian keeps what it is given until it is read, so more is given in pieces.
# By how many answers are parked. Wide pieces are quick on a busy machine, but granian holds six for each reader.
PARKED_PIECE_BYTES = {4: MOST_BYTES_AT_ONCE, 32: PIECE_BYTES, math.inf: 2**13}
WITHOUT_PREFIX = {"content-type": "CONTENT_TYPE", "content-length": "CONTENT_LENGTH"}


class Download:
    """A streamed response. Any thread may make its next piece."""

    is_in_memory = False

    def __init__(self, response: Any) -> None:
        if isinstance(response, FileResponse):
            response.block_size = PIECE_BYTES
        self._response: HttpResponseBase = response
        self._chunks: Iterator[bytes] = iter(response)
        self._language = translation.get_language()
        self._made = io.BytesIO()

    def next_piece(self) -> bytes:
        """The last piece is the one that is shorter than PIECE_BYTES."""
        piece = self._made.read(PIECE_BYTES)
        if len(piece) < PIECE_BYTES:
            self._made = io.BytesIO(self._make_more())
            piece += self._made.read(PIECE_BYTES - len(piece))
        return piece

    def close(self) -> None:
        self._response.close()

    def _make_more(self) -> bytes:
        made = bytearray()
        try:
            with translation.override(self._language):
                for chunk in self._chunks:
                    made += chunk
                    if len(made) >= PIECE_BYTES:
                        break
        finally:
            close_old_connections()  # A slow reader must not keep one from the pool.
        return bytes(made)


class Parked:
    """A long response that was made whole."""

    def __init__(self, content: bytes) -> None:
        self._file: IO[bytes] = readers.park(content)
        self.is_in_memory = isinstance(self._file, readers.HeldContent)
        self._size = len(content)
        _parked.add(self)
        self._piece_bytes = next(size for most, size in PARKED_PIECE_BYTES.items() if len(_parked) <= most)

    def next_piece(self) -> bytes:
        """The end never goes in wide pieces. Once granian has taken it, it holds no wide one."""
        before_end = self._size - self._file.tell() - MOST_BYTES_AT_ONCE
        return self._file.read(min(self._piece_bytes, max(before_end, PIECE_BYTES)))

    def close(self) -> None:
        _parked.discard(self)
        self._file.close()


_parked: WeakSet[Parked] = WeakSet()


@dataclass
class Answer:
    status: int = 0
    headers: Any = None
    content: bytes = b""
    rest: Download | Parked | None = None  # What follows the content.


def environment_of(scope: Scope) -> WSGIEnvironment:
    """The request as WSGI describes it, with an empty body."""
    server_name, _, server_port = scope.server.rpartition(":")
    environment: WSGIEnvironment = {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "SERVER_NAME": server_name,
        "SERVER_PORT": server_port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "REMOTE_PORT": scope.client.rpartition(":")[2],
        "wsgi.url_scheme": scope.scheme,
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope.headers.items():
        if "_" in name:  # X_Forwarded_For would pass a proxy, and then be taken for X-Forwarded-For.
            continue
        key = WITHOUT_PREFIX.get(name) or "HTTP_" + name.upper().replace("-", "_")
        if key in environment:
            environment[key] += ("; " if name == "cookie" else ",") + value
        else:
            environment[key] = value
    return environment


def ask(django: WSGIHandler, environment: WSGIEnvironment) -> Answer:
    answer = Answer()

    def start_response(status: str, headers: list[tuple[str, str]], *_: object) -> Any:
        answer.status = int(status[:3])
        answer.headers = headers

    response: Any = django(environment, start_response)
    try:
        if not response.streaming:
            answer.content = response.content
            if len(answer.content) > MOST_BYTES_AT_ONCE and environment["REQUEST_METHOD"] != "HEAD":
                answer.rest = Parked(answer.content)
                answer.content = answer.rest.next_piece()
        elif environment["REQUEST_METHOD"] == "HEAD":
            pass
        else:
            download = Download(response)
            answer.content = download.next_piece()
            if len(answer.content) == PIECE_BYTES:
                answer.rest = download
    finally:
        if not isinstance(answer.rest, Download):
            response.close()
    return answer
