"""Where others give their password again, a person who has none signs in at their provider again."""

import time

from allauth.account import app_settings
from django.contrib.auth.models import User
from django.http import HttpRequest

from submissions.domain.accounts import connections

SESSION_KEY = "confirmed_by_provider_at"


def providers_for(user: User) -> dict[str, str]:
    """A provider may let an open browser through unasked, so it does not stand in for a password that exists."""
    return {} if user.has_usable_password() else connections.usable_by(user)


def record(request: HttpRequest) -> None:
    request.session[SESSION_KEY] = time.time()


def is_recent(request: HttpRequest) -> bool:
    seconds_since = time.time() - request.session.get(SESSION_KEY, 0)
    return bool(seconds_since < app_settings.REAUTHENTICATION_TIMEOUT)
