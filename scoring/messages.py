"""Text for people. It is English unless a program that uses the library installs a translator, as the site does."""

from collections.abc import Callable

Gettext = Callable[[str], str]
Ngettext = Callable[[str, str, int], str]


def _english(singular: str, plural: str, number: int) -> str:
    return singular if number == 1 else plural


_translators: tuple[Gettext, Ngettext] = (str, _english)


def translate_with(gettext: Gettext, ngettext: Ngettext) -> None:
    global _translators
    _translators = (gettext, ngettext)


def gettext(message: str) -> str:
    return _translators[0](message)


def ngettext(singular: str, plural: str, number: int) -> str:
    return _translators[1](singular, plural, number)


def gettext_noop(message: str) -> str:
    """Marks text that is stored or kept in English, and translated where it is shown."""
    return message
