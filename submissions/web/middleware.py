"""What an upload meets before any view does."""

from collections.abc import Callable
from datetime import datetime
from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from submissions.domain.organizing import organizers
from submissions.web import failures

Handler = Callable[[HttpRequest], HttpResponse]


def time_of_receipt(request: HttpRequest) -> datetime:
    """When the request's last byte arrived. Time spent in the queue of uploads does not count against it."""
    request.FILES  # noqa: B018 - This reads the whole body.
    received_at: datetime | None = request.META.get(settings.RECEIVED_AT_KEY)
    return received_at or timezone.now()


def request_limit(request: HttpRequest) -> int:
    """How many bytes of files this person may send at once."""
    if organizers.may_send_data(request.user):
        return int(max(settings.UPLOAD_BYTES, settings.DATA_UPLOAD_BYTES))
    return int(settings.UPLOAD_BYTES)


def limit_request_size(get_response: Handler) -> Handler:
    """Refuse an oversized upload by its header. A request that lacks its body, or has failed, gets no further."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if failure := request.META.get(settings.FAILURE_KEY):
            raise failure  # From here it gets the page, or the API's error, that any other failure gets.
        length = _length(request)
        if length > settings.UPLOAD_BYTES and length > (limit := request_limit(request)):
            return render(request, "413.html", {"limit": limit}, status=413)
        status = request.META.get(settings.NOT_RECEIVED_KEY)
        if status == HTTPStatus.CONTINUE:
            return HttpResponse(str(request_limit(request) + settings.FORM_OVERHEAD_BYTES), status=status)
        if status:
            return failures.not_received(request, status)
        return get_response(request)

    return middleware


def _length(request: HttpRequest) -> int:
    """The size that the header announces, less an allowance for the form around the files."""
    header = request.META.get("CONTENT_LENGTH") or "0"
    return int(header) - settings.FORM_OVERHEAD_BYTES if header.isdecimal() else 0
