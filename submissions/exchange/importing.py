"""A new bakeoff from a zip: a manifest with its files, or an archive. It can replace no other."""

import posixpath
import sys
import unicodedata
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.utils import timezone

from scoring import File, Refusal, limits
from scoring.refusal import naming
from submissions.domain.background import jobs
from submissions.domain.organizing import drafting
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import loading, packed
from submissions.exchange import manifest as manifests
from submissions.exchange.archive import records, restoring
from submissions.exchange.manifest import Manifest
from submissions.models import Bakeoff, Job
from submissions.models.stored_file import digest, store

MOST_FILES = 5000


@dataclass(frozen=True)
class Opened:
    manifest: Manifest
    read: loading.Read
    archive: records.Archive | None


def budget() -> packed.Budget:
    """For an organizer's upload."""
    return packed.Budget(2 * settings.DATA_UPLOAD_BYTES, MOST_FILES, limits.FILE_BYTES)


def begin(creator: User, upload: File) -> Job:
    """What can be refused quickly is refused here. The worker does the rest, and makes a draft."""
    drafting.require_free(_open(upload, budget()).manifest.slug)
    return jobs.start(Job.Kind.IMPORT, None, creator, **store(upload))


def work(job: Job, progress: jobs.Progress) -> None:
    if job.user is None:
        raise Refusal("The account that began this import no longer exists.")
    with default_storage.open(job.arguments["sha256"]) as stream:
        opened = _open(File(job.arguments["file_name"], stream.read()), budget())
    manifest = opened.manifest
    plans = loading.check(manifest, opened.read, job.bakeoff, progress)
    if job.bakeoff is None:
        with transaction.atomic():
            job.bakeoff = drafting.create(job.user, timezone.now(), manifest.slug, title=manifest.title)
            job.save(update_fields=["bakeoff"])
    actor = Viewer(job.bakeoff, job.user, timezone.now())
    loading.store(actor, manifest, opened.read, plans, progress)
    _restore_once(actor, opened, job.arguments["sha256"], keep_numbers=False)


def load(path: Path) -> tuple[Bakeoff, records.Archive | None]:
    """For the server's operator. Loading the same zip again changes nothing."""
    try:
        file = File(str(path), path.read_bytes())
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from None
    opened = _open(file, packed.Budget(sys.maxsize // 2, 10**6, limits.FILE_BYTES))
    manifest, archive = opened.manifest, opened.archive
    if archive is None:
        return loading.load_manifest(manifest, opened.read).bakeoff, None
    if known := Bakeoff.objects.filter(slug=manifest.slug, log__text=_mark(digest(file))).first():
        return known, archive
    drafting.require_free(manifest.slug)
    plans = loading.check(manifest, opened.read, None, jobs.Progress())
    with transaction.atomic():
        actor = Viewer(
            loading.ensure_bakeoff(manifest, archive.is_published), AnonymousUser(), timezone.now()
        )
        loading.store(actor, manifest, opened.read, plans, jobs.Progress())
        _restore_once(actor, opened, digest(file), keep_numbers=True)
    return actor.bakeoff, archive


def _restore_once(actor: Viewer, opened: Opened, sha256: str, *, keep_numbers: bool) -> None:
    if opened.archive and not actor.bakeoff.log.filter(text=_mark(sha256)).exists():
        try:
            with transaction.atomic():
                restoring.restore(actor, opened.archive, opened.read, keep_numbers=keep_numbers)
                audit_log.record(actor, _mark(sha256))
        except IntegrityError:
            raise Refusal(f"{records.NAME} lists a team, an entry or a run twice.") from None


def _mark(sha256: str) -> str:
    return f"Restored the archive with the SHA-256 {sha256}."


def _open(upload: File, budget: packed.Budget) -> Opened:
    files = {_key(file.name): file for file in packed.unpack([upload], budget)}
    found = [path for path in files if PurePosixPath(path).name.lower() == manifests.NAME]
    if len(found) != 1:
        fault = f"several: {', '.join(found[:3])}" if found else "none"
        raise Refusal(
            f"The zip must hold one {manifests.NAME} with the files that it names. This has {fault}."
        )

    def find(name: str) -> File | None:
        return files.get(_key(posixpath.join(posixpath.dirname(found[0]), name.replace("\\", "/"))))

    def read(name: str) -> File:
        with naming(name):
            if (file := find(name)) is None:
                raise Refusal("The zip has no such file. A manifest can name only files inside its own zip.")
        return File(name, file.data)

    # The archive's format is asked first, since a later one may have keys that this manifest does not know.
    archive = restoring.parse(read(records.NAME)) if find(records.NAME) else None
    manifest = manifests.parse(files[found[0]])
    for name in manifest.file_names():
        read(name)
    if archive:
        restoring.check(archive, manifest, read)
    return Opened(manifest, read, archive)


def _key(path: str) -> str:
    return unicodedata.normalize("NFC", posixpath.normpath(path))  # macOS decomposes the letters of names.
