"""The run files in an upload."""

from django.conf import settings

from scoring import File
from submissions.domain import uploads
from submissions.exchange import packed


def unpack(files: list[File]) -> list[File]:
    return packed.unpack(
        files, packed.Budget(uploads.unpacked_limit(), uploads.MOST_FILES, settings.UPLOAD_BYTES)
    )
