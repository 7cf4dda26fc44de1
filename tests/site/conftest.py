import gc
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.cache import caches
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone, translation

from benchmarks.site.crowd import TEN_RUNS, Crowd
from scoring import File
from submissions import tasks
from submissions.domain.caching import lru
from submissions.domain.runs import intake, scoring_queue
from submissions.domain.teams import registration
from submissions.exchange import loading
from submissions.models import Corpus, Job, Mail, Round, Run, State
from tests import bakeoffs
from tests.site.browser import Browser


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


def upload(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def work():
    """Do what the workers would: every waiting job and run."""
    while job := Job.objects.filter(state=State.WAITING).order_by("pk").first():
        tasks.run_job(job.pk)
    loading.score_here(list(Run.objects.values_list("pk", flat=True)))


def table(track="closed", round="evaluation", corpus="ws/news"):
    """The rows of a public table, as the API gives them."""
    address = f"/api/v1/bakeoffs/spring/results/{corpus}/{track}"
    return Browser().get(address, {"round": round}).json()["runs"]


class Person:
    def __init__(self, name):
        self.user = User.objects.create(username=name, email=f"{name}@example.org")

    @property
    def client(self):
        client = Browser()  # Signed in afresh, since tests move the clock past a session's end.
        client.force_login(self.user)
        return client

    def get(self, *args, **kwargs):
        return self.client.get(*args, **kwargs)

    def post(self, *args, **kwargs):
        return self.client.post(*args, **kwargs)

    def do(self, address, action, value="", **fields):
        """Send one of a page's forms or buttons, and return the page that comes of it."""
        return self.post(address, {action: value} | fields, follow=True)

    @property
    def mail(self):
        return list(Mail.objects.filter(recipient=self.user.email).order_by("pk"))

    @property
    def subjects(self):
        """Without the bakeoff's name that begins each."""
        return [mail.subject.partition("] ")[2] for mail in self.mail]


class Participant(Person):
    """A person with a team, which has entered the closed track of the bakeoff's only corpus."""

    def __init__(self, name, bakeoff):
        super().__init__(name)
        self.team = registration.create_team(bakeoff, self.user, f"Team {name}", timezone.now())
        corpus = Corpus.objects.get(bakeoff=bakeoff)
        self.entry = registration.enter(self.team, corpus, "closed", timezone.now())
        self.page = self.entry.get_absolute_url()

    def admit(self, text=None, round=Round.EVALUATION, label="a"):
        file = File("run.txt", (text or bakeoffs.run_text()).encode())
        return intake.admit(
            self.entry, Round(round), label, file, received_at=timezone.now(), uploaded_by=self.user
        )

    def submit(self, *args, **kwargs):
        """Admit a run and score it, without going through a page."""
        run = self.admit(*args, **kwargs)
        scoring_queue.score(run.pk)
        run.refresh_from_db()
        return run

    def upload(self, data, name="run.txt", **fields):
        form = {"round": "evaluation", "label": "a", "automatic": "on", "file": upload(name, data)}
        return self.post(self.page, form | fields, follow=True)

    def upload_many(self, files, **fields):
        form = {"round": "evaluation", "automatic": "on", "file": [upload(*file) for file in files.items()]}
        return self.do("/b/spring/upload/", "upload", **form | fields)

    def enter(self, track, corpus="ws/news"):
        self.do("/b/spring/team/", "enter", entries=f"{corpus}/{track}")
        return self.team.entries.get(track=track, corpus__task=corpus.split("/")[0])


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
