"""The three zips that organizers take away. A worker writes each, and the latest of a kind is kept."""

from enum import StrEnum
from typing import IO

from django.db import transaction
from django.db.models import QuerySet

from submissions.domain.background import jobs
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Job, stored_file


class Kind(StrEnum):
    REPORT = "report"
    ARCHIVE = "archive"
    STATIC = "static"


def of(bakeoff: Bakeoff) -> QuerySet[Job]:
    return bakeoff.jobs.filter(kind=Job.Kind.EXPORT)


def name(job: Job) -> str:
    slug = job.bakeoff.slug if job.bakeoff else "bakeoff"
    return f"{slug}-{job.arguments['export']}"


@transaction.atomic
def start(organizer: Viewer, kind: Kind, site: str) -> Job:
    """If an export of this kind is under way, its job is returned and no other is started."""
    earlier = of(organizer.bakeoff).filter(arguments__export=kind.value)
    for job in earlier:
        if not job.is_finished:
            return job
    earlier.delete()
    audit_log.record(organizer, f"Ordered the {kind} export.")
    return jobs.start(Job.Kind.EXPORT, organizer.bakeoff, organizer.account, export=kind.value, site=site)


def fetch(organizer: Viewer, job: Job) -> IO[bytes] | None:
    if not job.is_done:
        return None
    audit_log.record(organizer, f"Downloaded the {job.arguments['export']} export.")
    return stored_file.open_checked(job.result["sha256"])
