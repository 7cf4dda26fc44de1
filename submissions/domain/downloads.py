"""The files that a corpus offers."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from submissions.domain.visibility import Viewer, release_time
from submissions.models import Corpus, EditionFile, Role, Split

OFFERED = [
    (Split.TEST, Role.TRAINING, "Training data"),
    (Split.DEVELOPMENT, Role.INPUT, "Development input"),
    (Split.DEVELOPMENT, Role.LOCAL_INPUT, "Development input in {encoding}"),
    (Split.DEVELOPMENT, Role.SAMPLE, "Sample run on the development input"),
    (Split.DEVELOPMENT, Role.TRUTH, "Development truth"),
    (Split.TEST, Role.INPUT, "Test input"),
    (Split.TEST, Role.LOCAL_INPUT, "Test input in {encoding}"),
    (Split.TEST, Role.SAMPLE, "Sample run on the test input"),
    (Split.TEST, Role.DOCUMENTS, "Document ids of the test input"),
    (Split.TEST, Role.TRUTH, "Test truth"),
]


@dataclass(frozen=True)
class Download:
    key: str
    title: str
    released_at: datetime | None
    file: EditionFile | None  # None until the viewer may have it: even a size says something of the truth.

    def file_name(self, corpus: Corpus) -> str:
        assert self.file
        return f"{corpus.slug}-{corpus.task}-{self.key}{PurePosixPath(self.file.file_name).suffix}"


def offered(viewer: Viewer, corpus: Corpus) -> list[Download]:
    """What the viewer can download now, or will be able to."""
    downloads = []
    for split, role, title in OFFERED:
        edition = corpus.edition(split)
        allowed, released_at = viewer.may_download(corpus, split, role), release_time(corpus, split, role)
        if edition is None or not (allowed or released_at):
            continue
        key = role.value if role == Role.TRAINING else f"{split}-{role}"
        title = title.format(encoding=edition.encoding.upper())
        for number, file in enumerate((file for file in edition.files.all() if file.role == role), 1):
            own_key, own_title = (
                (key, title) if number == 1 else (f"{key}-{number}", f"{title}, reference {number}")
            )
            downloads.append(Download(own_key, own_title, released_at, file if allowed else None))
    return downloads
