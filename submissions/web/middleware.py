"""What an upload meets before any view does."""

import threading
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from submissions.domain.organizing import organizers

Handler = Callable[[HttpRequest], HttpResponse]
FORM_OVERHEAD = 2**16
UPLOADS_AT_ONCE = 2  # In each process. More would only share one core.


def queue_uploads(get_response: Handler) -> Handler:
    """In a rush, uploads wait here with their time of receipt, and leave the core to readers."""
    gate = threading.Semaphore(UPLOADS_AT_ONCE)

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.content_type != "multipart/form-data" or _length(request) > settings.UPLOAD_BYTES:
            return get_response(request)
        request.FILES  # noqa: B018 - It is received with its last byte, and a slow sender keeps nobody waiting.
        vars(request)["received_at"] = timezone.now()
        with gate:
            return get_response(request)

    return middleware


def limit_request_size(get_response: Handler) -> Handler:
    """Refuse an oversized upload by its header, before Django spools the body to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length, limit = _length(request), settings.UPLOAD_BYTES
        if length > limit and organizers.may_send_data(request.user):
            limit = max(limit, settings.DATA_UPLOAD_BYTES)
        if length > limit:
            return render(request, "413.html", {"limit": limit}, status=413)
        return get_response(request)

    return middleware


def _length(request: HttpRequest) -> int:
    header = request.META.get("CONTENT_LENGTH") or "0"
    return int(header) - FORM_OVERHEAD if header.isdecimal() else 0
