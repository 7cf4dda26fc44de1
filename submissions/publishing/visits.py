"""Asking a view for its answer to a visitor, without a web server or the middleware."""

from urllib.parse import unquote, urlsplit

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import resolve

from submissions.domain.results.analyses import asking
from submissions.domain.rules.visibility import Viewer
from submissions.web import lookup


class _VisitorRequest(HttpRequest):
    is_for_static_copy = True  # Its tables are whole and do not refresh themselves, and it needs no forms.

    def __init__(self, visitor: Viewer, site: str, address: str) -> None:
        super().__init__()
        self.META[lookup.GIVEN_VIEWER] = visitor
        path, _, query = address.partition("?")
        self.method = "GET"
        self.user = visitor.user
        self.path = self.path_info = unquote(path)
        self.GET = QueryDict(query)
        self._site = urlsplit(site)

    def get_host(self) -> str:
        return self._site.netloc

    def _get_scheme(self) -> str:
        return self._site.scheme


def get(visitor: Viewer, site: str, address: str) -> HttpResponse | FileResponse:
    request = _VisitorRequest(visitor, site, address)
    route = request.resolver_match = resolve(request.path)
    try:
        with asking.made_here():
            response: HttpResponse | FileResponse = route.func(request, *route.args, **route.kwargs)
    except Http404:  # A link in an organizer's text may lead nowhere.
        response = render(request, "404.html")
    return response
