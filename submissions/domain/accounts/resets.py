"""After a password reset, whoever had the account before keeps no way into it."""

from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext

from submissions.domain.accounts import api_tokens, connections
from submissions.domain.common import languages
from submissions.domain.mail import outbox


@dataclass(frozen=True)
class Revoked:
    tokens: bool
    providers: bool


@transaction.atomic
def revoke_access(user: User) -> Revoked:
    """They could have made a token, or connected a provider of their own."""
    revoked = Revoked(api_tokens.revoke_after_reset(user), connections.disconnect_all(user))
    if revoked.providers:
        [language] = languages.group_by_language([user.email])
        with translation.override(language):
            subject = settings.ACCOUNT_EMAIL_SUBJECT_PREFIX + gettext(
                "Your sign-in providers are disconnected"
            )
            outbox.enqueue([user.email], subject, f"{disconnection_notice()}\n\n{settings.SITE_URL}/\n")
    return revoked


def disconnection_notice() -> str:
    return gettext(
        "Your password was reset, so your sign-in providers are disconnected. "
        "Connect them again on your account's page."
    )
