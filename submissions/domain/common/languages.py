"""Each person's language, and text for readers whose language is not the active one."""

from collections.abc import Callable, Iterable

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import translation
from django.utils.functional import lazy

from submissions.models import Preference, Run

ENGLISH = "en"


def offered() -> list[str]:
    return [code for code, _ in settings.LANGUAGES]


def remember(user: User, language: str, *, is_chosen: bool) -> None:
    Preference.objects.update_or_create(user=user, defaults={"language": language, "is_chosen": is_chosen})


def chosen_by(user: User) -> str | None:
    return Preference.objects.filter(user=user, is_chosen=True).values_list("language", flat=True).first()


def of_uploader(run: Run) -> str:
    known = Preference.objects.filter(user=run.uploaded_by_id or 0)
    return known.values_list("language", flat=True).first() or ENGLISH


def group_by_language(addresses: Iterable[str]) -> dict[str, list[str]]:
    """E-mail addresses by the language of their accounts."""
    addresses = sorted(addresses)
    known = dict(Preference.objects.filter(user__email__in=addresses).values_list("user__email", "language"))
    groups: dict[str, list[str]] = {}
    for address in addresses:
        groups.setdefault(known.get(address, ENGLISH), []).append(address)
    return groups


def deferred(write: Callable[[], str]) -> str:
    """Text that is written anew wherever it is used, in the language that is active there."""
    return lazy(write, str)()


def in_language(language: str, text: str) -> str:
    """For deferred text. Any other stays as it is."""
    with translation.override(language):
        return str(text)
