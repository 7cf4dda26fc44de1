"""Personal tokens for the API."""

import base64
import hashlib
import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.common import languages
from submissions.domain.mail import outbox
from submissions.models import Token

PREFIX = "bakeoff_"  # So that people and secret scanners know it when they see it.
MOST_TOKENS = 20
USE_PRECISION = timedelta(minutes=10)  # A token's last use is stored this roughly, to save most writes.


def create(user: User, name: str, seed: bytes | None = None) -> str:
    """Returns the token, which only the holder of its seed can see again."""
    if user.tokens.count() >= MOST_TOKENS:
        raise Refusal(
            gettext("An account can have %(limit)s tokens. Revoke one first.") % {"limit": MOST_TOKENS}
        )
    secret = _secret(seed or secrets.token_bytes(32))
    user.tokens.create(name=name, sha256=_digest(secret))
    return secret


def recall(user: User, seed: bytes) -> str:
    """The token that was made from this seed."""
    secret = _secret(seed)
    if not user.tokens.filter(sha256=_digest(secret)).exists():
        raise Refusal(gettext("This form was sent before, and its token has been revoked since."))
    return secret


def owner(secret: str, now: datetime) -> User | None:
    token = Token.objects.select_related("user").filter(sha256=_digest(secret), user__is_active=True).first()
    if token is None:
        return None
    if token.used_at is None or now - token.used_at > USE_PRECISION:
        Token.objects.filter(pk=token.pk).update(used_at=now)
    return token.user


@transaction.atomic
def revoke_after_reset(user: User) -> bool:
    """Whoever knew the old password could have made a token. Returns whether there were any."""
    revoked, _ = user.tokens.all().delete()
    if revoked:
        [language] = languages.group_by_language([user.email])
        with translation.override(language):
            subject = settings.ACCOUNT_EMAIL_SUBJECT_PREFIX + gettext("Your tokens are revoked")
            outbox.enqueue([user.email], subject, f"{revocation_notice()}\n\n{settings.SITE_URL}/\n")
    return bool(revoked)


def revocation_notice() -> str:
    return gettext(
        "Your password was reset, so all your tokens are revoked. "
        "Make new ones for your scripts on your account's page."
    )


def _secret(seed: bytes) -> str:
    return PREFIX + base64.urlsafe_b64encode(seed).decode().rstrip("=")


def _digest(secret: str) -> str:
    # A token is random and long, so a quick hash is as safe as a slow one.
    return hashlib.sha256(secret.encode()).hexdigest()
