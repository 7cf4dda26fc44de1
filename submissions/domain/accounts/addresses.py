"""Changing an account's address. With a mail server, allauth first has the new one confirmed."""

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.accounts import address_scrubbing
from submissions.models import Mail


def require_no_other_account(user: User, address: str) -> None:
    if User.objects.filter(address_scrubbing.equals("email", address)).exclude(pk=user.pk).exists():
        raise _in_use()


def require_unclaimed(user: User, address: str) -> None:
    """Without mail nobody can prove that an address is theirs, so it must bring nothing of anyone's with it."""
    require_no_other_account(user, address)
    if EmailAddress.objects.filter(address_scrubbing.equals("email", address)).exclude(user=user).exists():
        raise _in_use()
    if address_scrubbing.is_known_to_a_bakeoff(address):
        raise Refusal(
            gettext(
                "A bakeoff here has invited this address or written to it, and without mail the site cannot "
                "check that it is yours. Choose another address, or sign up with this one."
            )
        )


@transaction.atomic
def change_unconfirmed(user: User, address: str) -> EmailAddress:
    """Change the address at once, as a site without mail must."""
    # Changes take turns on the oldest account, or two people could take one address at the same moment.
    User.objects.select_for_update(no_key=True).order_by("pk").first()
    user.refresh_from_db(fields=["email"])
    old = user.email
    new = address.lower()
    if new != old:
        require_unclaimed(user, new)
        # Such mail says that no account has the address, to whoever asked for a password reset.
        Mail.objects.filter(address_scrubbing.equals("recipient", new)).delete()
        user.email = new
        user.save(update_fields=["email"])
        address_scrubbing.follow(old, new)
    EmailAddress.objects.filter(user=user).exclude(email=new).delete()
    return EmailAddress.objects.update_or_create(user=user, email=new, defaults={"primary": True})[0]


def _in_use() -> Refusal:
    return Refusal(gettext("Another account has this address. Choose another, or sign in to that account."))
