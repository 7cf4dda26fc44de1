"""Accounts that the site itself makes: its first administrator, and the demo's."""

import secrets
import uuid
from datetime import timedelta

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.core import signing
from django.db import transaction

from submissions.domain.accounts import resets

SETUP_SALT = "first administrator"
SETUP_LIFETIME = timedelta(days=1)


@transaction.atomic
def ensure_account(email: str, password: str, *, administrator: bool = False) -> User:
    email = email.lower()
    user = User.objects.filter(email=email).first() or User(username=uuid.uuid4().hex, email=email)
    # Setting the same password again would change its hash, and so end the account's sessions.
    is_new_password = not (user.pk and user.check_password(password))
    if is_new_password:
        user.set_password(password)
    user.is_superuser = user.is_superuser or administrator
    user.save()
    if is_new_password:
        resets.revoke_access(user)
    EmailAddress.objects.update_or_create(
        user=user, email=email, defaults={"verified": True, "primary": True}
    )
    return user


def has_administrator() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def setup_token() -> str:
    return signing.dumps(secrets.token_hex(4), salt=SETUP_SALT)


def is_setup_token(token: str) -> bool:
    """A token works for a day, and only until the site has an administrator."""
    try:
        signing.loads(token, salt=SETUP_SALT, max_age=SETUP_LIFETIME)
    except signing.BadSignature:
        return False
    return not has_administrator()
