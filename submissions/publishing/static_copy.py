"""The public pages as plain files. The site's views write them for a visitor, so nothing hidden is in them."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import cache, partial
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.contrib.staticfiles import finders
from django.db import connection
from django.urls import get_script_prefix, set_script_prefix, set_urlconf
from django.utils import timezone, translation

from scoring import Refusal
from submissions.domain.background import collector
from submissions.domain.background.children import Child
from submissions.domain.background.jobs import Progress
from submissions.domain.common.languages import ENGLISH
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.zips import Files
from submissions.models import Bakeoff
from submissions.publishing.copied_pages import FRONT_PAGE_FILE, CopiedPage, Copier
from submissions.publishing.page_queue import PAGES_A_BATCH, PageQueue

FEWEST_RUNS_FOR_CHILDREN = (
    200  # A smaller copy is done before more processes would have paid for their start.
)
MOST_CHILDREN = 4

Start = Callable[[list[str]], Future[list[CopiedPage]]]  # Gives one process a batch of addresses.


def files(viewer: Viewer, site: str, progress: Progress) -> Files:
    if not (viewer.bakeoff.is_published and viewer.as_public().may_see_teams()):
        raise Refusal("The results are not public yet, so a copy of the public pages would have none.")
    assets: set[str] = set()
    with _copying(viewer, site) as starters:
        for file_name, page in _crawl(viewer.bakeoff, starters, progress):
            assets |= page.assets
            yield file_name, page.content
    for asset in sorted(assets):
        yield f"static/{asset}", Path(str(finders.find(asset))).read_bytes()


def _crawl(bakeoff: Bakeoff, starters: list[Start], progress: Progress) -> Iterator[tuple[str, CopiedPage]]:
    """Follow the links from the front page. Each process has one batch at a time."""
    runs = participation.runs_of(bakeoff).values_list("pk", "entry__corpus__task", "entry__corpus__slug")
    waiting = PageQueue({number: (task, slug) for number, task, slug in runs})
    file_names = {bakeoff.get_absolute_url(): FRONT_PAGE_FILE}
    waiting.add(file_names)
    idle = list(range(len(starters)))
    started: dict[Future[list[CopiedPage]], tuple[int, list[str]]] = {}
    while waiting or started:
        while waiting and idle:
            process = idle.pop()
            batch = waiting.take(process)
            progress.expect(progress.done + 1 + len(waiting) // PAGES_A_BATCH - progress.expected)
            progress.begin(f"Copying {batch[0]}")
            started[starters[process](batch)] = process, batch
        finished = next(as_completed(started))
        process, batch = started.pop(finished)
        idle.append(process)
        for address, page in zip(batch, finished.result(), strict=True):
            waiting.add(link for link in page.links if link not in file_names)
            file_names |= page.links
            yield file_names[address], page


@contextmanager
def _copying(viewer: Viewer, site: str) -> Iterator[list[Start]]:
    """In this process, or for a large bakeoff in a child for each core. Children cannot see into a transaction."""
    bakeoff = viewer.bakeoff
    processes = min(os.cpu_count() or 1, MOST_CHILDREN)
    is_small = participation.runs_of(bakeoff).count() < FEWEST_RUNS_FOR_CHILDREN
    if processes == 1 or is_small or connection.in_atomic_block:
        yield [partial(_copy_here, _copier(bakeoff.pk, viewer.now, site))]
        return

    # The children end first, so that no thread still waits for one when the copy is given up.
    with ThreadPoolExecutor(processes) as threads, ExitStack() as stack:
        children = [stack.enter_context(Child()) for _ in range(processes)]
        yield [
            partial(threads.submit, child.call, _copy_as_child, bakeoff.pk, viewer.now, site)
            for child in children
        ]


def _copy_here(copier: Copier, batch: list[str]) -> Future[list[CopiedPage]]:
    pages: Future[list[CopiedPage]] = Future()
    pages.set_result(copier.copy_all(batch))
    return pages


def _copier(bakeoff_id: int, now: datetime, site: str) -> Copier:
    bakeoff = Bakeoff.objects.prefetch_related("pages", "questions", "boards__parts").get(pk=bakeoff_id)
    return Copier(Viewer(bakeoff, AnonymousUser(), now), site)


@cache
def _childs_copier(bakeoff_id: int, now: datetime, site: str) -> Copier:
    collector.run_seldom()
    # These are the defaults. But where one is not set, each word, link or time of a page raises an error to find it.
    translation.activate(ENGLISH)
    timezone.activate(timezone.get_default_timezone())
    set_urlconf(settings.ROOT_URLCONF)
    set_script_prefix(get_script_prefix())
    return _copier(bakeoff_id, now, site)


def _copy_as_child(bakeoff_id: int, now: datetime, site: str, batch: list[str]) -> list[CopiedPage]:
    return _childs_copier(bakeoff_id, now, site).copy_all(batch)
