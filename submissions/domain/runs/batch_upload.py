"""Several files at once. Those whose names say where they go are admitted; for the others the team is asked."""

from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext

from scoring import File, Refusal
from scoring.formats.kinds.advice import NotPlainText
from submissions.domain.common import languages
from submissions.domain.questions import answering, drafts
from submissions.domain.questions.drafts import Drafts
from submissions.domain.rules import schedule, waiting_files
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import file_names, intake, loose_names, waiting_room
from submissions.domain.runs.file_names import ParsedName
from submissions.models import Asked, Entry, Preference, Round, Upload, UploadPart
from submissions.models.stored_file import NAME_LENGTH, short_name
from submissions.models.teams.entry import CLOSED_TRACK

DEFAULT_LABEL = "a"  # For a conventional name without an id. Other names get the next free one.


def label_for(member: Viewer, entry: Entry, file: File) -> str | None:
    """For a lone file on an entry's page: the id in its name, if any. None if its name points elsewhere."""
    name = file_names.parse(member, file.name)
    if name.is_conventional and name.entry != entry:
        return None
    return name.label


def receive(
    member: Viewer,
    files: list[File],
    round: Round,
    *,
    declaration: str,
    is_automatic: bool,
    answers: Drafts = (),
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
    drafts.require(member.bakeoff, Asked.RUN, answers)
    placed = [(file, _place(member, file, round)) for file in files]
    # Conventional names go first, so that no other file takes the id or the attempt that one of them needs.
    placed.sort(key=lambda pair: (not pair[1].is_conventional, _shown_name(*pair).lower()))
    names = [name for _, name in placed]
    upload = team.uploads.create(round=round.slug, created_at=member.now)
    questions = []
    for file, name in placed:
        part = UploadPart(
            upload=upload,
            file_name=_shown_name(file, name),
            entry=name.entry,
            label=name.label,
            declaration=declaration,
        )
        question = _question(name, names, page_entry, declaration)
        if not question:
            _admit(member, part, file, answers, once=once)
        elif cause := _why_never_a_run(member, file):
            part.message = cause
        else:
            questions.append((part, file, question))
        part.save()
    # Afterwards, so that a stray file never holds the attempt that a well-named one needs.
    for part, file, question in questions:
        waiting_room.hold(member, part, file, question, page_entry)
    if any(part.waiting_bytes for part, _, _ in questions):
        answering.store(upload, answers, member.now)
    return upload


@transaction.atomic
def answer(member: Viewer, part: UploadPart, entry: Entry, label: str, declaration: str) -> None:
    """The run counts from the file's arrival. If it is refused, it goes on waiting."""
    waiting = UploadPart.objects.select_for_update().filter(pk=part.pk, waiting_bytes__gt=0).first()
    if waiting is None:  # A teammate has answered already.
        return
    upload = waiting.upload
    if reason := why_too_late(upload, member.now):
        raise Refusal(reason)
    waiting.entry = entry
    waiting.label = label
    waiting.declaration = declaration
    _admit(member, waiting, waiting.read(), answering.kept_by(upload), waited_since=upload.created_at)
    if waiting.run:
        waiting.data = b""
        waiting.waiting_bytes = 0
    waiting.save()
    answering.release_kept(upload)


def why_too_late(upload: Upload, now: datetime) -> str | None:
    """Why the upload's waiting files can no longer be placed, or None if they can."""
    round = upload.in_round
    if waiting_files.can_answer(upload.team, round, now):
        return None
    deadline = waiting_files.answer_deadline(upload.team, round)
    assert deadline
    cause = gettext("The time to say what this file is ended on %(time)s.")
    return cause % {"time": schedule.format_time(deadline)}


def leave_out(part: UploadPart) -> None:
    waiting = UploadPart.objects.filter(pk=part.pk, waiting_bytes__gt=0)
    waiting.update(data=b"", waiting_bytes=0, message=gettext("You left it out."))
    answering.release_kept(part.upload)


def drop_expired() -> None:
    """Delete the bytes of the files that can no longer be placed."""
    now = timezone.now()
    waiting = UploadPart.objects.filter(waiting_bytes__gt=0)
    for upload in Upload.objects.filter(pk__in=waiting.values("upload")).select_related("team__bakeoff"):
        has_round = upload.team.bakeoff.find_round(upload.round) is not None
        if has_round and not waiting_files.has_expired(upload, now):
            continue
        members = Preference.objects.filter(user__memberships__team=upload.team)
        language = members.values_list("language", flat=True).first() or languages.ENGLISH
        with transaction.atomic(), translation.override(language):
            cause = why_too_late(upload, now) if has_round else None
            message = cause or gettext("Nobody said what this file is, so it was deleted.")
            waiting.filter(upload=upload).update(data=b"", waiting_bytes=0, message=message)
            answering.release_kept(upload)


def unanswered(member: Viewer) -> list[Upload]:
    assert member.team
    waiting = waiting_files.of_team(member.team, member.now)
    return list(Upload.objects.filter(pk__in=waiting.values("upload")))


def _place(member: Viewer, file: File, round: Round) -> ParsedName:
    """By a conventional name, or else by the corpus that the path mentions, if the content agrees."""
    name = file_names.parse(member, file.name)
    if name.is_conventional:
        return _with_default_label(name, file, round)
    return loose_names.place_file(member, file, round)


def _shown_name(file: File, name: ParsedName) -> str:
    """Outside the convention, the folders may be all that tells one answer.txt from another."""
    if name.is_conventional:
        return short_name(file)
    return "".join(filter(str.isprintable, file.name))[-NAME_LENGTH:]


def _with_default_label(name: ParsedName, file: File, round: Round) -> ParsedName:
    """A name without an id is the entry's only run. It may replace an earlier file of that name, but no other."""
    if name.label or not name.entry:
        return name
    would_replace = name.entry.runs.live().filter(round=round.slug, label=DEFAULT_LABEL)
    if would_replace.exclude(file_name__iexact=short_name(file)).exists():
        doubt = gettext("Its name has no run id, and you have a run %(label)s already.")
        return replace(name, doubt=doubt % {"label": DEFAULT_LABEL})
    return replace(name, label=DEFAULT_LABEL)


def _question(
    name: ParsedName, all_names: list[ParsedName], page_entry: Entry | None, declaration: str
) -> str:
    """Why the team must be asked about a file. Empty if it can be admitted as it is."""
    entry = name.entry
    if entry is None:
        return name.doubt
    same_run = [other for other in all_names if (other.entry, other.label) == (entry, name.label)]
    if name.label and len(same_run) > 1 and not name.doubt:
        clash = gettext("Another file of this upload has the same corpus, track and id, %(label)s.")
        return clash % {"label": name.label}
    if page_entry and entry != page_entry and len(all_names) == 1:
        mismatch = gettext("Its name says “%(entry)s”, but you sent it on the page of “%(page)s”.")
        return mismatch % {"entry": entry.title, "page": page_entry.title}
    if entry.needs_declaration and not declaration:
        return gettext(intake.NO_DECLARATION)
    return name.doubt


def _why_never_a_run(member: Viewer, file: File) -> str:
    """No answer could help such a file, so it does not wait for one."""
    if not file.data:
        return gettext("The file is empty.")
    if any(corpus.task_class.takes_scorer for corpus in member.entered_corpora):
        return ""  # A scoring program may take an archive, or a file that is no text.
    try:
        file.decode()
    except Refusal as refusal:
        if isinstance(refusal, NotPlainText):  # Any other may be in a corpus's local encoding.
            return refusal.cause
    return ""


def _admit(
    member: Viewer,
    part: UploadPart,
    file: File,
    answers: Drafts,
    *,
    once: bool = False,
    waited_since: datetime | None = None,
) -> None:
    """Sets the part's run, or its message if the file is refused."""
    assert part.entry
    # The declaration is of external resources, which a closed-track run in the same upload has not used.
    declaration = "" if part.entry.track == CLOSED_TRACK else part.declaration
    part.message = ""
    try:
        part.run = intake.submit(
            member,
            part.entry,
            part.upload.in_round,
            part.label,
            file,
            declaration=declaration,
            is_automatic=True,
            answers=answers,
            once=once,
            waited_since=waited_since,
        )
    except intake.Repeat as repeat:
        part.run = repeat.run
    except Refusal as refusal:
        refusal.file = None  # The part shows its file's name already.
        part.message = str(refusal)
