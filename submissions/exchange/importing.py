"""A new bakeoff from an uploaded zip with a manifest. It becomes a draft, and can replace no other."""

import posixpath
import unicodedata
from pathlib import PurePosixPath

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from scoring import File, Refusal, limits
from scoring.refusal import naming
from submissions.domain import drafting, jobs
from submissions.domain.visibility import Viewer
from submissions.exchange import loading, packed
from submissions.exchange import manifest as manifests
from submissions.exchange.manifest import Manifest
from submissions.models import Job
from submissions.models.stored_file import store

MOST_FILES = 5000


def budget() -> packed.Budget:
    """For an organizer's upload."""
    return packed.Budget(2 * settings.DATA_UPLOAD_BYTES, MOST_FILES, limits.FILE_BYTES)


def begin(creator: User, archive: File) -> Job:
    """What can be refused quickly is refused here. The worker does the rest."""
    manifest, read = _open(archive)
    drafting.require_free(manifest.slug)
    for name in manifest.file_names():
        read(name)
    return jobs.start(Job.Kind.IMPORT, None, creator, **store(archive))


def work(job: Job, progress: jobs.Progress) -> None:
    if job.user is None:
        raise Refusal("The account that began this import no longer exists.")
    with default_storage.open(job.arguments["sha256"]) as stream:
        manifest, read = _open(File(job.arguments["file_name"], stream.read()))
    plans = loading.check(manifest, read, job.bakeoff, progress)
    if job.bakeoff is None:
        with transaction.atomic():
            job.bakeoff = drafting.create(job.user, timezone.now(), manifest.slug, title=manifest.title)
            job.save(update_fields=["bakeoff"])
    loading.store(Viewer(job.bakeoff, job.user, timezone.now()), manifest, read, plans, progress)


def _open(archive: File) -> tuple[Manifest, loading.Read]:
    files = {_key(file.name): file for file in packed.unpack([archive], budget())}
    found = [path for path in files if PurePosixPath(path).name.lower() == manifests.NAME]
    if len(found) != 1:
        fault = f"several: {', '.join(found[:3])}" if found else "none"
        raise Refusal(
            f"The zip must hold one {manifests.NAME} with the files that it names. This has {fault}."
        )

    def read(name: str) -> File:
        file = files.get(_key(posixpath.join(posixpath.dirname(found[0]), name.replace("\\", "/"))))
        with naming(name):
            if file is None:
                raise Refusal("The zip has no such file. A manifest can name only files inside its own zip.")
        return File(name, file.data)

    return manifests.parse(files[found[0]]), read


def _key(path: str) -> str:
    return unicodedata.normalize("NFC", posixpath.normpath(path))  # macOS decomposes the letters of names.
