"""A public answer is given again from memory, for one small query, until its data change or a date passes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponse
from django.urls import ResolverMatch
from django.utils import timezone, translation
from django.utils.cache import (
    get_conditional_response,
    patch_cache_control,
    patch_vary_headers,
    set_response_etag,
)

from submissions.domain.caching import stamps
from submissions.domain.caching.lru import MB, LruCache
from submissions.domain.rules import schedule
from submissions.domain.rules.visibility import Viewer

Handler = Callable[[HttpRequest], HttpResponse]

OVERHEAD_BYTES = 4096


@dataclass(frozen=True)
class Terms:
    """For how long an answer is right."""

    scopes: stamps.Scopes
    tokens: stamps.Tokens
    period: tuple[datetime, datetime]

    def hold(self) -> bool:
        start, end = self.period
        return start <= timezone.now() < end and stamps.tokens(self.scopes) == self.tokens


@dataclass(frozen=True)
class Answer:
    terms: Terms
    content: bytes
    headers: dict[str, str]
    route: ResolverMatch | None  # For the log.


_answers = LruCache[Answer](64 * MB)


class Offer:
    """A view makes one before it reads anything, and passes its response through it."""

    def __init__(self, request: HttpRequest) -> None:
        self._stamps = stamps.Snapshot() if _is_anyones(request) else None

    def of(self, response: HttpResponse, viewer: Viewer, scopes: stamps.Scopes) -> HttpResponse:
        patch_vary_headers(response, ["Authorization", "Cookie"])
        patch_cache_control(response, no_cache=True)  # A browser or proxy asks each time, with the ETag.
        if self._stamps is None or viewer.user.is_authenticated:
            patch_cache_control(response, private=True)
        else:
            set_response_etag(response)  # Of the content, so it tells nothing that the reader cannot see.
            period = schedule.period(viewer.bakeoff, viewer.now)
            vars(response)["terms"] = Terms(scopes, self._stamps.tokens(scopes), period)
        return response


def middleware(get_response: Handler) -> Handler:
    """The middleware below it is passed over, so an answer is kept with the headers that it adds."""

    def answer(request: HttpRequest) -> HttpResponse:
        if not _is_anyones(request):
            return get_response(request)
        key = _key(request)
        if (kept := _answers.get(key)) and kept.terms.hold():
            response, request.resolver_match = HttpResponse(kept.content, headers=kept.headers), kept.route
        else:
            response = get_response(request)
            terms = vars(response).get("terms")
            if not terms:
                return response
            if terms.tokens and not response.cookies:  # A form's token would have set one.
                kept = Answer(terms, response.content, dict(response.headers), request.resolver_match)
                _answers.put(key, kept, len(kept.content) + len(repr(key)) + OVERHEAD_BYTES)
        return get_conditional_response(request, response["ETag"], response=response) or response

    return answer


def _is_anyones(request: HttpRequest) -> bool:
    """Nothing that it carries could tell who is asking."""
    return (
        request.method in ("GET", "HEAD")
        and "HTTP_AUTHORIZATION" not in request.META
        and request.COOKIES.keys().isdisjoint([settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name])
    )


def _key(request: HttpRequest) -> Hashable:
    language = translation.get_language_from_request(request)
    return request.scheme, request.get_host(), request.path, request.META.get("QUERY_STRING", ""), language
