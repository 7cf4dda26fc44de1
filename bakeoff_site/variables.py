"""Reading the environment. An empty variable counts as unset, and a wrong one is refused by name."""

import os
from collections.abc import Collection
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

# A deployed site needs all these, since its processes share no folder for a generated key, a queue or SQLite.
DEPLOYMENT = {
    "BAKEOFF_URL": "the site's address, which starts with https://",
    "BAKEOFF_SECRET_KEY": "50 or more random characters, such as `openssl rand -hex 32` prints",
    "DATABASE_URL": "PostgreSQL's address",
    "REDIS_URL": "Redis's address",
    "EMAIL_URL": "the mail server's address",
    "BAKEOFF_EMAIL_FROM": "the sender of mail",
}


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def number(name: str, default: int, least: int = 1) -> int:
    value = text(name) or str(default)
    if not (value.isdecimal() and int(value) >= least):
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} up, and is “{value}”.")
    return int(value)


def address(name: str, schemes: Collection[str]) -> str:
    """The message leaves the value out, since it may hold a password."""
    value = text(name)
    try:
        parts = urlsplit(value)
        is_sound = parts.scheme in schemes and parts.port != 0
    except ValueError:
        is_sound = False
    if value and not is_sound:
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise ImproperlyConfigured(
            f"{name} must be an address that starts with {starts}. "
            "In a password, write / as %2F, # as %23 and ? as %3F."
        )
    return value


def require(meanings: dict[str, str]) -> None:
    missing = [f"{name} is not set. It is {meaning}." for name, meaning in meanings.items() if not text(name)]
    if missing:
        raise ImproperlyConfigured("\n".join(missing))
