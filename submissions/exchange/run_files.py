"""The run files in an upload."""

from django.conf import settings

from scoring import File
from submissions.domain import rates, uploads
from submissions.domain.visibility import Viewer
from submissions.exchange import packed


def sent_by(member: Viewer, files: list[File]) -> list[File]:
    rates.count_upload(member)
    return unpack(files)


def unpack(files: list[File]) -> list[File]:
    return packed.unpack(
        files, packed.Budget(uploads.unpacked_limit(), uploads.MOST_FILES, settings.UPLOAD_BYTES)
    )
