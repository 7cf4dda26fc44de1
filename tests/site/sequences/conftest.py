from contextlib import contextmanager

import pytest
from django.core.cache import caches
from django.db import transaction

from submissions.domain.caching import lru
from tests.site.sequences.game import Game
from tests.site.sequences.model.record import TEST_RELEASE, File, Record, Run
from tests.site.sequences.model.shapes import BLIND
from tests.site.sequences.real_site import RealSite


def first_record(shape, live_lines=frozenset()):
    """The manifest lists one run. Where teams choose theirs, it is primary for that reason."""
    listed = Run(0, "ann", "closed", "evaluation", "a", File("spring", 3), TEST_RELEASE, "", uses_grant=False)
    listed.is_by_organizers = True
    record = Record(shape, live_lines, runs=[listed])
    if not shape.counts_best:
        record.entries["ann", "closed"].chosen_id = listed.id
    return record


@pytest.fixture
def shape():
    return BLIND


@pytest.fixture
def new_game(shape, tmp_path, clock, settings, monkeypatch):
    """A context manager. Each game starts from the same site, and leaves nothing behind."""
    settings.API_REQUESTS_A_MINUTE = 10**6  # It goes by the real clock.
    # The test database has its tables, and making sure of that would take most of a load's time.
    monkeypatch.setattr("submissions.management.commands.load.migrate", lambda: None)
    site = RealSite(tmp_path, first_record(shape).runs, shape)
    live_lines = site.live_lines()

    @contextmanager
    def new_game():
        # The last game may have given the same numbers to other data.
        lru.clear_all()
        for cache in caches.all():
            cache.clear()
        site.start_again()
        with transaction.atomic():
            yield Game(site, first_record(shape, live_lines), clock)
            transaction.set_rollback(True)

    return new_game
