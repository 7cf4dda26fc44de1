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
    """`is_chosen` tells a person's own choice from what their browser asked for."""
    Preference.objects.update_or_create(user=user, defaults={"language": language, "is_chosen": is_chosen})


def chosen_by(user: User) -> str | None:
    return Preference.objects.filter(user=user, is_chosen=True).values_list("language", flat=True).first()


def of_uploader(run: Run) -> str:
    if run.uploaded_by_id is None:
        return ENGLISH
    preference = Preference.objects.filter(user=run.uploaded_by_id)
    return preference.values_list("language", flat=True).first() or ENGLISH


def group_by_language(addresses: Iterable[str]) -> dict[str, list[str]]:
    """E-mail addresses by the language of their accounts."""
    addresses = sorted(addresses)
    preferences = Preference.objects.filter(user__email__in=addresses)
    language_of = dict(preferences.values_list("user__email", "language"))
    groups: dict[str, list[str]] = {}
    for address in addresses:
        language = language_of.get(address, ENGLISH)
        groups.setdefault(language, []).append(address)
    return groups


def deferred(write: Callable[[], str]) -> str:
    """A lazy string: `write` is called at each use, in the language that is active then."""
    return lazy(write, str)()


def in_language(language: str, text: str) -> str:
    """Write deferred text in the given language. A plain string stays as it is."""
    with translation.override(language):
        return str(text)
