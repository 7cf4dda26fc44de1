import pytest

from scoring import Checker, make_task
from scoring.formats.text import Text
from scoring.tasks.base import TestSet
from tests.library.helpers import columns, file, refusal, score, scorer
from tests.library.tokens.corpus import records

WORDS = "我们 喜欢 春天 。\n青河县 银行 开业 。\n"
INPUT = WORDS.replace(" ", "")
TAGGED = "我们/r 喜欢/v 春天/t 。/w\n青河县/ns 银行/n 开业/v 。/w\n"
DAILY = "20300101-01-001-001/m  " + TAGGED.replace("青河县/ns 银行/n", "[青河县/ns 银行/n]nt")
BY_CHARACTER = "我/B 们/E 喜/B 欢/E 春/B 天/E 。/S\n青/B 河/M 县/E 银/B 行/E 开/B 业/E 。/S\n"
POSITIONS = columns(*BY_CHARACTER.splitlines())
LAYOUTS = {
    "word/TAG": TAGGED,
    "word_TAG": TAGGED.replace("/", "_"),
    "People's Daily": DAILY,
    "a word a line": columns(*TAGGED.splitlines()),
    "BMES": POSITIONS,
    "BMES with spaces": POSITIONS.replace("\t", " "),
    "BMES with commas": "char,tag\n" + POSITIONS.replace("\t", ","),
    "BMES in lines": BY_CHARACTER.lower(),
    "BI": POSITIONS.translate(str.maketrans("MES", "IIB")),
    "B-NN": POSITIONS.replace("\n", "-NN\n").replace("\n-NN", "\n"),
    "BMES beside names": POSITIONS.replace("\n", "\tO\n").replace("\n\tO", "\n"),
    "lists": records(tokens=list(map(str.split, WORDS.splitlines()))),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_serves_as_truth_training_data_input_and_run(text):
    assert scorer("ws", text).input == INPUT
    assert score("ws", text, WORDS).metrics["f1"] == 1
    metrics = score("ws", WORDS, text, training=text).metrics
    assert (metrics["f1"], metrics["oov_rate"]) == (1, 0)
    assert Checker(make_task("ws"), file(text)).check(file(WORDS)) == []
    assert make_task("ws").reading(TestSet([Text("truth", text)])).rows[0][0] in ("我", "我们")


@pytest.mark.parametrize(
    "text",
    [
        "3/4 1/2 5/8\n",
        "时速 km/h 或 m/s ， 约 3/4\n",
        "# 号\n1 月 5 日\n2 月 6 日\n",
        "我 用 iPhone\n他 买 iPhone\n" * 6,
        "雨 停 .\n风 起 !\n" * 6,
        "维生素 B\n维生素 E\n",
        "học_sinh đi học\nsinh_viên đại_học\n",
        "[ 注 ] 见 [1]/[2]\n",
    ],
)
def test_plain_text_that_only_looks_like_a_layout_stays_plain(text):
    assert scorer("ws", text).input == text.replace(" ", "")
    assert score("ws", text, text).tally.sum(axis=0)[:3].tolist() == [len(text.split())] * 3


@pytest.mark.parametrize(
    "text",
    [WORDS * 300 + TAGGED, TAGGED * 300 + WORDS, WORDS * 300 + POSITIONS * 50, POSITIONS * 50 + WORDS * 300],
    ids=range(4),
)
def test_a_file_that_is_half_tagged_is_refused(text):
    refused = refusal("ws", text, WORDS)
    assert (refused.file, refused.option) == ("truth", "separator")
    assert make_task("ws").reading(TestSet([Text("truth", text)])).options == ["separator"]


@pytest.mark.parametrize("text", [TAGGED, POSITIONS], ids=range(2))
def test_the_separator_none_keeps_the_plain_reading(text):
    prepared = scorer("ws", text, separator="none")
    assert prepared.input.split() == ["".join(line.split()) for line in text.splitlines() if line]
    assert prepared.score([file(text)])[0].metrics["f1"] == 1


def test_characters_with_entity_tags_mark_no_words():
    training = columns("青/B-LOC 河/I-LOC 开/O 花/O")
    assert "do not mark words" in refusal("ws", WORDS, WORDS, training=training).cause


def test_faulty_position_tags_are_refused():
    assert "“Q” gives no position" in refusal("ws", POSITIONS.replace("河\tM", "河河\tQ"), WORDS).cause
    swapped = "".join("\t".join(line.split()[::-1]) + "\n" for line in POSITIONS.splitlines())
    assert "swapped" in refusal("ws", swapped, WORDS).cause


def test_the_peoples_daily_has_neither_ids_nor_brackets_among_its_tokens():
    assert scorer("pos", DAILY + "[/w 注/n ]/w\n").input.split() == [*WORDS.split(), "[", "注", "]"]
    assert score("pos", DAILY, TAGGED).metrics["accuracy"] == 1
    assert "[青河县" in scorer("pos", DAILY, separator="none").input
    assert "[注" in scorer("pos", "[注/n 见/v\n").input


def test_joint_takes_its_words_from_a_column_of_positions():
    characters = "青\tB\tB-LOC\n河\tE\tI-LOC\n开\tB\tO\n花\tE\tO\n"
    assert score("joint", characters, columns("青河/B-LOC 开花/O")).metrics["f1"] == 1
