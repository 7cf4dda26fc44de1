"""Who is calling, how often, and what they may reach."""

import logging
import time
from typing import Any

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.cache import caches
from django.http import HttpRequest
from django.utils import timezone
from ninja.errors import AuthenticationError, Throttled, ValidationError
from ninja.security import HttpBearer

from scoring import Refusal
from submissions.domain.accounts import api_tokens
from submissions.domain.common import redis_outages
from submissions.domain.rules.visibility import Viewer
from submissions.models import Round, Team
from submissions.web import lookup

logger = logging.getLogger(__name__)

BAKEOFF = "bakeoffs/{slug:slug}"
CORPUS = "{slug:task}/{slug:corpus}"


class Token(HttpBearer):
    """A browser's session counts only where no token is needed. Nothing changes there, so no CSRF check is due."""

    def __init__(self, *, required: bool) -> None:
        super().__init__()
        self.required = required

    def __call__(self, request: HttpRequest) -> Any:
        user = super().__call__(request)
        if user:
            request.user = user
        if request.META.get("REMOTE_ADDR"):  # The requests that write the static copy have none.
            caller = f"user:{user.pk}" if user else f"address:{get_adapter().get_client_ip(request)}"
            _limit_rate(caller)
        sent_token = request.headers.get("Authorization", "").lower().startswith("bearer")
        if not user and (self.required or sent_token):
            raise AuthenticationError
        return request.user

    def authenticate(self, request: HttpRequest, token: str) -> Any:
        return api_tokens.owner(token.strip(), timezone.now())


TOKEN = Token(required=True)
PUBLIC: dict[str, Any] = {"auth": Token(required=False), "openapi_extra": {"security": [{}]}}


def member(request: HttpRequest, slug: str) -> tuple[Viewer, Team]:
    viewer = lookup.viewer(request, slug)
    if viewer.team is None:
        raise Refusal(lookup.NO_TEAM)
    return viewer, viewer.team


def _limit_rate(caller: str) -> None:
    """Count requests by the minute in the cache that all processes share. While it is down, the database counts."""
    minute, second = divmod(int(time.time()), 60)
    key = f"api:{caller}:{minute}"
    try:
        with redis_outages.skipping():
            used = _count(key, "counters")
    except Exception as error:
        logger.warning("The rate limit is counted in the database: %r", error)
        try:
            used = _count(key, "default")
        except ValueError:  # The database could not store the key, as on a full disk. Reading must go on.
            return
    if used > settings.API_REQUESTS_A_MINUTE:
        raise Throttled(60 - second)


def _count(key: str, cache_name: str) -> int:
    cache = caches[cache_name]
    return 1 if cache.add(key, 1, timeout=120) else cache.incr(key)


def round(viewer: Viewer, slug: str) -> Round:
    found = viewer.bakeoff.find_round(slug.lower())
    if found is None:
        slugs = ", ".join(known.slug for known in viewer.bakeoff.rounds)
        raise ValidationError(
            [{"loc": ("body", "round"), "msg": f"There is no such round. The rounds are: {slugs}"}]
        )
    return found
