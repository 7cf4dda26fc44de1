"""Reading the environment. A value is taken literally, an empty one counts as unset, and a wrong one is refused."""

import os
import ssl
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
ON = ("1", "on", "true", "yes", "y", "ok")
OFF = ("", "0", "off", "false", "no", "n")


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def is_on(name: str) -> bool:
    return word(name, ON + OFF, "on or off") in ON


def word(name: str, words: Collection[str], described_as: str) -> str:
    value = text(name)
    if value.lower() not in words:
        raise ImproperlyConfigured(f"{name} must be {described_as}, and is “{value}”.")
    return value.lower()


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
        # A bare /, # or ? in a password ends the host's part early, and the user is then taken for the host.
        is_cut_short = "#" in value or "@" in parts.path or ("@" in parts.query and not parts.path)
        is_sound = parts.scheme in schemes and parts.port != 0 and not is_cut_short
    except ValueError:
        is_sound = False
    if value and not is_sound:
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        advice = " In a password, write / as %2F, # as %23, ? as %3F and % as %25." if "@" in value else ""
        raise ImproperlyConfigured(f"{name} must be an address that starts with {starts}.{advice}")
    return value


def certificates_file(name: str) -> str:
    path = text(name)
    if path:
        try:
            ssl.create_default_context(cafile=path)
        except OSError as error:
            raise ImproperlyConfigured(
                f"{name} must be a file of PEM certificates. {path}: {error}"
            ) from error
    return path


def require(meanings: dict[str, str]) -> None:
    missing = [f"{name} is not set. It is {meaning}." for name, meaning in meanings.items() if not text(name)]
    if missing:
        raise ImproperlyConfigured("\n".join(missing))
