"""What a visitor reads when a request fails on our side."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from submissions.domain.background.leases import OUTAGES
from submissions.domain.common import disk_space

RETRY_SECONDS = 5


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception. The page needs no database."""
    status = _status(sys.exception())
    response = HttpResponse(render_to_string("500.html", {"status": status}), status=status)
    if status == 503:
        response["Retry-After"] = str(RETRY_SECONDS)
    return response


def _status(error: BaseException | None) -> int:
    if disk_space.is_full(error):
        return 507
    return 503 if isinstance(error, OUTAGES) else 500
