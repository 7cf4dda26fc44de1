"""The site as a WSGI application. A large request and its answer pass through temporary files."""

import shutil
import sys
import threading
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import DatabaseError, close_old_connections, connection
from django.http import FileResponse, HttpResponseBase

from submissions.domain.background.children import Child, ChildLost
from submissions.domain.caching import lru
from submissions.web.large_requests import sorting
from submissions.web.large_requests.sorting import Lane

# Of a web process's 500 MB, its code takes about 150, and a rush of requests and slow readers as much again.
CACHES_BYTES = 150 * lru.MB
IDLE_SECONDS = 120  # Until then a child keeps what it has parsed. Its end frees all its memory.

Head = tuple[str, list[tuple[str, str]]]  # A response's status line and headers.


class _RestingChild:
    """It is started when it is needed, and takes one request at a time."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._child: Child | None = None
        self._ending: threading.Timer | None = None

    def answer(self, described: WSGIEnvironment, body_path: str, content_path: str) -> Head:
        with self._turn:
            if self._ending:
                self._ending.cancel()
            if not (self._child and self._child.is_alive):
                self._child = Child()
            try:
                return self._child.call(_answer_as_child, described, body_path, content_path)
            finally:
                self._ending = threading.Timer(IDLE_SECONDS, self._end)
                self._ending.daemon = True
                self._ending.start()

    def _end(self) -> None:
        with self._turn:
            if self._child and self._ending is threading.current_thread():  # No request has come since.
                self._child.close()
                self._child = None


class Handler(WSGIHandler):
    def __init__(self) -> None:
        super().__init__()
        self._children = {lane: _RestingChild() for lane in Lane}
        lru.limit_total(CACHES_BYTES)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> HttpResponseBase:
        """The web server has received the whole body, and has held it to the sender's limit."""
        lane = _lane_for(environ)
        if lane is None:
            return super().__call__(environ, start_response)
        try:
            head, content = self._ask_child(lane, environ)
        except (ChildLost, OSError) as error:
            return super().__call__(environ | {settings.FAILURE_KEY: error}, start_response)
        start_response(*head)
        return FileResponse(content)

    def _ask_child(self, lane: Lane, environment: WSGIEnvironment) -> tuple[Head, IO[bytes]]:
        streams = ("wsgi.input", "wsgi.errors")
        described = {key: value for key, value in environment.items() if key not in streams}
        with NamedTemporaryFile() as body, NamedTemporaryFile() as content:
            shutil.copyfileobj(environment["wsgi.input"], body)
            body.flush()
            head = self._children[lane].answer(described, body.name, content.name)
            return head, Path(content.name).open("rb")  # It stays readable once its name is gone.


def _lane_for(environment: WSGIEnvironment) -> Lane | None:
    if settings.NOT_RECEIVED_KEY in environment:
        return None
    body = environment["wsgi.input"]
    start = body.read(sorting.LARGE_BYTES + 1)
    body.seek(0)
    try:
        lane = sorting.lane_for(environment, start)
    except DatabaseError:  # Django will meet it too, and say so.
        return None
    if lane:
        close_old_connections()  # It may wait long for its turn.
    return lane


@cache
def _plain_handler() -> WSGIHandler:
    return WSGIHandler()


def _answer_as_child(described: WSGIEnvironment, body_path: str, content_path: str) -> Head:
    heads: list[Any] = []
    with Path(body_path).open("rb") as body, Path(content_path).open("wb") as content:
        environment = described | {"wsgi.input": body, "wsgi.errors": sys.stderr}
        response: Any = _plain_handler()(environment, lambda *head: heads.append(head))  # type: ignore[arg-type]
        try:
            content.writelines(response)
        finally:
            response.close()
            connection.close()  # A resting child takes none of the database's connections.
    status, headers = heads[0]
    return str(status), [(str(name), str(value)) for name, value in headers]
