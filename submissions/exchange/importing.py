"""A new bakeoff from a zip: a manifest with its files, an archive or a bundle. It cannot replace an existing one."""

import posixpath
import sys
import unicodedata
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone

from scoring import File, Refusal, limits
from scoring.formats.kinds import packed
from scoring.programs import code
from scoring.refusal import naming
from submissions.domain.background import jobs
from submissions.domain.datasets import hidden_truth
from submissions.domain.organizing import drafting
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.domain.storage import repair
from submissions.exchange import loading
from submissions.exchange import manifest as manifests
from submissions.exchange.archive import corpora, first_format, reading, records, restoring
from submissions.exchange.codabench import drafts
from submissions.exchange.codabench.reading import contents
from submissions.exchange.manifest import Manifest, Read
from submissions.exchange.merge import values
from submissions.exchange.merge.history import History
from submissions.exchange.rounds import planning
from submissions.models import Bakeoff, Job
from submissions.models.stored_file import digest, read_checked, store

MOST_FILES = 5000


@dataclass(frozen=True)
class OpenedZip:
    manifest: Manifest
    read: Read
    archive: records.Archive | None


def budget() -> packed.Budget:
    """For an organizer's upload."""
    return packed.Budget(2 * settings.DATA_UPLOAD_BYTES, MOST_FILES, limits.FILE_BYTES)


def begin(creator: User, upload: File) -> Job:
    """What can be refused quickly is refused here. The worker does the rest, and makes a draft."""
    spent = budget()
    files = packed.unpack([upload], spent)
    repair.from_files(files)
    if _is_bundle(files):
        drafts.read(files, spent)
        return jobs.start(Job.Kind.IMPORT, None, creator, runs_scorer=True, **store(upload))
    opened = _open(files)
    manifest = opened.manifest
    if opened.archive is None:
        with naming(manifests.NAME):
            planning.require_known_names(manifest, None)
            planning.rounds_for(manifest, None)
    manifest.require_fit(manifest.tracks, manifest.anonymous)
    drafting.require_free(manifest.slug)
    runs_scorer = any(corpus.scorer for corpus in manifest.corpora)
    return jobs.start(Job.Kind.IMPORT, None, creator, runs_scorer, **store(upload))


def work(job: Job, progress: jobs.Progress) -> None:
    if job.user is None:
        raise Refusal("The account that began this import no longer exists.")
    spent = budget()
    files = packed.unpack([File(job.arguments["file_name"], read_checked(job.arguments["sha256"]))], spent)
    if _is_bundle(files):
        if job.bakeoff is None:  # Otherwise an earlier attempt has made all of it.
            drafts.create(files, spent, job, progress)
        return
    opened = _open(files)
    manifest = opened.manifest
    prepared = _prepare(opened, job.bakeoff, progress)
    if job.bakeoff is None:
        with transaction.atomic():
            job.bakeoff = drafting.create(job.user, timezone.now(), manifest.slug, title=manifest.title)
            planning.create_rounds(manifest, job.bakeoff)
            History.starting_from(values.on_site(job.bakeoff)).save(job.bakeoff)
            job.save(update_fields=["bakeoff"])
    loaded = loading.store(Viewer(job.bakeoff, job.user, timezone.now()), prepared, progress)
    actor = Viewer(loaded.bakeoff, job.user, timezone.now())
    _restore_once(actor, opened, job.arguments["sha256"], keep_numbers=False)


