from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from submissions.domain import organizers

Handler = Callable[[HttpRequest], HttpResponse]
FORM_OVERHEAD = 2**16


def limit_request_size(get_response: Handler) -> Handler:
    """Refuse an oversized upload by its header, before Django spools the body to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        header = request.META.get("CONTENT_LENGTH") or "0"
        length, limit = int(header) - FORM_OVERHEAD if header.isdecimal() else 0, settings.UPLOAD_BYTES
        if length > limit and organizers.may_send_data(request.user):
            limit = max(limit, settings.DATA_UPLOAD_BYTES)
        if length > limit:
            return render(request, "413.html", {"limit": limit}, status=413)
        return get_response(request)

    return middleware
