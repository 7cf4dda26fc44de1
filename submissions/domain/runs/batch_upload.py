"""Several files at once. Those whose names say where they go are admitted; for the others the team is asked."""

from collections import Counter
from dataclasses import replace

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.utils.translation import gettext

from scoring import File, Refusal
from submissions.domain.rules import schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import file_names, intake
from submissions.domain.runs.file_names import ParsedName
from submissions.models import Entry, Round, Upload, UploadPart
from submissions.models.stored_file import short_name
from submissions.models.teams.entry import CLOSED_TRACK

MOST_FILES = 200
ONLY_LABEL = "a"  # For a name without an id.


def unpacked_limit() -> int:
    return 8 * int(settings.UPLOAD_BYTES)


def label_for(member: Viewer, entry: Entry, file: File) -> str | None:
    """For a lone file on an entry's page: the id in its name, if any. None if its name points elsewhere."""
    reading = file_names.parse(member, file.name)
    return reading.label if reading.entry == entry or not reading.is_conventional else None


def receive(
    member: Viewer,
    files: list[File],
    round: Round,
    *,
    declaration: str,
    is_automatic: bool,
    page_entry: Entry | None = None,
    once: bool = False,
) -> Upload:
    """Each file is admitted, refused or kept waiting by itself. All have the same time of receipt."""
    team = member.team
    assert team
    if not team.is_approved:
        raise Refusal(gettext("The organizers have not approved your team."))
    if reason := schedule.why_closed(team, None, round, member.now):
        raise Refusal(reason)
    if not is_automatic:
        raise Refusal(gettext(intake.NO_AFFIRMATION))
    files = sorted(files, key=lambda file: short_name(file).lower())
    readings = [_with_label(file_names.parse(member, file.name), file, round) for file in files]
    claims = Counter((reading.entry, reading.label) for reading in readings)
    upload = team.uploads.create(round=round)
    for file, reading in zip(files, readings, strict=True):
        entry, doubt = reading.entry, reading.doubt
        if entry and claims[entry, reading.label] > 1 and not doubt:
            doubt = gettext("Another file of this upload has the same corpus, track and id, %(label)s.") % {
                "label": reading.label
            }
        elif entry and page_entry and entry != page_entry and len(files) == 1:
            doubt = gettext("Its name says “%(entry)s”, but you sent it on the page of “%(page)s”.") % {
                "entry": entry.title,
                "page": page_entry.title,
            }
        elif entry and entry.needs_declaration and not declaration:
            doubt = gettext(intake.NO_DECLARATION)
        part = UploadPart(upload=upload, file_name=short_name(file), entry=entry, label=reading.label)
        # The declaration is of external resources, which a closed-track run in the same upload has not used.
        part.declaration = "" if entry and entry.track == CLOSED_TRACK else declaration
        if doubt:
            _keep(part, file, doubt)
        else:
            _admit(member, part, file, once)
        part.save()
    return upload


@transaction.atomic
def answer(member: Viewer, part: UploadPart, entry: Entry, label: str, declaration: str) -> None:
    """The run is received now, since only now does it have a track. If it is refused, it goes on waiting."""
    for waiting in UploadPart.objects.select_for_update().filter(pk=part.pk, waiting_bytes__gt=0):
        waiting.entry, waiting.label, waiting.declaration = entry, label, declaration
        _admit(member, waiting, waiting.read())
        if waiting.run:
            waiting.data, waiting.waiting_bytes = b"", 0
        waiting.save()


def leave_out(part: UploadPart) -> None:
    waiting = UploadPart.objects.filter(pk=part.pk, waiting_bytes__gt=0)
    waiting.update(data=b"", waiting_bytes=0, message=gettext("You left it out."))


def unanswered(member: Viewer) -> list[Upload]:
    return list(Upload.objects.filter(team=member.team, parts__waiting_bytes__gt=0).distinct())


def _with_label(reading: ParsedName, file: File, round: Round) -> ParsedName:
    """A name without an id is the entry's only run. It may replace an earlier file of that name, but no other."""
    if reading.label or not reading.entry:
        return reading
    others = reading.entry.runs.live().filter(round=round, label=ONLY_LABEL)
    if others.exclude(file_name__iexact=short_name(file)).exists():
        return replace(
            reading,
            doubt=gettext("Its name has no run id, and you have a run %(label)s already.")
            % {"label": ONLY_LABEL},
        )
    return replace(reading, label=ONLY_LABEL)


def _admit(member: Viewer, part: UploadPart, file: File, once: bool = False) -> None:
    assert part.entry
    place = (member, part.entry, Round(part.upload.round), part.label)
    part.message = ""
    try:
        part.run = intake.submit(*place, file, declaration=part.declaration, is_automatic=True, once=once)
    except intake.Repeat as repeat:
        part.run = repeat.run
    except Refusal as refusal:
        refusal.file = None
        part.message = str(refusal)


def _keep(part: UploadPart, file: File, question: str) -> None:
    waiting = UploadPart.objects.filter(upload__team=part.upload.team, waiting_bytes__gt=0)
    held = waiting.aggregate(size=Sum("waiting_bytes"))["size"] or 0
    if not file.data:
        part.message = gettext("The file is empty.")
    elif waiting.count() >= MOST_FILES or held + len(file.data) > unpacked_limit():
        part.message = gettext(
            "%(question)s Too many files wait for your answer already. Settle those, then send it again."
        ) % {"question": question}
    else:
        part.data, part.waiting_bytes, part.message = file.data, len(file.data), question
