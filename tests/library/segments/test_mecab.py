import random

import pytest
import sacrebleu

from scoring import Refusal
from scoring.tasks.segments import mecab
from tests.library.helpers import score, scorer

SENTENCES = {
    "ja": [
        "フェリーは毎朝七時に港を出発します。",
        " 雨が降ったので、試合は 中止になった。　",
        "Ａ４の紙を3.5枚ください &amp; OK",
    ],
    "ko": [
        "여객선은 매일 아침 일곱 시에 항구를 떠납니다.",
        " 비가 와서  경기가 취소되었다. ",
        "A4 종이를 3.5장 주세요",
    ],
}


def text(lines):
    return "".join(f"{line}\n" for line in lines)


@pytest.mark.parametrize("language", SENTENCES)
def test_equals_sacrebleu(language):
    rng = random.Random(0)
    references = ["".join(rng.sample(SENTENCES[language], 2)) for _ in range(30)]
    run = ["".join(char for char in line if rng.random() < 0.9) for line in references[:-2]] + [
        "",
        references[0],
    ]
    expected = sacrebleu.BLEU(trg_lang=language).corpus_score(run, [references]).score

    for settings in ({"language": language}, {"tokenize": f"{language}-mecab"}):
        assert score("mt", text(references), text(run), **settings).metrics["bleu"] == pytest.approx(expected)
        prepared = scorer("mt", text(references), **settings)
        assert f"|tokenize:{language}-mecab" in prepared.signature
        assert prepared.ranking.label == "BLEU (MeCab)"


@pytest.mark.parametrize("language", SENTENCES)
def test_without_the_extra_only_the_default_falls_back(language, monkeypatch):
    monkeypatch.setattr(mecab, "find_spec", lambda _name: None)
    truth = text(SENTENCES[language])

    prepared = scorer("mt", truth, language=language)

    assert ("|tokenize:char" in prepared.signature, prepared.ranking.label) == (True, "BLEU (char)")
    assert f"its extra [{language}]" in prepared.warnings[0]
    with pytest.raises(Refusal, match="needs MeCab"):
        scorer("mt", truth, tokenize=f"{language}-mecab")
