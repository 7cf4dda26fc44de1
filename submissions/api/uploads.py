"""Uploading several files at once, and answering for those that cannot be placed."""

from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Form, Router, Schema, Status, UploadedFile
from pydantic import BaseModel

from submissions.api import access, answer_input, entries
from submissions.api.access import BAKEOFF
from submissions.api.common import Prose, RoundName, RunId, SingleLine, read_files
from submissions.api.errors import answers
from submissions.domain.runs import batch_upload
from submissions.exchange import run_files
from submissions.models import Asked, Team, UploadPart
from submissions.web import lookup

router = Router()
PART = f"{BAKEOFF}/uploads/{{int:number}}/files/{{int:part}}"


class Part(BaseModel):
    number: int
    file_name: str
    run: int | None  # The number of the run that it became.
    is_waiting: bool  # For you to say what it is.
    message: str  # The refusal, or the question.


class Upload(BaseModel):
    number: int
    files: list[Part]


class Sending(Schema):
    round: RoundName
    declaration: Prose = ""
    automatic: bool = False


class Answer(Schema):
    entry: SingleLine
    id: RunId = ""
    declaration: Prose = ""


@router.post(f"{BAKEOFF}/uploads", response=answers(Upload, 201))
def upload_files(
    request: HttpRequest, slug: str, body: Form[Sending], files: File[list[UploadedFile]]
) -> Any:
    """Several files or archives, each placed by its name. It is as safe to repeat as a single run is."""
    viewer, _ = access.member(request, slug)
    unpacked = run_files.sent_by(viewer, read_files(files))
    upload = batch_upload.receive(
        viewer,
        unpacked,
        access.round(viewer, body.round),
        declaration=body.declaration,
        is_automatic=body.automatic,
        answers=answer_input.from_form(request, viewer, Asked.RUN),
        once=True,
    )
    return Status(201, get_upload(request, slug, upload.pk))


@router.get(f"{BAKEOFF}/uploads/{{int:number}}", response=answers(Upload))
def get_upload(request: HttpRequest, slug: str, number: int) -> Any:
    viewer, team = access.member(request, slug)
    upload = get_object_or_404(team.uploads, pk=number)
    why_too_late = batch_upload.why_too_late(upload, viewer.now)
    parts = [
        Part(
            number=part.pk,
            file_name=part.file_name,
            run=part.run_id,
            is_waiting=part.waiting_bytes > 0 and not why_too_late,
            message=why_too_late if part.waiting_bytes and why_too_late else part.message,
        )
        for part in upload.parts.defer("data")
    ]
    return Upload(number=number, files=parts)


@router.put(PART, response=answers(Upload))
def answer_for_a_file(request: HttpRequest, slug: str, number: int, part: int, body: Answer) -> Any:
    """Say which entry a waiting file is for, as TASK/CORPUS/TRACK.

    It counts from its arrival, and can be placed until an hour after its round closes.
    """
    viewer, team = access.member(request, slug)
    waiting_file = _part(team, number, part)
    entry = lookup.first_or_404(entry for entry in viewer.entries if entries.address(entry) == body.entry)
    batch_upload.answer(viewer, waiting_file, entry, body.id, body.declaration)
    return get_upload(request, slug, number)


@router.delete(PART, response=answers(Upload))
def leave_a_file_out(request: HttpRequest, slug: str, number: int, part: int) -> Any:
    _, team = access.member(request, slug)
    batch_upload.leave_out(_part(team, number, part))
    return get_upload(request, slug, number)


def _part(team: Team, upload_number: int, part_number: int) -> UploadPart:
    upload = get_object_or_404(team.uploads, pk=upload_number)
    return lookup.by_id(upload.parts.defer("data"), str(part_number))
