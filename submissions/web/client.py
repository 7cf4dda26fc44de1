"""The wheel of the scorer and the client, for anyone."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from submissions.exchange.client import wheel


@require_safe
def download(request: HttpRequest, name: str) -> HttpResponse:
    """An earlier version's name gets nothing: pip would refuse other code under it."""
    if name != wheel.file_name():
        raise Http404
    return HttpResponse(wheel.content(), content_type="application/octet-stream")
