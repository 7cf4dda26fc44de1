"""Which process copies which pages next.

A corpus stays with one process. That one has its tables, its truth and its analyses at hand, and another would
have to make them again.
"""

from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from django.urls import resolve

from submissions.publishing.copied_pages import RUN_NUMBER

PAGES_A_BATCH = 50

CorpusName = tuple[str, str]  # Its task and its slug.
Group = CorpusName | None  # None for the pages of the whole bakeoff.


class PageQueue:
    def __init__(self, corpus_of_run: dict[int, CorpusName]) -> None:
        self._corpus_of_run = corpus_of_run
        self._waiting: dict[Group, list[str]] = defaultdict(list)
        self._owners: dict[Group, int] = {}

    def __len__(self) -> int:
        return sum(map(len, self._waiting.values()))

    def add(self, addresses: Iterable[str]) -> None:
        for address in addresses:
            self._waiting[self._group_of(address)].append(address)

    def take(self, process: int) -> list[str]:
        """Some pages of its own group, or else of a new one. When none is left, it helps with the largest."""
        own = [group for group in self._waiting if self._owners.get(group) == process]
        unowned = [group for group in self._waiting if group not in self._owners]
        group = max(own or unowned or self._waiting, key=lambda group: len(self._waiting[group]))
        self._owners.setdefault(group, process)
        addresses = self._waiting[group]
        batch = addresses[-PAGES_A_BATCH:]
        del addresses[-PAGES_A_BATCH:]
        if not addresses:
            del self._waiting[group]
        return batch

    def _group_of(self, address: str) -> Group:
        if run := RUN_NUMBER.search(address):
            return self._corpus_of_run.get(int(run[1]))
        arguments = resolve(unquote(address.partition("?")[0])).kwargs
        return (arguments["task"], arguments["corpus"]) if "corpus" in arguments else None
