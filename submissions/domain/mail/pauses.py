"""Leaving the mail server alone after it has failed, for twice as long each time."""

import logging
import smtplib
import ssl
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone

from submissions.domain.mail import smtp

logger = logging.getLogger(__name__)

KEY = "mail:pause"  # This cache is a table of the database, so all schedulers pause together.
CLOSING = 421
TOO_LARGE = 552


class Trouble(NamedTuple):
    """Its pauses are counted in sweeps, of five seconds by default."""

    advice: str
    first_pause: int
    longest_pause: int


UNREACHABLE = Trouble("The mail server cannot be reached.", 1, 12)
# It may concern one mailbox only, so other mail is not held up for long.
DEFERRED = Trouble("The mail server put a message off.", 1, 12)
BUSY = Trouble("The mail server asks us to wait.", 12, 180)
REFUSED = Trouble("The mail server refuses the site. Check EMAIL_URL and BAKEOFF_EMAIL_FROM.", 12, 720)
NO_TLS = Trouble(
    "TLS with the mail server failed. In EMAIL_URL, smtps:// is for port 465 and smtp+tls:// for 587. "
    "BAKEOFF_CA_FILE names a private authority.",
    1,
    12,
)


def trouble_of(error: Exception) -> Trouble | None:
    """None if the server is well, and only this message is at fault."""
    code, _ = smtp.reply_to(error)
    is_about_message = isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)
    if code // 100 == 4:
        return DEFERRED if is_about_message and code != CLOSING else BUSY
    if is_about_message or code == TOO_LARGE:
        return None
    if code or isinstance(error, smtplib.SMTPNotSupportedError):
        return REFUSED
    if isinstance(error, ssl.SSLError):
        return NO_TLS
    return UNREACHABLE if isinstance(error, OSError) else None


def begin(trouble: Trouble, error: Exception) -> None:
    last = cache.get(KEY)
    sweeps = trouble.first_pause
    if last and last["advice"] == trouble.advice:
        sweeps = min(last["sweeps"] * 2, trouble.longest_pause)
    seconds = sweeps * settings.SWEEP_SECONDS
    _, reply = smtp.reply_to(error)
    cause = f"{trouble.advice} ({reply})"
    until = timezone.now() + timedelta(seconds=seconds)
    cache.set(KEY, {"advice": trouble.advice, "cause": cause, "sweeps": sweeps, "until": until}, timeout=None)
    level = logging.ERROR if trouble in (REFUSED, NO_TLS) else logging.WARNING
    logger.log(level, "%s Mail waits for %d s.", cause, seconds)


def end() -> None:
    cache.delete(KEY)


def cause_at(now: datetime) -> str | None:
    """Why mail waits, if it does."""
    pause = cache.get(KEY)
    return pause["cause"] if pause and now < pause["until"] else None


def is_server_well() -> bool:
    """Whether the last talk with the server went without a fault of the server's."""
    pause = cache.get(KEY)
    return not pause or pause["advice"] == DEFERRED.advice
