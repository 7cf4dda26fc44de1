"""An account's connections to the providers that its owner signs in with.

An address never makes one. A provider can be wrong about an address, and so can an account: an organizer may
have activated it for whoever signed up first. A person connects a provider while they are signed in.
"""

from dataclasses import dataclass

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.accounts.address_scrubbing import equals


@dataclass(frozen=True)
class Connection:
    pk: int
    provider_id: str
    label: str
    known_as: str  # The person's address or id at the provider.
    is_offered: bool  # The operator may have taken the provider away.


def offered() -> dict[str, str]:
    """Each provider's label, by its id."""
    kinds = settings.SOCIALACCOUNT_PROVIDERS.values()
    return {app["provider_id"]: app["name"] for kind in kinds for app in kind["APPS"]}


def of(user: User) -> list[Connection]:
    labels = offered()
    return [
        Connection(
            pk=account.pk,
            provider_id=account.provider,
            label=labels.get(account.provider, account.provider),
            known_as=account.extra_data.get("known_as", account.uid),
            is_offered=account.provider in labels,
        )
        for account in SocialAccount.objects.filter(user=user).order_by("pk")
    ]


def usable_by(user: User) -> dict[str, str]:
    """The label of each provider that signs this person in, by its id."""
    return {connection.provider_id: connection.label for connection in of(user) if connection.is_offered}


def has_account(address: str) -> bool:
    same_address = equals("email", address)
    return User.objects.filter(same_address).exists() or EmailAddress.objects.filter(same_address).exists()


def is_of_another_issuer(provider_id: str, subject: str, issuer: str) -> bool:
    """An id is unique only within its issuer, and an operator can point a provider's name at a new one."""
    accounts = SocialAccount.objects.filter(provider=provider_id, uid=subject)
    return any(account.extra_data.get("issuer") != issuer for account in accounts)


@transaction.atomic
def disconnect(account: SocialAccount) -> None:
    # Without the lock, the last two could both be disconnected at the same moment.
    user = User.objects.select_for_update(no_key=True).get(pk=account.user_id)
    account.delete()
    if not user.has_usable_password() and not usable_by(user):
        raise Refusal(gettext("This is your only way to sign in. Set a password first."))


def disconnect_all(user: User) -> bool:
    """Returns whether there were any."""
    deleted, _ = SocialAccount.objects.filter(user=user).delete()
    return bool(deleted)
