"""Text for people. It is English unless a program that uses the library installs a translator, as the site does."""

from collections.abc import Callable, Iterable

Gettext = Callable[[str], str]
Ngettext = Callable[[str, str, int], str]


def english_ngettext(singular: str, plural: str, number: int) -> str:
    return singular if number == 1 else plural


_translators: tuple[Gettext, Ngettext] = (str, english_ngettext)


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


def paragraph(*sentences: str) -> str:
    """Whole sentences one after another. Chinese puts no space between them."""
    text = ""
    for sentence in filter(None, sentences):
        text += sentence if sentence.endswith(("。", "？")) else f"{sentence} "
    return text.rstrip(" ")


def listed(items: Iterable[str]) -> str:
    """One or more items, with the language's own comma between them."""
    text, *later_items = items
    for later in later_items:
        text = gettext("{earlier}, {item}").format(earlier=text, item=later)
    return text
