"""Languages by code and by name. Babel is imported only for what a plain code does not settle."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from scoring.messages import gettext as _
from scoring.messages import listed, paragraph
from scoring.refusal import Refusal, quote

# Those of Babel's codes that have two letters, and Chinese in each script.
PLAIN_CODES = frozenset(
    """
    aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee
    el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io
    is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn
    mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se
    sg sh si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi
    vo wa wo xh yi yo za zh zu
    zh-Hans zh-Hant
    """.split()  # noqa: SIM905
)
LISTED_NAMES = {"zh-Hans": "Chinese (Simplified)", "zh-Hant": "Chinese (Traditional)"}
# Usual names that Babel lacks.
OTHER_NAMES = {
    **dict.fromkeys(["Mandarin", "Mandarin Chinese", "汉语", "漢語", "普通话", "华语", "華語"], "zh"),
    **dict.fromkeys(["Classical Chinese", "Ancient Chinese"], "lzh"),
    "Bengali": "bn",
    "Farsi": "fa",
    "英文": "en",
}
NO_LANGUAGES = ("root", "und", "zxx")
TAG = re.compile(
    r"(?P<language>[a-z]{2,3})(?:-(?P<script>[a-z]{4}))?(?:-(?P<region>[a-z]{2}|[0-9]{3}))?"
    r"(?P<variants>(?:-[a-z0-9]{5,8}|-[0-9][a-z0-9]{3})*(?:-x(?:-[a-z0-9]{1,8})+)?)",
    re.IGNORECASE | re.ASCII,
)
BETWEEN_PAIR = re.compile(r"\s*(?:-to-|-+>|[-–—→>2]|\sto\s)\s*", re.IGNORECASE)
LONGEST = 60


def choices() -> list[tuple[str, str]]:
    """Codes and English names, sorted by name."""
    names = {code: name for code, name in _english_names().items() if "-" not in code} | LISTED_NAMES
    return sorted(names.items(), key=lambda choice: unicodedata.normalize("NFD", choice[1]).casefold())


def code_of(typed: str) -> str:
    """The usual code for a code or a name. A pair such as en-zh stands for its target, and "" for none."""
    written = typed.strip().replace("_", "-")
    if not written or written in PLAIN_CODES:
        return written
    code = len(written) <= LONGEST and (_single(written) or _target(written) or _native(written))
    if not code:
        raise _unknown(typed.strip())
    return code


def name_of(code: str) -> str:
    names = _english_names() | LISTED_NAMES
    return names.get(code) or names.get(code.partition("-")[0], code)


def script_of(code: str) -> str:
    """The script that a code states, or else its language's usual one, such as Latn. "" if none is known."""
    language, *subtags = code.split("-")
    subtags += _table("likely_subtags").get(language, "").split("_")[1:]
    return next((subtag for subtag in subtags if len(subtag) == 4 and subtag.isalpha()), "")


def _single(written: str) -> str | None:
    tag = TAG.fullmatch(written)
    if tag and _is_known(tag["language"].lower()):
        return _spelled(tag)
    if named := _codes_by_name().get(_key(written)):
        return named
    # ISO 639-3 has thousands of languages that Babel lacks.
    return _spelled(tag) if tag and len(tag["language"]) == 3 else None


def _is_known(language: str) -> bool:
    return language in PLAIN_CODES or language in _english_names() or language in _table("language_aliases")


def _spelled(tag: re.Match[str]) -> str | None:
    """The tag in its usual form, unless it is a pair or has a script that does not exist."""
    language = tag["language"].lower()
    script = (tag["script"] or "").title()
    region = (tag["region"] or "").upper()
    if language not in PLAIN_CODES:
        language = _table("language_aliases").get(language, language).replace("_", "-")
    if script and script not in _locale("en").scripts:
        return None
    if region.lower() in PLAIN_CODES and not _is_region(language, tag):
        return None
    if script or region:
        language = language.partition("-")[0]
    if tag["variants"] and _key(tag["variants"]) in _codes_by_name():
        return None
    return "-".join(filter(None, [language, script, region])) + tag["variants"].lower()


def _is_region(language: str, tag: re.Match[str]) -> bool:
    """For an ending that is also a language's code, as in pt-br and en-de."""
    from babel.languages import get_official_languages

    region = tag["region"].upper()
    if region not in _locale("en").territories:
        return False
    if tag["language"].islower() and tag["region"].isupper():
        return True
    official = get_official_languages(region, regional=True, de_facto=True)
    return language in {code.partition("_")[0] for code in official}


def _target(written: str) -> str | None:
    for sign in BETWEEN_PAIR.finditer(written):
        source, target = _single(written[: sign.start()]), _single(written[sign.end() :])
        if source and target and _is_known(target.partition("-")[0]):
            return target
    return None


def _native(written: str) -> str | None:
    return _codes_by_native_name().get(_key(written))


def _unknown(typed: str) -> Refusal:
    from difflib import get_close_matches

    codes = {name.casefold(): code for code, name in choices()}
    nearest = [codes[name] for name in get_close_matches(typed[:LONGEST].casefold(), codes, cutoff=0.5)]
    # A country's code, such as cn or jp, is often taken for its language's.
    if likely := _table("likely_subtags").get(f"und_{typed.upper()}"):
        nearest.insert(0, likely.partition("_")[0])
    names = [f"{name_of(code)} ({code})" for code in dict.fromkeys(nearest)]
    return Refusal(
        paragraph(
            _("There is no language {name}.").format(name=quote(typed)),
            _("The nearest are: {names}.").format(names=listed(names)) if names else "",
            _("Give a name such as German, or a code such as de or zh-Hans."),
        )
    )


def _key(name: str) -> tuple[str, ...]:
    """The same for "Simplified Chinese" and "chinese (simplified)", and with or without accents."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return tuple(sorted(re.findall(r"[^\s(),-]+", re.sub("[\u0300-\u036f]", "", letters))))


@cache
def _english_names() -> dict[str, str]:
    return dict(_names_in("en"))


@cache
def _codes_by_name() -> dict[tuple[str, ...], str]:
    """By their names in the site's languages."""
    names = [pair for locale in ("zh_Hant", "zh", "en") for pair in _names_in(locale)]
    return _by_key(names) | _by_key((code, name) for name, code in OTHER_NAMES.items())


@cache
def _codes_by_native_name() -> dict[tuple[str, ...], str]:
    """It reads a file for each language, so it is asked last, and only for those with codes of two letters."""
    from babel import localedata

    codes = [code for code in sorted(PLAIN_CODES) if localedata.exists(code)]
    return _by_key((code, _locale(code).languages.get(code, code)) for code in codes)


def _by_key(names: Iterable[tuple[str, str]]) -> dict[tuple[str, ...], str]:
    return {_key(name): code for code, name in names}


def _names_in(locale: str) -> Iterator[tuple[str, str]]:
    for code, name in _locale(locale).languages.items():
        if code not in NO_LANGUAGES:
            yield code.replace("_", "-"), name


def _locale(code: str) -> Any:
    from babel import Locale

    return Locale.parse(code)


def _table(name: Any) -> Mapping[str, str]:
    from babel.core import get_global

    return get_global(name)
