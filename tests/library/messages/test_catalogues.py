import re
import subprocess

import pytest

from tests.library.messages.catalogues import LOCALES, MODULES, catalogue, entries
from tests.needs import program

PLACEHOLDER = re.compile(r"\{\w*(?:[:!][^}]*)?\}")


def run(name, *arguments, stdin=None):
    return subprocess.run([program(name), *arguments], input=stdin, stdout=subprocess.PIPE, check=True).stdout


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    """Every marked message, as a catalogue that translates it to itself."""
    template = run("xgettext", "--from-code=UTF-8", "--keyword=gettext_noop", "--output=-", *MODULES)
    filled = run(
        "msgen",
        "-",
        stdin=template.replace(b"nplurals=INTEGER; plural=EXPRESSION", b"nplurals=2; plural=n!=1"),
    )
    path = tmp_path_factory.mktemp("english") / "django.mo"
    run("msgfmt", "--output-file", path, "-", stdin=filled)
    return entries(path)


@pytest.mark.parametrize("locale", LOCALES)
def test_every_message_is_translated_with_its_placeholders(english, locale, tmp_path):
    # msgfmt leaves out the fuzzy and the untranslated.
    run("msgfmt", "--check-format", "--output-file", tmp_path / "django.mo", catalogue(locale, "po"))
    chinese = entries(tmp_path / "django.mo")
    in_one_form = {key: (key[0], 0) if isinstance(key, tuple) else key for key in english}
    assert set(chinese) == set(in_one_form.values())
    for key, text in english.items():
        translated = chinese[in_one_form[key]]
        assert translated != text
        assert sorted(PLACEHOLDER.findall(translated)) == sorted(PLACEHOLDER.findall(text)), text


@pytest.mark.parametrize("locale", LOCALES)
def test_the_compiled_catalogue_is_current(locale, tmp_path):
    run("msgfmt", "--output-file", tmp_path / "django.mo", catalogue(locale, "po"))
    assert entries(catalogue(locale, "mo")) == entries(tmp_path / "django.mo")
