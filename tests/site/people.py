"""People with accounts, who use the site's pages."""

from django.contrib.auth.models import User
from django.utils import timezone

from scoring import File
from submissions.domain.runs import intake, scoring_queue
from submissions.domain.teams import registration
from submissions.models import Corpus, Mail
from tests import bakeoffs
from tests.site.browser import Browser
from tests.site.forms import upload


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

    def admit(self, text=None, round="evaluation", label="a"):
        file = File("run.txt", (text or bakeoffs.run_text()).encode())
        return intake.admit(
            self.entry,
            self.entry.corpus.bakeoff.round(round),
            label,
            file,
            received_at=timezone.now(),
            uploaded_by=self.user,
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
