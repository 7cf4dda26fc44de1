"""The run files in an upload."""

from django.conf import settings

from scoring import File
from scoring.formats.kinds import packed
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import batch_upload, rate_limits


def sent_by(member: Viewer, files: list[File]) -> list[File]:
    rate_limits.count_upload(member)
    return unpack(files)


def unpack(files: list[File]) -> list[File]:
    budget = packed.Budget(batch_upload.unpacked_limit(), batch_upload.MOST_FILES, settings.UPLOAD_BYTES)
    return packed.unpack(files, budget, name_archives=True)
