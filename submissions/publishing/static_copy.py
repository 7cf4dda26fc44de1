"""The public pages as plain files. The site's views write them for a visitor, so nothing hidden is in them."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from queue import SimpleQueue

from django.contrib.auth.models import AnonymousUser
from django.contrib.staticfiles import finders
from django.db import connection

from scoring import Refusal
from submissions.domain.background.children import Child
from submissions.domain.background.jobs import Progress
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.zips import Files
from submissions.models import Bakeoff
from submissions.publishing.copied_pages import FRONT_PAGE_FILE, CopiedPage, Copier

PAGES_A_BATCH = 50
FEWEST_RUNS_FOR_CHILDREN = (
    200  # A smaller copy is done before more processes would have paid for their start.
)
MOST_CHILDREN = 4
OBJECTS_BETWEEN_COLLECTIONS = 50_000  # With the default, the collector runs several times for each page.

# It starts on a batch of addresses, and returns a function that waits for their pages.
Start = Callable[[list[str]], Callable[[], list[CopiedPage]]]


def files(viewer: Viewer, site: str, progress: Progress) -> Files:
    if not (viewer.bakeoff.is_published and viewer.as_public().may_see_teams()):
        raise Refusal("The results are not public yet, so a copy of the public pages would have none.")
    assets: set[str] = set()
    with _copying(viewer, site) as start:
        for file_name, page in _crawl(viewer.bakeoff.get_absolute_url(), start, progress):
            assets |= page.assets
            yield file_name, page.content
    for asset in sorted(assets):
        yield f"static/{asset}", Path(str(finders.find(asset))).read_bytes()


def _crawl(front_page: str, start: Start, progress: Progress) -> Iterator[tuple[str, CopiedPage]]:
    """The newest links go first. A corpus's pages so stay together, and find its tables and truth in the caches."""
    file_names = {front_page: FRONT_PAGE_FILE}
    waiting = [front_page]
    started: deque[tuple[list[str], Callable[[], list[CopiedPage]]]] = deque()
    while waiting or started:
        while waiting and len(started) < 2 * MOST_CHILDREN:
            batch = waiting[-PAGES_A_BATCH:]
            del waiting[-PAGES_A_BATCH:]
            started.append((batch, start(batch)))
            progress.expect(1)
        batch, wait = started.popleft()
        progress.begin(f"Copying {batch[0]}")
        for address, page in zip(batch, wait(), strict=True):
            waiting += [link for link in page.links if link not in file_names]
            file_names |= page.links
            yield file_names[address], page


@contextmanager
def _copying(viewer: Viewer, site: str) -> Iterator[Start]:
    """In this process, or for a large bakeoff in a child for each core. Children cannot see into a transaction."""
    bakeoff = viewer.bakeoff
    processes = min(os.cpu_count() or 1, MOST_CHILDREN)
    is_small = participation.runs_of(bakeoff).count() < FEWEST_RUNS_FOR_CHILDREN
    if processes == 1 or is_small or connection.in_atomic_block:
        copier = _copier(bakeoff.pk, viewer.now, site)
        yield lambda batch: partial(copier.copy_all, batch)
        return

    idle: SimpleQueue[Child] = SimpleQueue()

    def copy_in_child(batch: list[str]) -> list[CopiedPage]:
        child = idle.get()
        try:
            return child.call(_copy_as_child, bakeoff.pk, viewer.now, site, batch)
        finally:
            idle.put(child)

    # The children end first, so that no thread still waits for one when the copy is given up.
    with ThreadPoolExecutor(processes) as threads, ExitStack() as children:
        for _ in range(processes):
            idle.put(children.enter_context(Child()))
        yield lambda batch: threads.submit(copy_in_child, batch).result


def _copier(bakeoff_id: int, now: datetime, site: str) -> Copier:
    bakeoff = Bakeoff.objects.prefetch_related("pages", "questions").get(pk=bakeoff_id)
    return Copier(Viewer(bakeoff, AnonymousUser(), now), site)


@cache
def _childs_copier(bakeoff_id: int, now: datetime, site: str) -> Copier:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    return _copier(bakeoff_id, now, site)


def _copy_as_child(bakeoff_id: int, now: datetime, site: str, batch: list[str]) -> list[CopiedPage]:
    return _childs_copier(bakeoff_id, now, site).copy_all(batch)
