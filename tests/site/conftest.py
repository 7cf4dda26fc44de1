import gc
from datetime import timedelta

import pytest
from django.core.cache import caches
from django.utils import timezone, translation

from benchmarks.site.crowd import TEN_RUNS, Crowd
from submissions.domain.caching import lru
from submissions.domain.results.analyses import asking
from submissions.domain.teams import site_numbers
from submissions.exchange import loading
from tests import bakeoffs
from tests.site.browser import Browser
from tests.site.people import Participant, Person


class Clock:
    def __init__(self):
        self.now = bakeoffs.START

    def to(self, milestone, **offset):
        self.now = bakeoffs.START + timedelta(days=bakeoffs.DAYS[milestone]) + timedelta(**offset)

    def advance(self, **span):
        self.now += timedelta(**span)


def pytest_itemcollected(item):
    """Every test of the site has the database, unless it says that it needs none."""
    if not item.get_closest_marker("no_database") and not item.get_closest_marker("django_db"):
        item.add_marker(pytest.mark.django_db)


@pytest.fixture(autouse=True)
def _empty_caches(request):
    if request.node.get_closest_marker("django_db"):
        request.getfixturevalue("db")
        for cache in caches.all():
            cache.clear()
        lru.clear_all()


@pytest.fixture(autouse=True)
def _outbox(settings):
    """Django's test runner replaces the site's mail backend, so it is put back."""
    settings.EMAIL_BACKEND = "submissions.domain.mail.outbox.OutboxBackend"


@pytest.fixture(autouse=True)
def _foreseeable_site_numbers(monkeypatch):
    """The draw is controlled, as the clock is: it gives 1, 2, 3. `test_site_numbers.py` has the real one."""
    monkeypatch.setattr(site_numbers, "pick", lambda taken: max(taken, default=0) + 1)


@pytest.fixture(autouse=True)
def _analyses_at_once():
    """A page that only says "wait" would prove nothing, least of all about leaks. `results/analyses` waits."""
    with asking.made_here():
        yield


@pytest.fixture(autouse=True)
def _back_to_english():
    """A request leaves its language active, and the next test must not inherit it."""
    yield
    translation.deactivate()


@pytest.fixture(autouse=True)
def _rare_garbage_collection():
    """At Python's usual rate it takes about a tenth of these tests' time."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000)
    yield
    gc.set_threshold(*usual)


@pytest.fixture
def client():
    return Browser()


@pytest.fixture
def clock(monkeypatch):
    """Starts when the test input is released."""
    clock = Clock()
    clock.to("test_release")
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock


@pytest.fixture
def load(tmp_path, clock):
    """Write a manifest, load it and score its runs. Loading again changes the same bakeoff."""

    def load(**settings):
        loaded = loading.load(bakeoffs.write_manifest(tmp_path, **settings))
        loading.score_here(loaded.run_ids)
        return loaded

    return load


@pytest.fixture
def bakeoff(load):
    return load().bakeoff


@pytest.fixture
def ann(bakeoff):
    return Participant("ann", bakeoff)


@pytest.fixture
def bo(bakeoff):
    return Participant("bo", bakeoff)


@pytest.fixture
def stranger():
    return Person("stranger")


@pytest.fixture
def organizer(bakeoff):
    person = Person("organizer")
    bakeoff.organizers.add(person.user)
    return person


@pytest.fixture
def crowd(tmp_path, clock):
    """A finished bakeoff with three teams, to which many more can be added quickly."""
    crowd = Crowd(tmp_path, "crowd")
    crowd.add(3, TEN_RUNS)
    return crowd
