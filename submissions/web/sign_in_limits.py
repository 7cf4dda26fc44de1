"""Whom allauth's limits count, and what."""

import functools
import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import ratelimit
from allauth.core.internal import httpkit
from allauth.core.internal import ratelimit as counting
from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest

logger = logging.getLogger(__name__)

# allauth waits one second for a counter's lock, and then refuses. A class that signs in together needs longer.
counting.CACHE_LOCK_WAIT_TIMEOUT = counting.CACHE_LOCK_TIMEOUT


class LimitingAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def get_client_ip(self, request: HttpRequest) -> str:
        """Each proxy adds the address that it was called from. What stands before theirs may be forged."""
        proxies = settings.ALLAUTH_TRUSTED_PROXY_COUNT
        header = request.META.get("HTTP_X_FORWARDED_FOR")
        if proxies and header:
            added = header.split(",")[-proxies:]
            if len(added) < proxies:
                _report_missing_proxy()
            if address := httpkit.clean_client_ip(added[0]):
                return str(address)
        return str(request.META["REMOTE_ADDR"])

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """allauth would count every try as wrong until it is checked, and so refuse right ones that come together."""
        self._require_room(request, credentials, is_wrong=False)

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        """The limit is asked again after the check, so guesses that come together learn no more than others."""
        user: User | None = super().authenticate(request, **credentials)
        self._require_room(request, credentials, is_wrong=user is None)
        return user

    def _require_room(self, request: HttpRequest, credentials: dict[str, Any], is_wrong: bool) -> None:
        key = self._get_login_attempts_cache_key(request, **credentials)
        if not ratelimit.consume(request, action="login_failed", key=key, dry_run=not is_wrong):
            raise self.validation_error("too_many_login_attempts")


@functools.cache
def _report_missing_proxy() -> None:
    logger.warning(
        "A request came through fewer proxies than BAKEOFF_PROXIES says. If one stands in front of Compose's, "
        "give its address in BAKEOFF_FRONT_PROXY, or all its visitors share one address's limits."
    )
