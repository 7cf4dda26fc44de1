"""A refused form shows its files as ticked boxes, and sending it again sends them again."""

from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.http import HttpRequest, QueryDict
from django.utils.datastructures import MultiValueDict

from scoring import File
from submissions.domain.forms import held_files
from submissions.models import HeldFile
from submissions.web import middleware
from submissions.web.forms import once

PREFIX = "held-"  # Before a file field's name, it names that field's boxes.

Uploads = MultiValueDict[str, UploadedFile]


class HeldUpload(SimpleUploadedFile):
    def __init__(self, held: HeldFile, data: bytes) -> None:
        super().__init__(held.file_name, data)
        self.held = held


class LostUpload(SimpleUploadedFile):
    """Stands for a ticked file that is no longer held, so that its field can say so."""

    def __init__(self) -> None:
        super().__init__("lost", b"")


def uploads(request: HttpRequest, posted: QueryDict) -> Uploads:
    """The files that were just chosen, and the ticked ones of each field in which none was."""
    files: Uploads = MultiValueDict(dict(request.FILES.lists()))
    for box, keys in posted.lists():
        name = box.removeprefix(PREFIX)
        if name != box and name not in files:
            distinct_keys = list(dict.fromkeys(keys))[: held_files.MOST_FILES]
            files.setlist(name, [_fetch(request, key) for key in distinct_keys])
    return files


def hold(request: HttpRequest, upload: UploadedFile) -> HeldFile | None:
    if isinstance(upload, HeldUpload):
        return upload.held
    if isinstance(upload, LostUpload) or not request.user.is_authenticated:
        return None
    upload.seek(0)
    file = File(upload.name or "file", upload.read())
    return held_files.hold(request.user, file, middleware.request_limit(request))


def keep(request: HttpRequest, form: forms.Form, files: Uploads) -> None:
    """Hold the files of a form that is shown again. htmx leaves the file box as it is, and needs none of this."""
    is_script = request.method == "POST" and not once.is_from_page(request)
    if is_script or "HX-Request" in request.headers:
        return
    for field in form:
        if isinstance(field.field, forms.FileField) and field.name in files:
            held = [hold(request, upload) for upload in files.getlist(field.name)]
            if all(held):
                field.held_files = held  # type: ignore[attr-defined]
                field.field.required = False
            else:
                field.has_lost_files = True  # type: ignore[attr-defined]


def release(files: Uploads) -> None:
    """The form was carried out."""
    sent = [upload for _, field_uploads in files.lists() for upload in field_uploads]
    held_files.drop(upload.held for upload in sent if isinstance(upload, HeldUpload))


def _fetch(request: HttpRequest, key: str) -> UploadedFile:
    found = held_files.fetch(request.user, key) if request.user.is_authenticated else None
    return HeldUpload(*found) if found else LostUpload()
