"""Answers to visitors are kept in memory, and sent again until their data change or a date of the schedule passes.

Checking that a kept answer is still right takes one small query. So does telling any reader, signed in or not,
that a table which refreshes itself has nothing new.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponse
from django.urls import ResolverMatch
from django.utils import timezone, translation
from django.utils.cache import (
    add_never_cache_headers,
    get_conditional_response,
    patch_cache_control,
    patch_vary_headers,
    set_response_etag,
)

from submissions.domain.caching import stamps
from submissions.domain.caching.lru import MB, LruCache
from submissions.domain.caching.on_worker import Trailing
from submissions.domain.rules import schedule
from submissions.domain.rules.visibility import Viewer

Handler = Callable[[HttpRequest], HttpResponse]

OVERHEAD_BYTES = 4096  # The memory that a kept answer takes besides its content and its key.
TRAILING_SECONDS = 0.4  # How long an answer is kept that lacks the newest scores.
VERSION = (
    "Table-Version"  # A header. An answer names the version that it holds, and a poll the one that is shown.
)


@dataclass(frozen=True)
class Validity:
    """An answer is right while the time is within the period and the stamps of its data are the same."""

    scopes: stamps.Scopes
    tokens: stamps.Tokens
    period: tuple[datetime, datetime]

    def holds(self) -> bool:
        start, end = self.period
        return start <= timezone.now() < end and stamps.tokens(self.scopes) == self.tokens


class ReusableResponse(HttpResponse):
    """A view's response that the middleware may keep for other visitors."""

    def __init__(self, response: HttpResponse, validity: Validity) -> None:
        super().__init__(response.content, status=response.status_code, headers=response.headers)
        self.cookies = response.cookies
        self.validity = validity


@dataclass(frozen=True)
class KeptAnswer:
    validity: Validity
    content: bytes
    headers: dict[str, str]
    route: ResolverMatch | None  # The request log names it.


_answers = LruCache[KeptAnswer](64 * MB)
_versions = LruCache[Validity](16 * MB)


class CachePolicy:
    """A view makes one before it reads any data, so that a change during the view outdates the answer."""

    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self._stamps = stamps.Snapshot()

    def circumstances(self, viewer: Viewer, scopes: stamps.Scopes) -> Hashable:
        """While these stay the same, nothing public changes but by a new upload or score."""
        tokens = self._stamps.tokens(stamps.without_arrivals(scopes))
        return tokens, schedule.period(viewer.bakeoff, viewer.now)

    def apply(
        self, response: HttpResponse, viewer: Viewer, scopes: stamps.Scopes, trailing: Trailing | None = None
    ) -> HttpResponse:
        """Set the caching headers, and make a visitor's response reusable."""
        patch_vary_headers(response, ["Authorization", "Cookie"])
        patch_cache_control(response, no_cache=True)  # A browser or proxy asks each time, with the ETag.
        validity = None
        if _is_anonymous(self._request) or _shown_version(self._request):
            start, end = schedule.period(viewer.bakeoff, viewer.now)
            if (
                trailing
            ):  # The stamps of arrivals are ahead of it already, so the time limits it in their place.
                scopes = stamps.without_arrivals(scopes)
                end = min(end, viewer.now + timedelta(seconds=min(trailing.seconds_left, TRAILING_SECONDS)))
            validity = Validity(scopes, self._stamps.tokens(scopes), (start, end))
        if validity and validity.tokens and VERSION in response:
            key = (_key(self._request), response[VERSION])
            _versions.put(key, validity, len(repr(key)) + OVERHEAD_BYTES)
        if validity is None or viewer.user.is_authenticated or not _is_anonymous(self._request):
            patch_cache_control(response, private=True)
            return response
        set_response_etag(response)  # It is a hash of the content, so it reveals no hidden change.
        return ReusableResponse(response, validity)


def middleware(get_response: Handler) -> Handler:
    """A kept answer skips the middleware below this one, so it is kept with the headers that those add."""

    def answer(request: HttpRequest) -> HttpResponse:
        if _shows_current_version(request):
            return nothing_new()
        if not _is_anonymous(request):
            response = get_response(request)
            return nothing_new() if _has_shown_version(request, response) else response
        key = _key(request)
        kept = _answers.get(key)
        if kept and kept.validity.holds():
            request.resolver_match = kept.route
            return _unless_reader_has_it(request, HttpResponse(kept.content, headers=kept.headers))
        response = get_response(request)
        if not isinstance(response, ReusableResponse):
            return response
        # A page with a form's CSRF token sets a cookie, and belongs to one reader.
        if response.validity.tokens and not response.cookies:
            kept = KeptAnswer(
                response.validity, response.content, dict(response.headers), request.resolver_match
            )
            _answers.put(key, kept, len(kept.content) + len(repr(key)) + OVERHEAD_BYTES)
        return _unless_reader_has_it(request, response)

    return answer


def nothing_new() -> HttpResponse:
    """htmx then leaves the page as it is, and asks again."""
    response = HttpResponse(status=204)
    add_never_cache_headers(response)
    return response


def _shown_version(request: HttpRequest) -> str | None:
    version: str | None = request.META.get("HTTP_TABLE_VERSION")  # `headers` would copy them all first.
    return version if request.method == "GET" else None


def _shows_current_version(request: HttpRequest) -> bool:
    version = _shown_version(request)
    validity = _versions.get((_key(request), version)) if version else None
    return validity is not None and validity.holds()


def _has_shown_version(request: HttpRequest, response: HttpResponse) -> bool:
    return VERSION in response and response[VERSION] == _shown_version(request)


def _unless_reader_has_it(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """The response, or "304 Not Modified" if the request has its ETag."""
    if _has_shown_version(request, response):
        return nothing_new()
    return get_conditional_response(request, response["ETag"], response=response) or response


def _is_anonymous(request: HttpRequest) -> bool:
    """Whether it only reads, and carries no token, session or pending message."""
    return (
        request.method in ("GET", "HEAD")
        and "HTTP_AUTHORIZATION" not in request.META
        and request.COOKIES.keys().isdisjoint([settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name])
    )


def _key(request: HttpRequest) -> Hashable:
    language = translation.get_language_from_request(request)
    return request.scheme, request.get_host(), request.path, request.META.get("QUERY_STRING", ""), language
