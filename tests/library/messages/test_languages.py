import json
import re
from contextlib import contextmanager

import pytest

from scoring import Refusal, make_task, messages
from scoring.analysis import Analyst
from scoring.comparison import PairVerdict
from scoring.tasks import BUILT_IN
from scoring.tasks.base import Metric
from scoring.tasks.parts.count_names import spell_statistics
from tests.library.helpers import columns, file, refusal, score, scorer, trees
from tests.library.messages.catalogues import catalogue, entries, translations

HAN = re.compile("[\u4e00-\u9fff]")

WORDS = "北京 大学\n" * 30 + "天安门 很 好\n" * 30
TAGS = columns("Ann/B-PER met/O Bo/B-PER") * 30 + columns("in/O Rome/B-LOC") * 30
CHARACTER_TAGS = columns("北/B-LOC 京/I-LOC 好/O") * 30 + columns("很/O 好/O") * 30
TAGGED_WORDS = "北京/N 下雨/V\n" * 30 + "天安门/N 下雨/V\n" * 30
TREES = trees("Ann/X/2/SUBJ met/X/0/ROOT Bo/X/2/OBJ", "Go/X/0/ROOT") * 30
LINES = "a b c d\n" * 30 + "a b c d e\n" * 30
LABELS = "id,text,label\n" + "".join(f"{row},{'a' * (row % 3 + 1)},{'XY'[row % 2]}\n" for row in range(60))
QUESTIONS = [
    {"id": f"q{row}", "question": "?" * (row % 2 + 1), "answers": [{"text": "x"}] if row % 2 else []}
    for row in range(60)
]
SQUAD = json.dumps({"data": [{"paragraphs": [{"context": "x", "qas": QUESTIONS}]}]})
SPANS = "text,spans\n" + "".join(
    f"""{"a" * (row % 3 + 2)},"[[0, 2, '{"XY"[row % 2]}']]"\n""" for row in range(60)
)
QRELS = "".join(f"{row} a 2\n{row} b 1\n" for row in range(60))
INPUTS = {"retrieval": file("".join(f"{row}\t{'why ' * (row % 2 + 1)}\n" for row in range(60)))}
# Task, truth and a run with a mistake. Each has enough rows, of two lengths, for a section by length.
CORPORA = [
    ("ws", WORDS, WORDS.replace("北京", "北 京")),
    ("ner", TAGS, TAGS.replace("LOC", "PER")),
    ("ner", CHARACTER_TAGS, CHARACTER_TAGS.replace("B-LOC", "O")),
    ("joint", TAGS, TAGS.replace("LOC", "PER")),
    ("pos", TAGS, TAGS.replace("LOC", "PER")),
    ("qa", SQUAD, '{"q0": "x"}'),
    ("wspos", TAGGED_WORDS, TAGGED_WORDS.replace("V", "N")),
    ("parse", TREES, TREES.replace("OBJ", "SUBJ")),
    ("mt", LINES, LINES.replace("e", "f")),
    ("sum", LINES, LINES.replace("e", "f")),
    ("label", LABELS, LABELS.replace("Y", "X")),
    ("multilabel", LABELS.replace("X", "X;Z"), LABELS.replace("Y", "X")),
    ("transcript", LINES, LINES.replace("d e", "f").replace("a b c d", "a b c d x")),
    ("spans", SPANS, SPANS.replace("Y", "X")),
    ("retrieval", QRELS, QRELS.replace("b", "c")),
    ("number", LABELS.replace("X", "0.5").replace("Y", "2"), LABELS.replace("X", "3").replace("Y", "1")),
]
NEUTRAL = re.compile(
    r"[\d–+]+|[A-Z]+1?|F [A-Z]+|C[rp]|R(?:oov|iv)|chrF|IoU|(?:nDCG|MAP|P|R)@\d+|ROUGE-.+|[BI]-[A-Z]+"
)


@contextmanager
def reading(locale):
    before = messages._translators
    chinese = translations(catalogue(locale, "mo"))
    messages.translate_with(chinese.gettext, chinese.ngettext)
    try:
        yield
    finally:
        messages.translate_with(*before)


@pytest.mark.parametrize(
    ("locale", "expected"),
    [
        (
            "zh_Hans",
            "run，第 3 行：提交结果有 2 行，而输入数据有 3 行。"
            "文件可能被截断了，或者没有输出的行被删除了：这些行请留空。",
        ),
        (
            "zh_Hant",
            "run，第 3 行：提交結果有 2 行，而輸入資料有 3 行。"
            "檔案可能被截斷了，或者沒有輸出的行被刪除了：這些行請留空。",
        ),
    ],
)
def test_a_refusal_is_in_the_readers_language(locale, expected):
    with reading(locale):
        assert str(refusal("mt", "a\nb\nc\n", "a\nb\n")) == expected
    assert str(refusal("mt", "a\nb\nc\n", "a\nb\n")).startswith("run, line 3: The run has 2 lines and")


