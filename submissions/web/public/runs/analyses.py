"""What the pages of runs share: finding a run, and waiting for its analysis."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from submissions.domain.results import opponents, run_analysis
from submissions.domain.results.analyses import asking
from submissions.domain.results.analyses.asking import Missing
from submissions.domain.results.opponents import Shortlist
from submissions.domain.results.run_analysis import VisibleRun
from submissions.domain.rules.visibility import Viewer
from submissions.web import lookup, pages

Found = TypeVar("Found")

POLL_SECONDS = 0.8  # A waiting page polls every second.


def visible_run_or_404(viewer: Viewer, number: str) -> VisibleRun:
    seen = run_analysis.visible_run(viewer, lookup.listed_run(viewer, number))
    if seen is None:
        raise Http404
    return seen


def show(
    request: HttpRequest, viewer: Viewer, template: str, context: dict[str, Any], analysis: object
) -> HttpResponse:
    """A page whose analysis is missing says why."""
    if not isinstance(analysis, Missing):
        return pages.show(request, viewer, template, context)
    response = pages.show(request, viewer, template, context | {"missing": analysis.value})
    add_never_cache_headers(response)
    return response


def shortlist(request: HttpRequest, viewer: Viewer, seen: VisibleRun) -> Shortlist | None:
    """For the form that chooses an opponent. The static copy has no forms, and a poll takes only the analysis."""
    if is_poll(request) or pages.is_for_static_copy(request):
        return None
    return opponents.shortlist(viewer, seen)


def awaited(request: HttpRequest, look: Callable[[], Found | Missing]) -> Found | Missing:
    """A page is answered at once. Its poll waits a little, so that it is filled in as soon as it can be."""
    return asking.wait_for(look, POLL_SECONDS) if is_poll(request) else look()


def is_poll(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def polls_in_vain(request: HttpRequest, analysis: object) -> bool:
    return analysis is Missing.WAITING and is_poll(request)
