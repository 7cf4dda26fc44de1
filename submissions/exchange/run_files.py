"""The run files in an upload."""

from django.conf import settings

from scoring import File
from scoring.formats.kinds import packed
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import file_names, rate_limits, waiting_room
from submissions.domain.storage import repair
from submissions.models import Corpus


def sent_by(member: Viewer, files: list[File], corpus: Corpus | None = None) -> list[File]:
    """`corpus` is the one to which they were sent, if the team has said."""
    rate_limits.count_upload(member)
    if corpus is None and len(member.entered_corpora) == 1:
        [corpus] = member.entered_corpora
    return unpack(files, corpus)


def unpack(files: list[File], corpus: Corpus | None) -> list[File]:
    """For an organizers' own scorer, a lone archive is one run, unless its files are named as runs are."""
    budget = packed.Budget(waiting_room.unpacked_limit(), waiting_room.MOST_FILES, settings.UPLOAD_BYTES)
    unpacked = packed.unpack(files, budget, name_archives=True)
    repair.from_files([*files, *unpacked])
    may_be_one_run = corpus is not None and corpus.task_class.takes_scorer and len(files) == 1 < len(unpacked)
    if may_be_one_run and not any(file_names.is_conventional(file.name) for file in unpacked):
        return files
    return unpacked
