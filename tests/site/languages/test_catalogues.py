"""No text for the public or for participants is left unmarked or untranslated."""

import ast
import re
import shutil
import subprocess
from contextlib import chdir
from gettext import GNUTranslations
from io import BytesIO

import pytest
from django.core.management import call_command

from submissions.domain.mail.notifications import ENGLISH_ONLY
from tests.needs import ROOT, program

pytestmark = pytest.mark.no_database

LOCALES = ["zh_Hans", "zh_Hant"]
TEMPLATES = ROOT / "templates"
FOR_ORGANIZERS = {"job", "kept_files", "log", *ENGLISH_ONLY}
SAME_IN_CHINESE = r"Bakeoff|SHA-256|CSV|JSON|bakeoff login|\?receipt="
PLACEHOLDER_OR_TAG = re.compile(r"%\(\w+\)s|%[%d]?|<[^>]+>")


def catalogue(folder, locale):
    return folder / "submissions" / "locale" / locale / "LC_MESSAGES" / "django.po"


def entries(path):
    """Each message of a .po file, as a dict from keywords such as msgid to their texts."""
    for block in path.read_text().split("\n\n")[1:]:
        fields = re.findall(r'^(msg\S+) ((?:".*"\n?)+)', block, re.MULTILINE)
        yield {key: ast.literal_eval(f"({text})") for key, text in fields} | {"is_fuzzy": "#, fuzzy" in block}


def messages(path):
    return {(entry.get("msgctxt"), entry["msgid"], entry.get("msgid_plural")) for entry in entries(path)}


def unmarked(template):
    """The words that a reader would see in English on a Chinese page."""
    text = " ".join(template.split())
    text = re.sub(r"\{% blocktranslate.*?endblocktranslate %\}|\{% block width %\} ?\w*", "", text)
    text = re.sub(r"\{% comment.*?endcomment %\}", "", text)
    literals = re.findall(r'(?:\{% tab | label=|yesno:|pluralize:|default:)"([A-Z][^"]*)"', text)
    text = re.sub(r"\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\}", "", text)
    attributes = re.findall(r'\s(?:title|aria-label|label|placeholder|alt)="([^"]*)"', text)
    visible = " ".join([re.sub(r"<[^>]*>|&\w+;", " ", text), *attributes, *literals])
    return re.findall("[A-Za-z]+", re.sub(SAME_IN_CHINESE, "", visible))


@pytest.mark.parametrize("locale", LOCALES)
def test_the_catalogue_has_exactly_the_messages_of_the_source(locale, tmp_path, settings):
    program("xgettext")
    for folder in ("submissions", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("locale", "*.pyc"))
    settings.LOCALE_PATHS = [tmp_path / "submissions" / "locale"]
    with chdir(tmp_path):
        call_command("makemessages", locale=[locale], no_wrap=True, verbosity=0)
    extracted = messages(catalogue(tmp_path, locale))
    assert len(extracted) > 500
    assert extracted == messages(catalogue(ROOT, locale))


@pytest.mark.parametrize("locale", LOCALES)
def test_every_message_is_translated_with_its_placeholders_and_markup(locale):
    def is_sound(entry):
        english = entry.get("msgid_plural", entry["msgid"])
        chinese = entry.get("msgstr") or entry.get("msgstr[0]")
        if entry["is_fuzzy"] or not chinese or chinese == english:
            return False
        return sorted(PLACEHOLDER_OR_TAG.findall(english)) == sorted(PLACEHOLDER_OR_TAG.findall(chinese))

    assert [entry["msgid"] for entry in entries(catalogue(ROOT, locale)) if not is_sound(entry)] == []


@pytest.mark.parametrize("locale", LOCALES)
def test_the_compiled_catalogue_is_up_to_date(locale):
    source = catalogue(ROOT, locale)
    fresh = subprocess.check_output([program("msgfmt"), "--check-format", "-o", "-", source])
    committed = source.with_suffix(".mo").read_bytes()
    assert GNUTranslations(BytesIO(committed))._catalog == GNUTranslations(BytesIO(fresh))._catalog


def test_no_template_has_unmarked_text():
    in_english = {"administrator", "organizer", "report"}
    paths = [path.relative_to(TEMPLATES) for path in TEMPLATES.rglob("*.*")]
    translated = [
        path for path in paths if in_english.isdisjoint(path.parts) and path.stem not in FOR_ORGANIZERS
    ]
    assert len(translated) > 50
    unmarked_words = {str(path): unmarked((TEMPLATES / path).read_text()) for path in translated}
    assert {path: words for path, words in unmarked_words.items() if words} == {}


def test_unmarked_text_is_noticed():
    template = '{% tab "News" "news" %}<p title="Hint">{% translate "Marked" %} {{ name }} left</p>'
    assert unmarked(template) == ["left", "Hint", "News"]


def test_unmarked_text_is_noticed_in_a_template_with_line_breaks():
    template = """
        <p
          title="Hint"
        >
          {% blocktranslate trimmed %}
            Marked
          {% endblocktranslate %}
          left
        </p>
    """
    assert unmarked(template) == ["left", "Hint"]


def test_no_refusal_for_participants_is_unmarked():
    modules = ["accounts/api_tokens", "rules/agreements", "teams/members", "teams/registration"]
    modules += ["runs/batch_upload", "runs/intake", "runs/team_actions"]
    paths = [ROOT / "submissions" / "domain" / f"{name}.py" for name in modules]
    paths += (ROOT / "submissions/web/participant").rglob("*.py")
    assert [path.name for path in paths if re.search(r'Refusal\(\s*f?"', path.read_text())] == []
