"""What teams and organizers find after an upgrade, as JSON. It runs in a process of the site."""

import io
import json
from unittest import mock

from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from scoring import File
from submissions import tasks
from submissions.domain.corrections import proposals, upgrade_queue, upgrading
from submissions.domain.datasets import downloads
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import intake, scoring_queue
from submissions.exchange import loading
from submissions.management import database
from submissions.models import Bakeoff, Corpus, Edition, Job, LogEntry, Role, Run, Split, State

ORGANIZER = "organizer"


def print_results(*steps):
    """Each step is the name of a function here, with its arguments."""
    print(json.dumps([globals()[name](*arguments) for name, *arguments in steps]))


def command(*arguments):
    printed = io.StringIO()
    call_command(*arguments, stdout=printed)
    return printed.getvalue()


def start():
    """As `serve` starts, before any worker does."""
    lines = []
    database.upgrade(lines.append)
    return lines


def give_way(bakeoff, slug):
    """A run comes for a late corpus while the first is upgraded. Returns the next corpus, and how many were done."""
    run = Run.objects.filter(entry__corpus__bakeoff__slug=bakeoff, entry__corpus__slug=slug).first()
    intake.admit(
        run.entry, run.entry.corpus.bakeoff.round("post"), "y", run.read(), received_at=timezone.now()
    )
    waiting = Job.objects.filter(kind=Job.Kind.UPGRADE, state=State.WAITING)
    left = len(upgrading.outdated_corpora())
    with mock.patch.object(upgrade_queue, "LOOK_SECONDS", 0):
        tasks.run_job(waiting.get().pk)
    return Corpus.objects.get(pk=waiting.get().arguments["corpus"]).slug, left - len(
        upgrading.outdated_corpora()
    )


def upgrade():
    lines = start()
    first_line = LogEntry.objects.count()
    while job := Job.objects.filter(kind=Job.Kind.UPGRADE, state=State.WAITING).first():
        tasks.run_job(job.pk)
    lines += LogEntry.objects.order_by("pk").values_list("text", flat=True)[first_line:]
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
    send_best_runs()
    work()


def send_best_runs():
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


def notices(round):
    return dict(Run.objects.filter(round=round).values_list("entry__corpus__slug", "notices"))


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
