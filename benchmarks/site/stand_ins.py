"""Seeded runs have a few random bytes for a file. The scheduler must find no work in them during a measurement."""

import hashlib
from pathlib import Path

from django.core.files.storage import default_storage
from django.utils import timezone

from submissions.domain.results.analyses import asking, blocks
from submissions.models import Analysis, Entry, Score, State
from submissions.models.stored_file import FileFields

SIZE = 16
EMPTY_BREAKDOWN: dict[str, list[object]] = {"sections": [], "kinds": [], "confusions": []}


def store(name: str, content: bytes) -> FileFields:
    """The site's own function would wait for the disk."""
    sha256 = hashlib.sha256(content).hexdigest()
    path = Path(default_storage.path(sha256))
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.write_bytes(content)
    return {"file_name": name, "sha256": sha256, "size": len(content)}


def settle(entry: Entry | None = None) -> None:
    """A real site makes each run's breakdown as it comes. None can be made of a stand-in, so it gets an empty one."""
    scores = Score.objects.filter(run__size=SIZE)
    if entry:
        scores = scores.filter(run__entry=entry)
    done = {"state": State.DONE, "due_at": timezone.now(), "content": blocks.pack(EMPTY_BREAKDOWN)}
    analyses = (
        Analysis(**asking.key_of(Analysis.Kind.BREAKDOWN, edition_id, sha256), **done)
        for edition_id, sha256 in scores.values_list("edition", "run__sha256")
    )
    Analysis.objects.bulk_create(analyses, batch_size=500, ignore_conflicts=True)
