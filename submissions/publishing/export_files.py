"""The files of each export, and the job that zips them."""

from django.contrib.auth.models import AnonymousUser
from django.utils import timezone, translation

from scoring import File
from submissions.domain.background import jobs
from submissions.domain.common.languages import ENGLISH
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import exports, zips
from submissions.exchange.archive import writing
from submissions.exchange.exports import Kind
from submissions.exchange.report import paper
from submissions.models import Bakeoff, Job
from submissions.models.stored_file import store
from submissions.publishing import static_copy


class Operator(Viewer):
    """A viewer with an organizer's rights and no account, for jobs and commands."""

    is_organizer = True


WRITERS = {Kind.REPORT: paper.files, Kind.ARCHIVE: writing.files, Kind.STATIC: static_copy.files}


def files(kind: Kind, bakeoff: Bakeoff, site: str, progress: jobs.Progress) -> zips.Files:
    operator = Operator(bakeoff, AnonymousUser(), timezone.now())
    with translation.override(ENGLISH):
        yield from WRITERS[kind](operator, site, progress)


def work(job: Job, progress: jobs.Progress) -> None:
    assert job.bakeoff
    name = exports.name(job)
    contents = files(Kind(job.arguments["export"]), job.bakeoff, job.arguments["site"], progress)
    data = zips.write((f"{name}/{path}", content) for path, content in contents)
    result = store(File(f"{name}.zip", data)) | {"written_at": timezone.now().isoformat()}
    Job.objects.filter(pk=job.pk).update(result=result)
