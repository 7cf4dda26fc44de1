"""What an upload meets before any view does."""

import threading
from collections.abc import Callable
from datetime import datetime

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from submissions.domain.organizing import organizers

Handler = Callable[[HttpRequest], HttpResponse]
FORM_OVERHEAD = 2**16
UPLOADS_AT_ONCE = 2  # In each process. More would only share one core.
RECEIVED_AT = "bakeoff.received_at"  # A key of `request.META` that no header can set.


def time_of_receipt(request: HttpRequest) -> datetime:
    """When the request's last byte arrived. Time spent in the queue of uploads does not count against it."""
    request.FILES  # noqa: B018 - This reads the whole body.
    received_at: datetime | None = request.META.get(RECEIVED_AT)
    return received_at or timezone.now()


def queue_uploads(get_response: Handler) -> Handler:
    """In a rush, uploads wait here with their time of receipt, and leave the core to readers."""
    gate = threading.Semaphore(UPLOADS_AT_ONCE)

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.content_type != "multipart/form-data" or _length(request) > settings.UPLOAD_BYTES:
            return get_response(request)
        # The body is read before the gate, so that a slow sender keeps nobody waiting.
        request.META[RECEIVED_AT] = time_of_receipt(request)
        with gate:
            return get_response(request)

    return middleware


def request_limit(request: HttpRequest) -> int:
    """How many bytes of files this person may send at once."""
    if organizers.may_send_data(request.user):
        return int(max(settings.UPLOAD_BYTES, settings.DATA_UPLOAD_BYTES))
    return int(settings.UPLOAD_BYTES)


def limit_request_size(get_response: Handler) -> Handler:
    """Refuse an oversized upload by its header, before Django spools the body to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = _length(request)
        if length > settings.UPLOAD_BYTES and length > (limit := request_limit(request)):
            return render(request, "413.html", {"limit": limit}, status=413)
        return get_response(request)

    return middleware


def _length(request: HttpRequest) -> int:
    """The size that the header announces, less an allowance for the form around the files."""
    header = request.META.get("CONTENT_LENGTH") or "0"
    return int(header) - FORM_OVERHEAD if header.isdecimal() else 0
