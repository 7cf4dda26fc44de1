"""The library's translated modules, and their catalogues."""

import gettext

from tests.needs import ROOT

LIBRARY = ROOT / "scoring"
LOCALES = ["zh_Hans", "zh_Hant"]
ENGLISH_ONLY = (
    "cli/",
    "formats/markup/ace.py",
    "model_output.py",
    "programs/",
    "ratings/item_names.py",
    "ratings/scorer.py",
    "ratings/stored.py",
    "ratings/table.py",
)
MODULES = [
    path
    for path in sorted(LIBRARY.rglob("*.py"))
    if not path.relative_to(LIBRARY).as_posix().startswith(ENGLISH_ONLY)
]


def catalogue(locale, suffix):
    return LIBRARY / "locale" / locale / "LC_MESSAGES" / f"django.{suffix}"


def translations(path):
    with path.open("rb") as stream:
        return gettext.GNUTranslations(stream)


def entries(path):
    """By msgid, or for a plural by msgid and form. The gettext module has no public way to list them."""
    return {key: text for key, text in translations(path)._catalog.items() if key}
