import subprocess
import sys

import pytest

from scoring import languages
from scoring.refusal import Refusal
from scoring.tasks import make_task

TYPED = {
    "zh": [
        "Chinese",
        " CHINESE ",
        "中文",
        "汉语",
        "zho",
        "chi",
        "cmn",
        "ZH",
        "en-zh",
        "en2zh",
        "English to Chinese",
    ],
    "zh-CN": ["zh_CN", "zh-cn", "en-zh_CN"],
    "zh-TW": ["zh-tw"],
    "zh-Hans": ["zho_Hans", "zh-hans", "Simplified Chinese", "简体中文", "eng_Latn-zho_Hans"],
    "zh-Hant": ["Chinese (Traditional)", "繁體中文"],
    "de": ["german", "Deutsch", "德语", "deu", "en-de", "EN-DE", "en_de", "fr→de", "en-German"],
    "en": ["zh-en", "de-en"],
    "ja": ["日本語", "jpn", "en-ja"],
    "en-GB": ["en-GB", "en_gb"],
    "pt-BR": ["pt-BR", "pt-br", "Brazilian Portuguese"],
    "fr-CA": ["fr-ca"],
    "sr-Latn": ["sr-Latn"],
    "es-419": ["es-419"],
    "ca-valencia": ["ca-valencia"],
    "pcm": ["pcm", "Nigerian Pidgin"],
    "bzd": ["bzd", "BZD"],
    "": ["", " "],
}


@pytest.mark.parametrize(("code", "spellings"), TYPED.items())
def test_a_language_is_known_by_any_code_or_name(code, spellings):
    assert {typed: make_task("mt", typed).language for typed in spellings} == dict.fromkeys(spellings, code)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [("Chinees", "Chinese (zh)"), ("cn", "Chinese (zh)"), ("jp", "Japanese (ja)"), ("?", "such as German")],
)
def test_anything_else_is_refused_with_the_nearest_names(typed, advice):
    with pytest.raises(Refusal) as refusal:
        make_task("mt", typed)
    assert advice in str(refusal.value)


def test_every_choice_is_its_own_code():
    choices = dict(languages.choices())
    assert [code for code in choices if languages.code_of(code) != code] == []
    assert {code for code in choices if len(code) != 3} == languages.PLAIN_CODES
    assert [code for code, name in choices.items() if name.startswith("Chinese")] == [
        "zh",
        "zh-Hans",
        "zh-Hant",
    ]


def test_a_plain_code_needs_no_babel():
    program = (
        "import sys; from scoring.tasks import make_task;"
        "[make_task('mt', code) for code in ('de', 'zh', 'zh-Hans')]; sys.exit('babel' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
