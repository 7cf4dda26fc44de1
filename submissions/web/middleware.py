from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

Handler = Callable[[HttpRequest], HttpResponse]
FORM_OVERHEAD = 2**16


def limit_request_size(get_response: Handler) -> Handler:
    """Refuse an oversized upload by its header, before Django spools the body to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or "0"
        if length.isdecimal() and int(length) > settings.UPLOAD_BYTES + FORM_OVERHEAD:
            return render(request, "413.html", {"limit": settings.UPLOAD_BYTES}, status=413)
        return get_response(request)

    return middleware