def load(path: Path) -> tuple[Bakeoff, records.Archive | None]:
    """For the server's operator. Loading the same zip again changes nothing."""
    try:
        file = File(str(path), path.read_bytes())
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from None
    generous = packed.Budget(most_bytes=sys.maxsize // 2, most_files=10**6, largest_file=limits.FILE_BYTES)
    files = packed.unpack([file], generous)
    repair.from_files([file, *files])
    if _is_bundle(files):
        return _load_bundle(files), None
    opened = _open(files)
    manifest = opened.manifest
    archive = opened.archive
    if archive is None:
        return loading.load_manifest(manifest, opened.read).bakeoff, None
    if known := Bakeoff.objects.filter(slug=manifest.slug, log__text=_log_text(digest(file))).first():
        repair.remake_for(known)
        return known, archive
    drafting.require_free(manifest.slug)
    prepared = _prepare(opened, None, jobs.Progress())
    with transaction.atomic():
        bakeoff = loading.ensure_bakeoff(manifest, archive.is_published)
        bakeoff = loading.store(loading.operator(bakeoff), prepared, jobs.Progress()).bakeoff
        _restore_once(loading.operator(bakeoff), opened, digest(file), keep_numbers=True)
    return bakeoff, archive


def bundle_folder(path: Path) -> Path | None:
    """The folder of a competition.yaml, if the path names either and no manifest."""
    if path.name == contents.NAME and path.is_file():
        return path.parent
    is_bundle = (path / contents.NAME).is_file() and not (path / manifests.NAME).exists()
    return path if is_bundle else None


def load_bundle(folder: Path) -> Bakeoff:
    """For the server's operator."""
    return _load_bundle(contents.of_folder(folder, budget()))


def _load_bundle(files: list[File]) -> Bakeoff:
    """It has an upload's limits, since it is usually someone else's."""
    repair.from_files(files)
    spent = budget()
    for file in files:
        spent.count_file(file.name, len(file.data))
    return drafts.load(files, spent)


def _is_bundle(files: list[File]) -> bool:
    """A manifest comes first, since a bundle may be among its extra files."""
    names = {PurePosixPath(file.name).name for file in files}
    return contents.NAME in names and manifests.NAME not in map(str.lower, names)


def _prepare(opened: OpenedZip, bakeoff: Bakeoff | None, progress: jobs.Progress) -> loading.Prepared:
    if opened.archive is None:
        return loading.prepare(opened.manifest, opened.read, bakeoff, progress)
    plans = corpora.plans(bakeoff, opened.manifest, opened.archive, opened.read, progress)
    return loading.prepare_planned(opened.manifest, opened.read, plans)


def _restore_once(actor: Viewer, opened: OpenedZip, sha256: str, *, keep_numbers: bool) -> None:
    if opened.archive and not actor.bakeoff.log.filter(text=_log_text(sha256)).exists():
        try:
            with transaction.atomic():
                restoring.restore(actor, opened.archive, opened.read, keep_numbers=keep_numbers)
                audit_log.record(actor, _log_text(sha256))
                hidden_truth.note_leaks(actor.bakeoff)
        except IntegrityError:
            raise Refusal(f"{records.NAME} lists a team, an entry or a run twice.") from None


def _log_text(sha256: str) -> str:
    """A repeated load looks for this line in the log, to tell that the archive is restored already."""
    return f"Restored the archive with the SHA-256 {sha256}."


def _open(unpacked: list[File]) -> OpenedZip:
    files = {_normalized(file.name): file for file in unpacked}
    manifest_paths = [path for path in files if PurePosixPath(path).name.lower() == manifests.NAME]
    if len(manifest_paths) != 1:
        fault = f"several: {', '.join(manifest_paths[:3])}" if manifest_paths else "none"
        raise Refusal(
            f"The zip must hold one {manifests.NAME} with the files that it names. This has {fault}."
            + ("" if manifest_paths else f" A Codabench or CodaLab bundle has a {contents.NAME} instead.")
        )
    [manifest_path] = manifest_paths
    folder = posixpath.dirname(manifest_path)

    def find(name: str) -> File | None:
        path = posixpath.join(folder, name.replace("\\", "/"))
        return files.get(_normalized(path))

    def find_folder(name: str) -> File | None:
        start = _normalized(posixpath.join(folder, name.replace("\\", "/"))) + "/"
        inside = {
            path.removeprefix(start): file.data for path, file in files.items() if path.startswith(start)
        }
        return code.zipped(f"{name.rstrip('/')}.zip", inside) if inside else None

    def read(name: str) -> File:
        file = find(name)
        if file is None and name in manifest.folder_names() and (as_zip := find_folder(name)):
            return as_zip
        with naming(name):
            if file is None:
                raise Refusal("The zip has no such file. A manifest can name only files inside its own zip.")
        return File(name, file.data)

    # The archive's format is checked first, since a later format's manifest may have keys that are unknown here.
    archive = reading.parse(read(records.NAME)) if find(records.NAME) else None
    manifest = manifests.parse(files[manifest_path])
    for name in manifest.file_names():
        read(name)  # It refuses a file that is missing.
    if archive:
        reading.check(archive, manifest, read)
        manifest = first_format.with_every_limit(manifest) if archive.format == 1 else manifest
    return OpenedZip(manifest, read, archive)


def _normalized(path: str) -> str:
    """macOS stores an accented letter of a file name as two characters, and a manifest has it as one."""
    return unicodedata.normalize("NFC", posixpath.normpath(path))
