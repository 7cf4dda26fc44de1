"""What a visitor reads when a request cannot be taken, or fails on our side."""

import sys
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext

from submissions.domain.background.leases import OUTAGES
from submissions.domain.common import disk_space, languages
from submissions.models.stored_file import Damaged

RETRY_SECONDS = 5


class NotTaken(HttpResponse):
    """A page that needs no database. The API gives its cause alone."""

    def __init__(self, cause: str, status: int) -> None:
        super().__init__(render_to_string("400.html", {"cause": cause}), status=status)
        self.cause = cause


class AwaitsRepair(HttpResponse):
    """A stored file is lost or damaged. It has no Retry-After, since waiting may not mend the file."""

    def __init__(self) -> None:
        page = render_to_string("500.html", {"awaits_repair": True})
        super().__init__(page, status=HTTPStatus.SERVICE_UNAVAILABLE)


def bad_request(request: HttpRequest, exception: BaseException | None) -> NotTaken:
    with translation.override(_language(request)):
        if isinstance(exception, DisallowedHost):
            cause = gettext(
                "This site does not answer at the address that you used. Its address is %(address)s. If you run "
                "it, set BAKEOFF_URL to the address that visitors use, and have any proxy pass the Host header on."
            )
            return NotTaken(cause % {"address": settings.SITE_URL}, HTTPStatus.BAD_REQUEST)
        if cause := _passed_limit(exception):
            return NotTaken(cause, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        cause = gettext("The request cannot be read. Go back, reload the page and try again.")
        return NotTaken(cause, HTTPStatus.BAD_REQUEST)


def not_received(request: HttpRequest, status: HTTPStatus) -> HttpResponse:
    """The web server has given up on the request's body."""
    if status == HTTPStatus.INSUFFICIENT_STORAGE:
        return _failure(status)
    with translation.override(_language(request)):
        if status == HTTPStatus.REQUEST_TIMEOUT:
            cause = gettext(
                "The upload stood still for %(seconds)s seconds, so it was given up and used no attempt. Check "
                "your connection, and send it again."
            ) % {"seconds": settings.IDLE_SECONDS}
        else:
            cause = gettext(
                "The site is receiving too many uploads at once. This one used no attempt. Send it again."
            )
        response = NotTaken(cause, status)
    response["Retry-After"] = str(RETRY_SECONDS)
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception. The page needs no database."""
    error = sys.exception()
    return AwaitsRepair() if isinstance(error, Damaged) else _failure(_status(error))


def _failure(status: int) -> HttpResponse:
    response = HttpResponse(render_to_string("500.html", {"status": status}), status=status)
    if status == 503:
        response["Retry-After"] = str(RETRY_SECONDS)
    return response


def _status(error: BaseException | None) -> int:
    if disk_space.is_full(error):
        return 507
    return 503 if isinstance(error, OUTAGES) else 500


def _passed_limit(error: BaseException | None) -> str:
    """Empty if the error is not about a limit."""
    if isinstance(error, TooManyFilesSent):
        return gettext(
            "More than %(limit)s files were sent at once, and no form takes so many. Send fewer, or pack them as "
            "a zip. This used no attempt."
        ) % {"limit": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
    if isinstance(error, TooManyFieldsSent):
        return gettext("The request has more than %(limit)s fields. Send fewer at a time.") % {
            "limit": settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        }
    if isinstance(error, RequestDataTooBig):
        return gettext(
            "Apart from files, a request may hold %(limit)s MB of text. Shorten it, or send it as a file."
        ) % {"limit": settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20}
    return ""


def _language(request: HttpRequest) -> str:
    """The request may have failed before its language was chosen."""
    if request.path.startswith("/api/"):
        return languages.ENGLISH
    return getattr(request, "LANGUAGE_CODE", None) or translation.get_language_from_request(request)
