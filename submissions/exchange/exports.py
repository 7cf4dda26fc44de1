"""The three zips that organizers take away. A worker writes each, and the latest of a kind is kept."""

from enum import StrEnum

from django.contrib.auth.models import AnonymousUser
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation

from scoring import File
from submissions.domain import jobs, log
from submissions.domain.languages import ENGLISH
from submissions.domain.visibility import Viewer
from submissions.exchange import archive, static_copy, zips
from submissions.exchange.report import paper
from submissions.models import Bakeoff, Job
from submissions.models.stored_file import store


class Operator(Viewer):
    """Sees what any organizer does, for work that no account is present at."""

    is_organizer = True


class Kind(StrEnum):
    REPORT = "report"
    ARCHIVE = "archive"
    STATIC = "static"


WRITERS = {Kind.REPORT: paper.files, Kind.ARCHIVE: archive.files, Kind.STATIC: static_copy.files}


def files(kind: Kind, bakeoff: Bakeoff, site: str, progress: jobs.Progress) -> zips.Files:
    with translation.override(ENGLISH):
        yield from WRITERS[kind](Operator(bakeoff, AnonymousUser(), timezone.now()), site, progress)


def of(bakeoff: Bakeoff) -> QuerySet[Job]:
    return bakeoff.jobs.filter(kind=Job.Kind.EXPORT)


def name(job: Job) -> str:
    return f"{job.bakeoff.slug if job.bakeoff else 'bakeoff'}-{job.arguments['export']}"


@transaction.atomic
def start(organizer: Viewer, kind: Kind, site: str) -> Job:
    """One that is under way is not begun again."""
    earlier = of(organizer.bakeoff).filter(arguments__export=kind.value)
    if running := next((job for job in earlier if not job.is_finished), None):
        return running
    earlier.delete()
    log.record(organizer, f"Ordered the {kind} export.")
    return jobs.start(Job.Kind.EXPORT, organizer.bakeoff, organizer.account, export=kind.value, site=site)


def work(job: Job, progress: jobs.Progress) -> None:
    assert job.bakeoff
    contents = files(Kind(job.arguments["export"]), job.bakeoff, job.arguments["site"], progress)
    data = zips.write((f"{name(job)}/{path}", content) for path, content in contents)
    result = store(File(f"{name(job)}.zip", data)) | {"written_at": timezone.now().isoformat()}
    Job.objects.filter(pk=job.pk).update(result=result)


def fetch(organizer: Viewer, job: Job) -> bytes | None:
    if not job.is_done:
        return None
    log.record(organizer, f"Downloaded the {job.arguments['export']} export.")
    with default_storage.open(job.result["sha256"]) as stream:
        return stream.read()  # type: ignore[no-any-return]
