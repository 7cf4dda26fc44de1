import pytest

from scoring import Refusal
from scoring.formats.markup import bakeoff_xml
from tests.library.helpers import columns, score, scorer
from tests.library.samples import XML


def test_one_file_gives_words_and_names():
    assert score("ws", XML, "中美两国 三月\n林青 &").metrics["f1"] == 1
    run = columns("中/B-LOC 美/B-GPE 两/O 国/O 三/O 月/O", "林/B-PER 青/I-PER &/O")
    metrics = score("ner", XML.encode("gb18030"), run, encoding="gb18030").metrics
    assert (metrics["f1"], metrics["accuracy"]) == (1, 1)


def test_only_tags_are_markup():
    words = """<W ><![CDATA[<w>]]>&lt;</W><w/><w> </w><!-- <w>no</w>
    --><w><NAMEX type='a>b'>x\r\n<?w?>&#x597d;</NAMEX><NAMEX TYPE="GPE"/></w>"""
    document = bakeoff_xml.read(f"<TEXT>Title<SENTENCE/><SENTENCE>{words}</SENTENCE></TEXT>")
    assert list(document.tokens()) == ["<w><", "x好"]
    assert (document.lines.tolist(), document.sentences.tolist()) == ([1, 3], [0, 2])
    assert document.spans == [(4, 6, "A>B")]


def test_entity_input_does_not_show_where_words_end():
    assert scorer("ner", XML).input == "中\n美\n两\n国\n三\n月\n\n林\n青\n&\n\n"


@pytest.mark.parametrize(
    ("xml", "line", "cause"),
    [
        ("\n\n" + XML[:-8], 6, "not well formed"),
        (XML.replace("<w>&amp;</w>", "散"), 4, "outside any <w>"),
        (XML.replace(' TYPE="PERSON"', ""), 4, "needs a TYPE"),
        (XML.replace("&amp;", "<w>x</w>"), 4, "not inside another"),
        (XML.replace("两国</w>", "两国\n"), 4, "not inside another"),
        (XML.replace("&amp;", "<sentence/>"), 4, "cannot lie inside another"),
        (XML.replace("&amp;", "<vt>" * 60), 4, "limit of 50"),
        (XML.replace("<TEXT>", '<!DOCTYPE TEXT [<!ENTITY a "aa">]><TEXT>'), 2, "not expanded"),
        (
            XML.replace("<TEXT>", '<!DOCTYPE TEXT SYSTEM "t.dtd"><TEXT>').replace("amp", "a"),
            4,
            "not expanded",
        ),
    ],
    ids=range(9),
)
def test_faults_are_named_with_their_line(xml, line, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        bakeoff_xml.read(xml)
    assert caught.value.line == line