@pytest.mark.parametrize(
    ("task", "truth", "faulty", "expected"),
    [
        ("ws", WORDS, b"%PDF-1.4", "该文件是 PDF 文档。请使用存放数据本身的纯文本文件。"),
        ("ws", WORDS, "北京 大学\n", "输入数据（共 60 行）第 1 行的末尾"),
        ("ws", WORDS, '<!DOCTYPE text [<!ENTITY a "b">]><text/>', "XML 实体不会被展开"),
        ("pos", TAGS, "Ann/X met/X {0}", "“{0}”没有标记"),
        (
            "ner",
            TAGS,
            TAGS.replace("met\tO\n", "", 1),
            "提交结果有 149 个词元，而输入数据有 150 个。输入数据第 2 行",
        ),
        ("qa", SQUAD, '["x"]', "文件中没有 id"),
        ("qa", SQUAD, SQUAD, '{"id": "答案"}'),
        ("label", LABELS, "id,label\n{id},X\n", "输入数据中没有 id“{id}”。"),
    ],
    ids=["pdf", "cut", "entity", "no tag", "dropped", "record", "no object", "stray id"],
)
def test_refusals_in_chinese(task, truth, faulty, expected):
    with reading("zh_Hans"):
        assert expected in refusal(task, truth, faulty).cause


def test_notices_in_chinese():
    with reading("zh_Hans"):
        result = score("ner", TAGS, "Token\tTag\n" + TAGS.replace("PER", "{x}", 1).replace("LOC", "GPE"))
    assert result.notices == ["已略去列名或注释。", "以下类型不是本语料的类型，计为错误：“GPE”、“{x}”。"]


def test_comparisons_statistics_and_options_in_chinese():
    comparison = PairVerdict(
        "{a}", "B", Metric("accuracy", "Accuracy", ""), -0.25, None, 0.5, is_separated=False
    )
    with reading("zh_Hant"):
        meaning = str(comparison)
        labels = spell_statistics(
            [("word_types", 1200), ("entities_PER", 3), ("items_{x}", 4), ("own_key", 5)]
        )
        with pytest.raises(Refusal, match="選項 order 必須是整數"):
            make_task("mt", options={"order": "4"})
    assert meaning.startswith("無法區分 {a} 與 B。B 的得分（準確率）領先 0.2500，但")
    assert labels == [("詞型數", "1,200"), ("PER 實體數", "3"), ("{x} 類樣本數", "4"), ("Own key", "5")]


def test_a_scorer_keeps_nothing_in_the_language_of_its_first_user():
    truth = "Token\tTag\n" + TAGS + columns("Oslo/I-LOC")
    with reading("zh_Hans"):
        prepared = scorer("ner", truth)
        [first] = prepared.score([file(truth)])
    [second] = prepared.score([file(truth)])
    assert [bool(HAN.search(text)) for text in first.notices] == [True, True]
    assert [text.isascii() for text in second.notices + prepared.warnings] == [True, True, True]


def test_every_task_has_a_corpus_here():
    assert {task for task, _, _ in CORPORA} == set(BUILT_IN) - {"custom"}  # Organizers name its metrics.


@pytest.mark.parametrize(("name", "truth", "faulty"), CORPORA, ids=[name for name, _, _ in CORPORA])
def test_what_is_kept_for_all_readers_is_english_and_a_whole_message(name, truth, faulty):
    with reading("zh_Hans"):
        analyst = Analyst(make_task(name), file(truth), training=file(truth), input=INPUTS.get(name))
        review = analyst.review(file(faulty))
        [result] = analyst.score([file(faulty)])
        breakdown = analyst.breakdown(review, result.tally)
        lines = review.show(0)
        labels = spell_statistics(analyst.task.statistics(file(truth).decode(), file(truth).decode()).items())
    task = analyst.task
    kept = {task.title, task.run_format, task.row, task.baseline_method, task.topline_method, analyst.unit}
    kept |= {text for metric in analyst.metrics for text in (metric.label, metric.meaning)}
    kept |= {
        text
        for section in breakdown.sections
        for text in (section.title, section.items, section.metric.label)
    }
    kept |= {group.name for section in breakdown.sections for group in section.groups}
    kept |= {*review.kinds, *review.kinds.values(), *(mistake.kind for mistake in review.mistakes)}
    kept |= {line.label for line in lines}
    assert breakdown.sections[0].title == review.length_title
    assert {text for text in kept if text and not NEUTRAL.fullmatch(text)} <= set(
        entries(catalogue("zh_Hans", "mo"))
    )
    assert [label for label, _ in labels if not HAN.search(label)] == []
