import json
import re

import pytest

from tests.library.helpers import bakeoff, columns
from tests.library.samples import APF, CONLLU, SGM, XML

ACE_TAGS = columns("青/B-ORG 河/I-ORG 银/I-ORG 行/I-ORG 开/O 业/O 。/O", "他/O 在/O 北/B-LOC 山/I-LOC")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"a.xml": XML, "a.conllu": CONLLU, "a.sgm": SGM, "a.apf.xml": APF}.items():
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("a.xml --to ws", "中美两国 三月\n林青 &\n"),
        ("a.xml --to ner", columns("中/B-LOC 美/B-GPE 两/O 国/O 三/O 月/O", "林/B-PER 青/I-PER &/O")),
        ("a.xml --to input", "中美两国三月\n林青&\n"),
        ("a.xml --to input --task ner", "中\n美\n两\n国\n三\n月\n\n林\n青\n&\n\n"),
        ("a.conllu --to ws", "and/or / go\nit\n"),
        ("a.conllu --to pos", columns("and/or/CONJ //PUNCT go/VERB", "it/PRON")),
        ("a.conllu --to input", "and/or\n/\ngo\n\nit\n\n"),
        ("a.conllu --to input --task ws", "and/or/go\nit\n"),
        ("a.sgm --to ner", ACE_TAGS),
        ("a.apf.xml . --to ner", ACE_TAGS),
        ("a.sgm --to input", re.sub("\t.*", "", ACE_TAGS)),
    ],
    ids=lambda value: value if "--" in value else "",
)
def test_conversions(arguments, expected):
    assert bakeoff("convert", *arguments.split()).stdout == expected


def names_in(record):
    return [(record["text"][span["start"] : span["end"]], span["label"]) for span in record["spans"]]


def test_nested_names_are_reported_and_spans_keep_them():
    assert "1 name within another" in bakeoff("convert", "a.sgm", "--to", "ner").stderr
    first = json.loads(bakeoff("convert", "a.sgm", "--to", "spans").stdout.splitlines()[0])
    assert names_in(first) == [("青河", "GPE"), ("青河银行", "ORG")]


def test_words_become_spans_of_spaced_text(tmp_path):
    (tmp_path / "tags").write_text(columns("in/O New/B-LOC York/I-LOC", "Ann/B-PER left/O"))
    records = map(json.loads, bakeoff("convert", "tags", "--to", "spans").stdout.splitlines())
    assert [(record["text"], names_in(record)) for record in records] == [
        ("in New York", [("New York", "LOC")]),
        ("Ann left", [("Ann", "PER")]),
    ]


def test_ace_saved_on_windows_in_a_local_encoding_and_in_a_folder(tmp_path):
    (tmp_path / "b.SGM").write_bytes(SGM.replace("\n", "\r\n").encode("gb18030"))
    (tmp_path / "b.apf.xml").write_bytes(APF.replace("\n", "\r\n").encode("gb18030"))
    assert (
        bakeoff("convert", ".", "--to", "ner", "--encoding", "gbk").stdout
        == f"-DOCSTART-\tO\n\n{ACE_TAGS}" * 2
    )


def test_ace_offsets_that_do_not_fit_are_refused(tmp_path):
    (tmp_path / "a.sgm").write_text(SGM.replace("他 ", "他"))
    result = bakeoff("convert", "a.sgm", "--to", "ner")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "a.apf.xml, line 9: The name “北山” should lie at" in result.stderr


def test_a_local_encoding_is_written_or_the_missing_character_is_named(tmp_path):
    result = bakeoff("convert", "a.xml", "--to", "ws", "--to-encoding", "gbk")
    assert result.stdout_bytes == "中美两国 三月\n林青 &\n".encode("gbk")
    (tmp_path / "a.xml").write_text(XML.replace("两国", "兩國").replace("林青", "林们"))
    result = bakeoff("convert", "a.xml", "--to", "ws", "--to-encoding", "big5")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "a.xml, line 4: The character “们” (U+4EEC) does not exist in cp950" in result.stderr


def test_statistics(tmp_path):
    (tmp_path / "test").write_text(columns("Ann/B-PER left/O", "Ann/B-PER saw/O Tolsk/B-LOC"))
    (tmp_path / "training").write_text(columns("Ann/B-PER left/O"))
    assert json.loads(bakeoff("stats", "ner", "test", "--training", "training", "--json").stdout) == {
        "sentences": 2,
        "characters": 18,
        "words": 5,
        "word_types": 4,
        "oov_rate": 0.4,
        "sentences_in_training": 1,
        "entities": 3,
        "entities_LOC": 1,
        "entities_PER": 2,
    }
    assert re.search(r"Word types +4\n", bakeoff("stats", "ner", "test").stdout)


@pytest.mark.parametrize(
    ("task", "truth", "has_words"),
    [
        ("ner", ACE_TAGS, False),
        ("transcript", "河水昨天夜里上涨了。\n今天早上山里下了大雪。\n", False),
        ("transcript", "河水 上涨 了\n今天 下雪\n", True),
        ("transcript", "Hochwasser überschwemmte Uferstraßen\nSchneefall angekündigt\n", True),
    ],
)
def test_words_are_counted_only_where_spaces_part_them(tmp_path, task, truth, has_words):
    (tmp_path / "test").write_text(truth)
    counts = json.loads(bakeoff("stats", task, "test", "--json").stdout)
    assert ("characters" in counts, "words" in counts) == (True, has_words)
    assert ("Word types" in bakeoff("stats", task, "test").stdout) == has_words


def test_conllevals_options_and_boundaries():
    report = bakeoff("conlleval", "-r", "-d", ";", "-o", "N", stdin="a b;X;X\nc;X;N\n-X-;N;N\nd;N;N\n").stdout
    assert report.startswith(
        "processed 3 tokens with 2 phrases; found: 1 phrases; correct: 1.\naccuracy:  66.67%"
    )
    assert "line 2: This line has 2 columns" in bakeoff("conlleval", stdin="a O O\nb O\nc O O\n").stderr
