"""An RSGI application for granian. An event loop receives and sends the bytes, and threads run Django."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus
from typing import Any, TypeVar
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.utils import timezone
from granian.rsgi import RSGIProtocolClosed, RSGIReadError, Scope

from bakeoff_site.front import answers
from bakeoff_site.front.answers import Answer
from bakeoff_site.front.bodies import Body, NotReceivedError, Spool

Result = TypeVar("Result")

THREADS = 200  # Most of them would be waiting: for the database, or for an analysis.
UPLOADS_AT_ONCE = 2  # More would only share one core, and leave none of it to readers.
PATIENCE_SECONDS = 3
LINGER_SECONDS = 60


class RefusedError(Exception):
    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class Front:
    def __init__(self, django: WSGIHandler) -> None:
        self.django = django
        self.spool = Spool.for_this_machine()
        self.threads = ThreadPoolExecutor(THREADS, "request")
        self.upload_threads = ThreadPoolExecutor(UPLOADS_AT_ONCE, "upload")

    async def __call__(self, scope: Scope, protocol: Any) -> None:
        environment = answers.environment_of(scope)
        if _announced_size(environment) or "HTTP_TRANSFER_ENCODING" in environment:
            with suppress(RSGIReadError):  # The sender has gone, and half a request is none.
                await self._answer_with_body(environment, protocol)
        else:
            await self._send(await self._ask(environment), protocol)

    async def _answer_with_body(self, environment: WSGIEnvironment, protocol: Any) -> None:
        reader = protocol.reader()
        try:
            with self.spool.new_body() as body:
                await self._receive(environment, reader, body)
                answer = await self._ask_with_body(environment, body)
        except RefusedError as refusal:
            await self._refuse(refusal.answer, environment, reader, protocol)
        except NotReceivedError as error:
            answer = await self._ask(environment | {settings.NOT_RECEIVED_KEY: error.status})
            await self._refuse(answer, environment, reader, protocol)
        else:
            await self._send(answer, protocol)

    async def _receive(self, environment: WSGIEnvironment, reader: Any, body: Body) -> None:
        announced = _announced_size(environment)
        allowed = settings.UPLOAD_BYTES + settings.FORM_OVERHEAD_BYTES
        if announced > allowed:
            allowed = await self._ask_for_more(environment, announced)
        while piece := await self.spool.next_piece(body, reader):
            self.spool.append(body, piece)
            if body.size > allowed:
                allowed = await self._ask_for_more(environment, body.size)
            if body.size == announced:
                return

    async def _ask_for_more(self, environment: WSGIEnvironment, size: int) -> int:
        """Only Django knows who is sending. Returns how many bytes they may send."""
        question = environment | {"CONTENT_LENGTH": str(size), settings.NOT_RECEIVED_KEY: HTTPStatus.CONTINUE}
        answer = await self._ask(question)
        if answer.status != HTTPStatus.CONTINUE:
            raise RefusedError(answer)
        return int(answer.content)

    async def _ask_with_body(self, environment: WSGIEnvironment, body: Body) -> Answer:
        """In a rush, an upload waits here with its time of receipt. It holds no thread and no connection."""
        environment[settings.RECEIVED_AT_KEY] = timezone.now()
        environment["CONTENT_LENGTH"] = str(body.size)
        environment["wsgi.input"] = body.file
        body.file.seek(0)
        has_files = environment.get("CONTENT_TYPE", "").lower().startswith("multipart/form-data")
        # Anything larger is an organizer's data, which would keep the runs waiting for long.
        if has_files and body.size <= settings.UPLOAD_BYTES + settings.FORM_OVERHEAD_BYTES:
            return await _in(self.upload_threads, answers.ask, self.django, environment)
        return await self._ask(environment)

    async def _ask(self, environment: WSGIEnvironment) -> Answer:
        return await _in(self.threads, answers.ask, self.django, environment)

    async def _refuse(self, answer: Answer, environment: WSGIEnvironment, reader: Any, protocol: Any) -> None:
        """Closing on unread bytes would reset the connection, and a browser or a proxy would lose the answer."""
        discarding = asyncio.create_task(_discard(reader))
        is_waiting_for_leave = "HTTP_EXPECT" in environment and "HTTP_X_FORWARDED_FOR" not in environment
        if not is_waiting_for_leave:
            await asyncio.wait([discarding], timeout=PATIENCE_SECONDS)
        await self._send(answer, protocol)
        await discarding

    async def _send(self, answer: Answer, protocol: Any) -> None:
        if answer.rest is None:
            protocol.write_bytes(answer.status, answer.headers, answer.content)
            return
        writer = protocol.writer(answer.status, answer.headers)
        piece = answer.content
        try:
            while piece:
                async with asyncio.timeout(settings.IDLE_SECONDS):
                    await writer.write_bytes(piece)
                piece = await _in(self.threads, answer.rest.next_piece)
        except (TimeoutError, RSGIProtocolClosed):
            writer.abort()
        except Exception:
            writer.abort()  # Otherwise the reader would take a part for the whole.
            raise
        finally:
            await _in(self.threads, answer.rest.close)


async def _discard(reader: Any) -> None:
    with suppress(TimeoutError, RSGIReadError):
        async with asyncio.timeout(LINGER_SECONDS):
            has_ended = False
            while not has_ended:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    _, has_ended = await reader.read()


def _announced_size(environment: WSGIEnvironment) -> int:
    header = environment.get("CONTENT_LENGTH", "")
    return int(header) if header.isdecimal() else 0


def _in(
    threads: ThreadPoolExecutor, work: Callable[..., Result], *arguments: Any
) -> "asyncio.Future[Result]":
    return asyncio.get_running_loop().run_in_executor(threads, work, *arguments)
