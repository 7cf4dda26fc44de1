"""Answers that hold many of a table's cells. However many readers ask at once, few are being made."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

from django.db import connection
from django.http import StreamingHttpResponse
from django.utils.cache import add_never_cache_headers

from submissions.domain.results.standings import Standings
from submissions.models import Edition

Row = TypeVar("Row")

CELLS_BESIDE_FIGURES = 30
CELLS_A_BLOCK = 5_000  # Writing one holds the GIL for about a millisecond.
MOST_CELLS_WITHOUT_TURN = 20_000
MOST_FIGURES_WITHOUT_TURN = 300
MOST_CELLS_IN_MEMORY = 600_000  # About 15 MB of JSON. A larger file is streamed.

_turns = threading.Semaphore(2)  # More would only share one core.


def is_streamed(table: Standings, rows: int) -> bool:
    return rows * _width(table) > MOST_CELLS_IN_MEMORY


def streamed(pieces: Iterator[bytes], headers: dict[str, str]) -> StreamingHttpResponse:
    response = StreamingHttpResponse(pieces, headers=headers)
    add_never_cache_headers(response)
    return response


def blocks(table: Standings, rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    height = max(1, CELLS_A_BLOCK // _width(table))
    return (rows[start : start + height] for start in range(0, len(rows), height))


def turn(table: Standings, rows: int) -> AbstractContextManager[None]:
    return _turn(is_needed=rows * _width(table) > MOST_CELLS_WITHOUT_TURN)


def turn_for_figures(edition: Edition) -> AbstractContextManager[None]:
    """For a page that lists all the figures of a run or two."""
    return _turn(is_needed=len(edition.columns) > MOST_FIGURES_WITHOUT_TURN)


@contextmanager
def _turn(*, is_needed: bool) -> Iterator[None]:
    if not is_needed:
        yield
        return
    if not _turns.acquire(blocking=False):
        if not connection.in_atomic_block:
            connection.close()  # It goes back to the pool, for other requests.
        _turns.acquire()
    try:
        yield
    finally:
        _turns.release()


def _width(table: Standings) -> int:
    return len(table.edition.columns) + CELLS_BESIDE_FIGURES
