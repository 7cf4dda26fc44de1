"""What teams and organizers find after an upgrade, as JSON. It runs in a process of the site."""

import io
import json

from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from scoring import File
from submissions import tasks
from submissions.domain.corrections import proposals
from submissions.domain.datasets import downloads
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import intake, scoring_queue
from submissions.exchange import loading
from submissions.management import database
from submissions.models import Bakeoff, Corpus, Edition, Job, Role, Run, Split, State

ORGANIZER = "organizer"


def print_results(*steps):
    """Each step is the name of a function here, with its arguments."""
    print(json.dumps([globals()[name](*arguments) for name, *arguments in steps]))


def command(*arguments):
    printed = io.StringIO()
    call_command(*arguments, stdout=printed)
    return printed.getvalue()


def upgrade():
    lines = []
    database.upgrade(lines.append)
    return "\n".join(lines)


def editions():
    """Those in force, by bakeoff, corpus and split."""
    described = {}
    for edition in Edition.objects.filter(is_current=True):
        offered = [file.copy for file in downloads.files_of(edition) if file.copy.role == Role.INPUT]
        scores = edition.scores.exclude(run=None).order_by("run")
        described[f"{edition.corpus.bakeoff.slug} {edition.corpus.slug} {edition.split}"] = {
            "number": edition.pk,
            "input": offered[0].read().data.decode() if offered else None,
            "scores": list(scores.values_list("value", flat=True)),
            "language": edition.language,
            "options": edition.options,
            "is_waiting": edition.is_outdated,
            "leaks": " ".join(edition.leaks),
            "warnings": " ".join(edition.warnings),
        }
    return described


def work():
    while job := Job.objects.filter(state=State.WAITING).order_by("pk").first():
        tasks.run_job(job.pk)
    loading.score_here(list(Run.objects.values_list("pk", flat=True)))
    assert not scoring_queue.ready(in_bulk=False).exists()


def upload_again():
    """Each corpus's best run is sent again after the deadline."""
    for edition in Edition.objects.filter(is_current=True, split=Split.TEST):
        if score := edition.scores.exclude(run=None).order_by("-value").first():
            intake.admit(
                score.run.entry,
                score.run.entry.corpus.bakeoff.round("post"),
                "z",
                score.run.read(),
                received_at=timezone.now(),
            )
    work()


def states(round):
    return dict(Run.objects.filter(round=round).values_list("entry__corpus__slug", "state"))


def pages_that_fail():
    browser = Client(SERVER_NAME="localhost", raise_request_exception=False)
    addresses = []
    for bakeoff in Bakeoff.objects.all():
        browser.force_login(_organizer(bakeoff).user)
        addresses += [bakeoff.get_absolute_url(), f"/b/{bakeoff.slug}/organize/"]
        for corpus in bakeoff.corpora.all():
            addresses += [corpus.get_absolute_url(), f"/b/{bakeoff.slug}/organize/corpora/{corpus}/"]
    for run in Run.objects.filter(round="evaluation", scores__edition__is_current=True):
        corpus = run.entry.corpus
        table = f"/b/{corpus.bakeoff.slug}/results/{corpus}/closed/"
        addresses += [table, run.get_absolute_url(), f"{run.get_absolute_url()}errors/"]
    return [address for address in addresses if browser.get(address).status_code != 200]


def correct(bakeoff, slug, old="", new="", options=None):
    """Propose the test truth with its last `old` replaced, or with more options, and apply it."""
    corpus = Corpus.objects.get(bakeoff__slug=bakeoff, slug=slug)
    edition = corpus.edition(Split.TEST)
    text = edition.file(Role.TRUTH).read().data.decode()
    truth = File("corrected.txt", (new.join(text.rsplit(old, 1)) if old else text).encode())
    settings = (edition.language, edition.encoding, edition.options | (options or {}))
    proposals.propose(_organizer(corpus.bakeoff), corpus, {(Split.TEST, Role.TRUTH): [truth]}, *settings)
    apply(bakeoff, slug)


def apply(bakeoff, slug):
    work()
    corpus = Corpus.objects.get(bakeoff__slug=bakeoff, slug=slug)
    revision = proposals.pending(corpus)
    assert revision.job.is_done, revision.job.error
    proposals.apply(_organizer(corpus.bakeoff), revision, "Corrected.")
    work()
    assert proposals.pending(corpus) is None


def _organizer(bakeoff):
    user, _ = User.objects.get_or_create(username=ORGANIZER)
    bakeoff.organizers.add(user)
    return Viewer(bakeoff, user, timezone.now())
