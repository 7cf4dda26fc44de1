import random

import pytest

from scoring import Refusal
from scoring.exposure import Search, Secret
from scoring.tasks.base import TestSet
from tests.library.helpers import file, scorer, trees
from tests.library.trees import oracle
from tests.library.trees.test_scores import TRUTH

HAN = "青河两岸春天来了银行开业"


def flat(*sentences):
    """Trees of these words. A + after a word joins it to the next."""

    def field(number, word):
        return f"{word.rstrip('+')}/X/{min(number, 1)}/dep" + "/+" * word.endswith("+")

    return trees(*(" ".join(field(*pair) for pair in enumerate(sentence.split())) for sentence in sentences))


@pytest.mark.parametrize(
    ("truth", "text"),
    [
        (TRUTH, "Il parle du chat. Oui\n"),
        ("# newdoc\n" + flat("A b", "C") + "# newpar id = 2\n" + flat("D"), "A b C\n\nD\n"),
        ("# text = I don't go.\n" + flat("I do n't go ."), "I don't go.\n"),
        ("# text = I do n't\n" + flat("I do+ n't"), "I don't\n"),
        (
            "# text = 青河 两岸 。\n" + flat("青河 两岸 。", "2004 年 New York 来 了"),
            "青河两岸。2004年New York来了\n",
        ),
        (flat("ฉัน+ ไป+ ตลาด และ+ ซื้อ+ ข้าว", "เขา+ มา"), "ฉันไปตลาด และซื้อข้าว เขามา\n"),
        (flat("Hello+ world+ 。", "好"), "Helloworld。好\n"),
        (flat("나는 학교에 간다"), "나는 학교에 간다\n"),
    ],
    ids=range(8),
)
def test_raw_text_has_the_languages_own_spaces_and_no_sentence_breaks(truth, text):
    assert scorer("parse", truth).input == text


@pytest.mark.parametrize("seed", range(10))
def test_chinese_text_is_the_same_whatever_its_words_and_sentences(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices(HAN, k=60))
    words = "".join(char + rng.choice(["", "", " ", "\n"]) for char in text)
    truth = flat(*filter(None, words.replace(" ", "+ " if seed % 2 else " ").split("\n")))
    assert scorer("parse", truth).input == text + "\n"


@pytest.mark.parametrize("given", ["text", "words"])
@pytest.mark.parametrize("seed", range(5))
def test_the_input_holds_nothing_that_is_scored_and_its_sample_is_valid(given, seed):
    rng = random.Random(seed)
    truth = oracle.random_trees(rng, "".join(rng.choices("ab", k=60)))
    rows = [line.split("\t") for line in truth.split("\n")]
    for row in rows:
        if row[0].isdecimal():
            row[2:] = ["lemma", "X", "x", "A=B", "0" if row[0] == "1" else "1", "dep", "1:dep", "Head=1"]
    other = "# parse = (a b)\n" + "\n".join(map("\t".join, rows))
    prepared = scorer("parse", truth, given=given)
    assert prepared.input == scorer("parse", other, given=given).input
    for run in (prepared.checker.sample(), prepared.checker.baseline(file(truth))):
        [result] = prepared.score([file(run)])
        assert given == "text" or result.metrics["words"] == 1


def test_tokenized_text_is_scored_but_not_released_as_raw():
    truth = flat("I do n't go .", "Yes , we do .")
    prepared = scorer("parse", truth)
    assert prepared.score([file(truth)])[0].metrics["las"] == 1
    with pytest.raises(Refusal, match="option given"):
        _ = prepared.input
    assert scorer("parse", truth, given="words").release.suffix == ".conllu"


def test_the_baseline_splits_raw_text_and_chains_its_words():
    truth = flat("青河 两岸 。", "来 了")
    assert scorer("parse", truth).checker.baseline(file(truth)) == trees(
        "青河/X/2/dep 两岸/X/3/dep 。/X/0/root", "来/X/2/dep 了/X/0/root"
    )


@pytest.mark.parametrize("given", ["text", "words"])
@pytest.mark.parametrize("letters", ["abcdefgh", HAN])
def test_no_download_may_hold_a_scored_column(given, letters):
    rng = random.Random(0)
    truth = oracle.random_trees(rng, "".join(rng.choices(letters, k=900)))
    prepared = scorer("parse", truth, given=given)
    search = Search({"test": Secret.of(prepared.task, TestSet([file(truth).decode()]), prepared.release)})
    rows = [line.split("\t") for line in truth.split("\n")]
    for kept in (3, 6, 7):
        lines = (
            "\t".join(cell if place in (0, 1, kept) else "_" for place, cell in enumerate(row))
            for row in rows
        )
        assert search.leaks(file("\n".join(lines)))
    assert not search.leaks(file(prepared.input))
    assert not search.leaks(file(prepared.checker.sample()))
