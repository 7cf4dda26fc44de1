"""What a team's next upload would replace, and what it takes over from one that was refused."""

from collections.abc import Iterable

from scoring import File
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import batch_upload, file_names
from submissions.models import Entry, Round, Run, UploadPart
from submissions.models.stored_file import short_name


def replaced_by_id(entry: Entry, round: Round, label: str) -> list[Run]:
    return list(entry.runs.live().filter(round=round.slug, label=label.strip().lower()))


def replaced_by_names(member: Viewer, files: Iterable[File], round: Round) -> list[Run]:
    replaced = []
    for file in files:
        name = file_names.parse(member, file.name)
        if name.entry is None:
            continue
        runs = replaced_by_id(name.entry, round, name.label or batch_upload.DEFAULT_LABEL)
        # A name without an id replaces only a file of the same name.
        replaced += [run for run in runs if name.label or run.file_name.lower() == short_name(file).lower()]
    return replaced


def refused_declaration(member: Viewer) -> str:
    """The resources named for a refused file of the team's last upload, unless a run has named some since."""
    refused = UploadPart.objects.filter(upload__team=member.team, run=None, waiting_bytes=0)
    part = refused.exclude(declaration="").select_related("upload").defer("data").last()
    if part is None:
        return ""
    later_runs = Run.objects.filter(entry__team=member.team, received_at__gt=part.upload.created_at)
    return "" if later_runs.exclude(declaration="").exists() else part.declaration
