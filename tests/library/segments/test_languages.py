import subprocess
import sys

import pytest

from scoring import languages
from scoring.refusal import Refusal
from scoring.tasks import make_task
from tests.library.helpers import score, scorer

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


GERMAN = "Die Fähre verlässt den Hafen jeden Morgen um sieben Uhr, sagte sie.\n"
CHINESE = "渡轮每天早上七点离开港口，她这样告诉我们。\n"
JAPANESE = "フェリーはまいあさ七時に港をでると、かのじょはいいました。\n"


@pytest.mark.parametrize("task", ["mt", "sum"])
@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("Chinese", GERMAN),
        ("zh", "The ferry leaves the harbour at seven every morning.\n"),
        ("ja", "El barco sale del puerto todas las mañanas a las siete.\n"),
        ("ko", GERMAN),
        ("German", CHINESE),
        ("chn", CHINESE),
        ("zh", JAPANESE),
        ("ja", CHINESE),
    ],
)
def test_a_language_must_fit_the_script_of_the_references(task, language, line):
    with pytest.raises(Refusal, match="not in its script"):
        scorer(task, line * 20, language=language)


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("zh", "Dùlún měitiān zǎoshang qī diǎn líkāi gǎngkǒu.\n"),
        ("ja", "Ferī wa maiasa shichiji ni minato o shuppatsu shimasu.\n"),
        ("ko", "Yeogaekseoneun maeil achim ilgop sie hanggureul tteonamnida.\n"),
        ("zh", "请用 pip install bakeoff and then restart the server 安装。\n"),
        ("en", "The word 渡轮 means a ferry.\n"),
        ("ja", JAPANESE),
    ],
)
def test_romanised_and_mixed_text_is_in_its_language(language, line):
    assert score("mt", line * 20, line * 20, language=language).metrics["chrf"] == 100


@pytest.mark.parametrize("language", ["Chinese", "en-zh", "Cantonese", "lzh"])
def test_text_without_spaces_is_tokenized_as_chinese(language):
    assert "tokenize:zh" in scorer("mt", CHINESE, language=language).signature
