from contextlib import contextmanager

import pytest
from django.core.cache import caches
from django.db import transaction

from submissions.domain.caching import lru
from tests.site.sequences.game import Game
from tests.site.sequences.model.record import TEST_RELEASE, File, Record, Run
from tests.site.sequences.real_site import RealSite


def first_record():
    """The manifest lists one run, which is primary for that reason."""
    listed = Run(0, "ann", "closed", "evaluation", "a", File("spring", 3), TEST_RELEASE, "", uses_grant=False)
    listed.is_by_organizers = True
    record = Record(runs=[listed])
    record.entries["ann", "closed"].chosen_id = listed.id
    return record


@pytest.fixture
def new_game(tmp_path, clock, settings, monkeypatch):
    """A context manager. Each game starts from the same site, and leaves nothing behind."""
    settings.API_REQUESTS_A_MINUTE = 10**6  # It goes by the real clock.
    # The test database has its tables, and making sure of that would take most of a load's time.
    monkeypatch.setattr("submissions.management.commands.load.migrate", lambda: None)
    site = RealSite(tmp_path, first_record().runs)

    @contextmanager
    def new_game():
        # The last game may have given the same numbers to other data.
        lru.clear_all()
        for cache in caches.all():
            cache.clear()
        site.start_again()
        with transaction.atomic():
            yield Game(site, first_record(), clock)
            transaction.set_rollback(True)

    return new_game
