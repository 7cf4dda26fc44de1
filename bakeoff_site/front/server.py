"""An RSGI application for granian. Threads run Django, and an event loop waits for senders and readers."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus
from typing import Any, TypeVar
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.utils import timezone
from granian.rsgi import Scope

from bakeoff_site.front import answers, sockets, transfers
from bakeoff_site.front.answers import Answer
from bakeoff_site.front.bodies import Body, NotReceivedError, Spool
from bakeoff_site.front.readers import Readers
from bakeoff_site.front.transfers import GoneError
from bakeoff_site.roles import WEB_THREADS

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

DIRECT_REQUESTS = WEB_THREADS // 2  # The rest of granian's threads stay free, to take in new requests.
THREADS = 100  # For all other requests. Most would be waiting: for the database, or for an analysis.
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
        self.readers = Readers()
        self.threads = ThreadPoolExecutor(THREADS, "request")
        self.upload_threads = ThreadPoolExecutor(UPLOADS_AT_ONCE, "upload")
        self.direct_places = threading.BoundedSemaphore(DIRECT_REQUESTS)
        self.tasks: set[asyncio.Task[None]] = set()  # The loop itself would let them be collected.
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, name="transfers", daemon=True).start()

    def __call__(self, scope: Scope, protocol: Any) -> None:
        """A request with nothing to wait for is answered in granian's thread, which is quickest."""
        environment = answers.environment_of(scope)
        sockets.limit_patience(int(environment["SERVER_PORT"]))
        if _announced_size(environment) or "HTTP_TRANSFER_ENCODING" in environment:
            self._hand_over(self._answer_with_body(environment, protocol), protocol)
        elif self.direct_places.acquire(blocking=False):
            try:
                answer = answers.ask(self.django, environment)
            finally:
                self.direct_places.release()
            if answer.rest is None:
                protocol.write_bytes(answer.status, answer.headers, answer.content)
            else:
                self._hand_over(self._send(answer, environment, protocol), protocol)
        else:
            self._hand_over(self._answer(environment, protocol), protocol)

    def _hand_over(self, work: Coroutine[Any, Any, None], protocol: Any) -> None:
        async def finish() -> None:
            try:
                await work
            except GoneError:
                pass  # Half a request is none.
            except Exception:
                logger.exception("A request could not be answered.")
            finally:
                protocol.close()

        def start() -> None:
            task = self.loop.create_task(finish())
            self.tasks.add(task)
            task.add_done_callback(self.tasks.discard)

        self.loop.call_soon_threadsafe(start)

    async def _answer(self, environment: WSGIEnvironment, protocol: Any) -> None:
        await self._send(await self._ask(environment), environment, protocol)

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
            await self._send(answer, environment, protocol)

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
        await self._send(answer, environment, protocol)
        await discarding

    async def _send(self, answer: Answer, environment: WSGIEnvironment, protocol: Any) -> None:
        if answer.rest is None:
            protocol.write_bytes(answer.status, answer.headers, answer.content)
            return
        writer = protocol.writer(answer.status, answer.headers)
        piece, answer.content = answer.content, b""
        try:
            while piece:
                await self.readers.write(writer, piece)
                if answer.rest.is_in_memory:
                    piece = answer.rest.next_piece()
                else:
                    piece = await _in(self.threads, answer.rest.next_piece)
        except TimeoutError:
            port, readers_port = int(environment["SERVER_PORT"]), int(environment["REMOTE_PORT"])
            sockets.hang_up((port, environment["REMOTE_ADDR"], readers_port))
            writer.abort()
        except Exception:
            writer.abort()  # Otherwise the reader would take a part for the whole.
            raise
        finally:
            await _in(self.threads, answer.rest.close)


async def _discard(reader: Any) -> None:
    with suppress(TimeoutError, GoneError):
        async with asyncio.timeout(LINGER_SECONDS):
            while await asyncio.wait_for(transfers.read(reader), PATIENCE_SECONDS):
                pass


def _announced_size(environment: WSGIEnvironment) -> int:
    header = environment.get("CONTENT_LENGTH", "")
    return int(header) if header.isdecimal() else 0


def _in(
    threads: ThreadPoolExecutor, work: Callable[..., Result], *arguments: Any
) -> "asyncio.Future[Result]":
    return asyncio.get_running_loop().run_in_executor(threads, work, *arguments)
